// Evaluates the sites that one job asks for.
import { createRequire } from 'node:module';
import { coveredBy, gather, isConverterSite } from '../gather.js';
import { LIVE_SCHEMA, type SchemaHook, type SliceJob, type SliceReply } from '../job.js';
import { Environment } from './environment.js';
import { Explorer } from './explore.js';
import { Machine } from './machine.js';
import type { Candidate } from './reconcile.js';
import { forgetRepeats } from './repeats.js';

export async function evaluateJob(job: SliceJob): Promise<SliceReply> {
  forgetRepeats();
  const globalsBefore = globals();
  const machine = new Machine(job);
  const environment = new Environment(machine);
  const siteIds = new Set(job.infos.filter(info => !isConverterSite(info)).map(({ id }) => id));
  const explored = new Map<number, Candidate[]>();
  const explore = async (isWanted: (id: string) => boolean): Promise<void> => {
    for (const site of job.wanted)
      if (isWanted(job.infos[site]!.id))
        explored.set(site, await new Explorer(machine, environment, site, siteIds).explore());
  };

  await explore(id => siteIds.has(id));
  const covered = new Set([...job.covered, ...coveredBy([...explored.values()].flat())]);
  await explore(id => !siteIds.has(id) && !covered.has(id));

  const { packages, readsOutside } = machine;
  const leftMarks = globals() !== globalsBefore || hasRegisteredIds(packages.zod);
  const effects = { packages, readsOutside, leftMarks };
  if (job.hook) return { ...effects, explored: [], answer: await askHook(job.hook, machine, explored) };
  const plain = (found: Candidate[]): Candidate[] => found.map(candidate => ({ ...candidate, context: undefined }));
  return { ...effects, explored: Array.from(explored, ([site, found]) => [site, plain(found)]) };
}

async function askHook(
  { url, question }: NonNullable<SliceJob['hook']>,
  machine: Machine,
  explored: Map<number, Candidate[]>,
): Promise<unknown> {
  const { registrations } = gather(machine.job.infos, explored, machine.job.root);
  const contexts = new Map(
    [...explored.values()]
      .flat()
      .map(({ registration, context }) => [registration.schemas[0] ?? registration, context]),
  );
  const { default: hook } = (await import(url)) as { default: SchemaHook<unknown, unknown> };
  return hook(question, registrations, record => Reflect.get(record, LIVE_SCHEMA) as object, {
    machine,
    contextOf: found => contexts.get(found.schemas[0] ?? found) ?? new Map(),
  });
}

/** zod adds some of its own when it is loaded. */
function globals(): string {
  return JSON.stringify([Object.keys(globalThis).filter(name => !name.startsWith('__zod')), process.env]);
}

function hasRegisteredIds(zodFile: string | undefined): boolean {
  try {
    const zod = createRequire(import.meta.url)(zodFile!) as { globalRegistry?: { _idmap?: Map<string, unknown> } };
    return !!zod.globalRegistry?._idmap?.size;
  } catch {
    return false;
  }
}
