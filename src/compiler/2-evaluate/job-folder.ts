// The temporary folder of one evaluation, which holds its job, its result, its HOME and all that it writes.
import fs from 'node:fs';
import path from 'node:path';
import { cannotWrite, causeOf, createTemporaryFolder } from '../../project/temporary-folder.js';
import { JOB_FILES } from './job.js';

/** The child's exit code when it cannot write into the folder. No program is likely to use it for anything else. */
export const CANNOT_WRITE = 173;

export function createJobFolder(job: object): { folder: string; home: string } {
  const folder = createTemporaryFolder('mcp-aot-');
  try {
    const home = path.join(folder, 'home');
    fs.mkdirSync(home);
    fs.writeFileSync(path.join(folder, JOB_FILES.start), JSON.stringify(job));
    fs.writeFileSync(path.join(folder, JOB_FILES.clock), '');
    return { folder, home };
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw cannotWrite(causeOf(error));
  }
}

/** Takes away what the last job left. */
export function writeJob(folder: string, job: object): void {
  try {
    for (const name of [JOB_FILES.result, JOB_FILES.progress]) fs.rmSync(path.join(folder, name), { force: true });
    fs.writeFileSync(path.join(folder, JOB_FILES.job), JSON.stringify(job));
  } catch (error) {
    throw cannotWrite(causeOf(error));
  }
}
