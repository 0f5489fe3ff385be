// The child's side of the job folder.
import fs from 'node:fs';
import path from 'node:path';
import type { Place } from '../../../model/errors.js';
import { CANNOT_WRITE } from '../job-folder.js';
import { JOB_FILES, JOB_VARIABLE, type Label, type Outcome } from '../job.js';

export const jobFolder = process.env[JOB_VARIABLE]!;

// Kept now, since the code under evaluation may replace them.
const exit = process.exit.bind(process);
const { readFileSync, readSync, renameSync, rmSync, writeFileSync, writeSync } = fs;
/** The pipe on which each side wakes the other. */
const SIGNALS = 3;

export function readJob<Job>(name: string = JOB_FILES.start): Job {
  return JSON.parse(readFileSync(path.join(jobFolder, name), 'utf8')) as Job;
}

/** Blocks, so that no timer which the last job left behind runs meanwhile. Ends the process once the parent is gone. */
export function nextJob<Job>(): Job {
  if (readSync(SIGNALS, Buffer.alloc(1)) > 0) return readJob<Job>(JOB_FILES.job);
  rmSync(jobFolder, { recursive: true, force: true });
  return exit(0);
}

/** Answers the job that `nextJob` gave. */
export function reply<Result>(result: Result): void {
  writeResult(result);
  writeSync(SIGNALS, '\n');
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

/** The result appears whole or not at all. */
function writeResult(outcome: unknown): void {
  write('draft', JSON.stringify(outcome), 'w');
  renameSync(path.join(jobFolder, 'draft'), path.join(jobFolder, JOB_FILES.result));
}

export function finish<Result>(outcome: Outcome<Result>): never {
  writeResult(outcome);
  process.removeAllListeners('exit');
  return exit(0);
}

/** Ends the whole build with this message. */
export function refuse(refusal: string, place?: Place): never {
  return finish({ refusal, place });
}
