// The child's side of the job folder.
import fs from 'node:fs';
import path from 'node:path';
import type { Place } from '../../../model/errors.js';
import { CANNOT_WRITE } from '../job-folder.js';
import { JOB_FILES, JOB_VARIABLE, type Label, type Outcome } from '../job.js';

export const jobFolder = process.env[JOB_VARIABLE]!;

// Kept now, since the code under evaluation may replace them.
const exit = process.exit.bind(process);
const { writeFileSync, renameSync } = fs;

export function readJob<Job>(): Job {
  return JSON.parse(fs.readFileSync(path.join(jobFolder, JOB_FILES.job), 'utf8')) as Job;
}

/** A failure must not look like one of the evaluated code, which could even catch it. */
function write(name: string, text: string, flag: 'w' | 'a'): void {
  try {
    writeFileSync(path.join(jobFolder, name), text, { flag });
  } catch {
    process.removeAllListeners('exit');
    exit(CANNOT_WRITE);
  }
}

/** A line is added for each step. Windows would refuse to replace the file while the parent reads it. */
export function reportProgress(step: Label): void {
  write(JOB_FILES.progress, `${JSON.stringify(step)}\n`, 'a');
}

export function finish<Result>(outcome: Outcome<Result>): never {
  // The result appears whole or not at all.
  write('draft', JSON.stringify(outcome), 'w');
  renameSync(path.join(jobFolder, 'draft'), path.join(jobFolder, JOB_FILES.result));
  process.removeAllListeners('exit');
  return exit(0);
}

/** Ends the whole build with this message. */
export function refuse(refusal: string, place?: Place): never {
  return finish({ refusal, place });
}
