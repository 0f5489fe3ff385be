// The program that evaluates the slices.
import { LIVE_SCHEMA, type SchemaHook, type SliceJob, type SliceResult } from '../job.js';
import { Explorer } from './explore.js';
import { finish, readJob } from './io.js';
import { isolate } from './isolate.js';
import { Machine } from './machine.js';
import { type Candidate, reconcile, withoutPaths } from './reconcile.js';
import { Environment } from './environment.js';

const job = readJob<SliceJob>();
isolate(job.isSecondRun);
process.exit = () => {
  throw new Error('it calls process.exit');
};
// A promise that the project's code leaves behind has no bearing on a schema.
process.on('unhandledRejection', () => {});

const machine = new Machine(job);
const environment = new Environment(machine);
const siteIds = new Set(job.infos.filter(({ kind }) => kind === 'tool' || kind === 'prompt').map(({ id }) => id));
const candidates: Candidate[] = [];

async function explore(isWanted: (id: string) => boolean): Promise<void> {
  for (const [site, { id }] of job.infos.entries())
    if (isWanted(id))
      for (const found of await new Explorer(machine, environment, site, siteIds).explore()) candidates.push(found);
}

await explore(id => siteIds.has(id));
// A converter that a tool's schema calls was evaluated with that tool, on the very arguments that it gets.
const covered = new Set(candidates.flatMap(({ conversions }) => conversions.map(({ site }) => site)));
await explore(id => !siteIds.has(id) && !covered.has(id));

const kept = reconcile(candidates);
const registrations = kept.flatMap(({ registration, conversions, usesPath }) =>
  [registration, ...conversions].map(found => (usesPath ? withoutPaths(found, job.root) : found)),
);
const contexts = new Map(kept.map(({ registration, context }) => [registration.schemas[0] ?? registration, context]));
const hook = job.hook && ((await import(job.hook.url)) as { default: SchemaHook<unknown, unknown> }).default;
finish<SliceResult>({
  registrations,
  answer: await hook?.(job.hook!.question, registrations, record => Reflect.get(record, LIVE_SCHEMA) as object, {
    machine,
    contextOf: found => contexts.get(found.schemas[0] ?? found) ?? new Map(),
  }),
  sitesByShape: [...new Set(kept.flatMap(({ registration, isByShape }) => (isByShape ? [registration.site!] : [])))],
  packages: machine.packages,
  readsOutside: machine.readsOutside,
});
