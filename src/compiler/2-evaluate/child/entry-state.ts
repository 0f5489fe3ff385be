import { messageOf } from '../../../model/errors.js';
import type { EntryJob, EntryObserver } from '../job.js';
import { readJob, refuse } from './io.js';
import { projectFrames, Recorder } from './recorder.js';

const MESSAGE_CHARACTERS = 4000;

export const job = readJob<EntryJob>();
export const recorder = new Recorder(job);
export const observer = job.observer && ((await import(job.observer.url)) as { default: EntryObserver }).default;

export function refuseEntry(cause: string): never {
  const { file, export: name } = job.entry;
  return refuse(`${file}${name === undefined ? '' : `#${name}`}: ${cause}`);
}

export function refuseThrown(error: unknown): never {
  const [frame] = error instanceof Error ? projectFrames(error.stack ?? '', job) : [];
  // esbuild, behind tsx, puts the place and the cause of a syntax error on the second line.
  const message = messageOf(error)
    .replace(/^Transform failed with .*\n|\nRequire stack:[^]*/g, '')
    .trim()
    .slice(0, MESSAGE_CHARACTERS);
  const cause = message.replaceAll(`${job.root}/`, '').replace(/\.?$/, '.');
  return refuseEntry(`the entry threw${frame ? ` at ${frame.file}:${frame.line}` : ''}: ${cause}`);
}
