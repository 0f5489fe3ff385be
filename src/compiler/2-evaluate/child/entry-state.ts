import { firstLine, messageOf } from '../../../model/errors.js';
import type { EntryJob } from '../job.js';
import { readJob, refuse } from './io.js';
import { projectFrames, Recorder } from './recorder.js';

export const job = readJob<EntryJob>();
export const recorder = new Recorder(job);

export function refuseEntry(cause: string): never {
  const { file, export: name } = job.entry;
  return refuse(`${file}${name === undefined ? '' : `#${name}`}: ${cause}`);
}

export function refuseThrown(error: unknown): never {
  const [frame] = error instanceof Error ? projectFrames(error.stack ?? '', job) : [];
  // esbuild, behind tsx, puts the place and the cause of a syntax error on the second line.
  const message = firstLine(messageOf(error).replace(/^Transform failed with .*\n/, ''));
  const cause = message.replaceAll(`${job.root}/`, '').replace(/\.?$/, '.');
  return refuseEntry(`the entry threw${frame ? ` at ${frame.file}:${frame.line}` : ''}: ${cause}`);
}
