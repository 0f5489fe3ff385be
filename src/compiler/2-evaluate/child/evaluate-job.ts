// Evaluates the sites that one job asks for.
import { coveredBy, gather, isConverterSite } from '../gather.js';
import { LIVE_SCHEMA, type SchemaHook, type SliceJob, type SliceReply } from '../job.js';
import { Environment } from './environment.js';
import { Explorer } from './explore.js';
import { Machine } from './machine.js';
import type { Candidate } from './reconcile.js';
import { forgetRepeats } from './repeats.js';

export async function evaluateJob(job: SliceJob): Promise<Omit<SliceReply, 'leftMarks'>> {
  forgetRepeats();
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

  const answer = job.hook && (await askHook(job.hook, machine, explored));
  const plain = (found: Candidate[]): Candidate[] => found.map(candidate => ({ ...candidate, context: undefined }));
  const { packages, readsOutside } = machine;
  if (job.hook) return { packages, readsOutside, explored: [], answer };
  return { packages, readsOutside, explored: Array.from(explored, ([site, found]) => [site, plain(found)]) };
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
