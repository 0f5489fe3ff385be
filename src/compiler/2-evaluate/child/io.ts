// The child's side of the job folder.
import fs from 'node:fs';
import path from 'node:path';
import type { Place } from '../../../model/errors.js';
import { JOB_FILES, JOB_VARIABLE, type Label, type Outcome } from '../job.js';

export const jobFolder = process.env[JOB_VARIABLE]!;

// Kept now, since the code under evaluation may replace them.
const exit = process.exit.bind(process);
const { writeFileSync, renameSync } = fs;
let steps = 0;

export function readJob<Job>(): Job {
  return JSON.parse(fs.readFileSync(path.join(jobFolder, JOB_FILES.job), 'utf8')) as Job;
}

function write(name: string, text: string): void {
  const draft = path.join(jobFolder, `draft-${steps++}`);
  writeFileSync(draft, text);
  renameSync(draft, path.join(jobFolder, name));
}

export function reportProgress(step: Label): void {
  write(JOB_FILES.progress, JSON.stringify(step));
}

export function finish<Result>(outcome: Outcome<Result>): never {
  write(JOB_FILES.result, JSON.stringify(outcome));
  process.removeAllListeners('exit');
  return exit(0);
}

/** Ends the whole build with this message. */
export function refuse(refusal: string, place?: Place): never {
  return finish({ refusal, place });
}
