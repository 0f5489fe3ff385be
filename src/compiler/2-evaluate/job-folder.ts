// The temporary folder of one evaluation, which holds its job, its result, its HOME and all that it writes.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf, UserError } from '../../model/errors.js';
import { JOB_FILES } from './job.js';

/** The child's exit code when it cannot write into the folder. No program is likely to use it for anything else. */
export const CANNOT_WRITE = 173;

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it is not a folder',
  ENOSPC: 'it is full',
  EDQUOT: 'it is full',
  EACCES: 'it is not writable',
  EROFS: 'it is not writable',
};

export function createJobFolder(job: object): { folder: string; home: string } {
  let folder: string | undefined;
  try {
    // The child compares paths with it, and its working folder is a real path.
    folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-')));
    const home = path.join(folder, 'home');
    fs.mkdirSync(home);
    fs.writeFileSync(path.join(folder, JOB_FILES.job), JSON.stringify(job));
    return { folder, home };
  } catch (error) {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
    throw cannotWrite(CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
  }
}

export function cannotWrite(cause: string): UserError {
  const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
  return new UserError(
    `${os.tmpdir()}: cannot write to the temporary folder, as ${cause}. Set ${variable} to another one.`,
  );
}
