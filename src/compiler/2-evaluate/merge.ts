// Joins what the slices and the entries found into one catalog. An entry saw the real thing, so it wins.
import { isDeepStrictEqual } from 'node:util';
import { convertsNothing, type ListedTool, type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { Facts, SiteInfo } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import { cached } from '../../program/cached.js';
import { definitionOf, isWrittenIn } from '../../program/definitions.js';
import type { Project } from '../../project/project.js';
import { isSameItem, listedBy, withObservedPresence, withUnobservedPresence } from './as-listed.js';
import type { EntryRun } from './entries.js';
import type { Recorded, SliceResult } from './job.js';

export function merge(sliced: SliceResult, runs: EntryRun[], facts: Facts, project: Project): Registration[] {
  if (runs.length === 0) return distinct(sliced.registrations);
  const twins = new Map(sliced.registrations.map(found => [`${found.site} ${found.name}`, found]));
  const observed = runs.flatMap(run => {
    const definer = definerIn(run, project);
    const recorded = run.recorded.map(found => place(found, definer(found), run, twins, facts, project));
    // A framework's conversions belong to the tools that it lists.
    const own = recorded.filter(({ schemas }) => !schemas[0]?.converter.startsWith('standard:'));
    return [
      ...own,
      ...lowLevelTools(run, recorded, sliced.registrations, project),
      ...onlyListed(run, recorded, sliced.registrations, project),
    ].map(found => withObservedPresence(found, twins.get(`${found.site} ${found.name}`), run, runs));
  });
  const seenSites = new Set(observed.map(({ site }) => site));
  const seenLines = new Set(runs.flatMap(({ recorded }) => recorded.flatMap(({ frames }) => frames.map(lineOf))));
  const seenNames = new Set(observed.map(({ kind, name, site }) => `${kind} ${name} ${site}`));
  const seenForms = new Set(observed.map(formOf));
  const isSeen = ({ kind, name, site }: Registration): boolean =>
    name !== undefined && (seenNames.has(`${kind} ${name} ${site}`) || seenNames.has(`${kind} ${name} undefined`));
  /** An entry vouches only for the calls that it made: running a wrapper says nothing of the wrapper's other callers. */
  const wasRun = ({ site, location }: Registration): boolean =>
    seenSites.has(site) && (site!.startsWith(`${lineOf(location)}:`) || seenLines.has(lineOf(location)));

  const remaining = sliced.registrations.flatMap(found => {
    const { kind, name, site, sdk, framework, unreached, isAlternative } = found;
    if (seenSites.has(site) && sliced.sitesByShape.includes(site!)) return [];
    if (name === undefined) return (unreached ?? kind !== 'conversion') && wasRun(found) ? [] : [found];
    if (!isSeen(found)) return [found];
    if (isAlternative && !whyNotCompiled({ ...found, unwired: undefined }) && !seenForms.has(formOf(found)))
      return [found];
    if (kind !== 'tool' || (unreached ?? sdk ?? framework) || convertsNothing(found)) return [];
    // The entry has listed this tool, but its converter call is still worth compiling.
    return [{ ...found, kind: 'conversion' as const, name: undefined, listing: undefined }];
  });
  // The recorder sees each call on an McpServer, but can match it with a site only where the sources are what ran.
  const sources = new Set(project.sources.map(source => project.relative(source)));
  const ranSources = runs.some(({ entry }) => sources.has(entry.file));
  const unobserved = remaining.flatMap(found => {
    const isRecordable = !!found.sdk && !found.framework && (found.kind === 'tool' || found.kind === 'prompt');
    return withUnobservedPresence(found, runs, ranSources && isRecordable);
  });
  return distinct([...observed, ...unobserved]);
}

function lineOf({ file, line }: Location): string {
  return `${file}:${line}`;
}

function formOf({ name, schemas }: Registration): string {
  return JSON.stringify([name, schemas.map(({ json }) => json)]);
}

/** Where a tool is defined, if the call that registers it is a wrapper or a loop that registers others too. */
function definerIn({ recorded }: EntryRun, project: Project): (found: Recorded) => Location | undefined {
  const names = new Map<string, Set<string | undefined>>();
  for (const { frames, name } of recorded.filter(one => one.name !== undefined))
    for (const frame of frames) cached(names, JSON.stringify(frame), () => new Set()).add(name);
  const isOwn = (frame: Location): boolean => names.get(JSON.stringify(frame))?.size === 1;
  return ({ name, frames }) =>
    name === undefined || (frames[0] && isOwn(frames[0]))
      ? undefined
      : (definitionOf(project, name) ?? frames.find(isOwn));
}

function place(
  { frames, isOnWiredServer, ...found }: Recorded,
  definition: Location | undefined,
  run: EntryRun,
  twins: Map<string, Registration>,
  { sites, unwired }: Facts,
  project: Project,
): Registration {
  const sitesAt = ({ file, line }: Location): SiteInfo[] =>
    sites.filter(
      ({ kind, location, lines }) =>
        kind === found.kind && location.file === file && lines.start <= line && line <= lines.end,
    );
  const passed = frames.flatMap(sitesAt);
  const info = passed.find(({ id }) => twins.has(`${id} ${found.name}`)) ?? passed[0];
  const site = info?.id;
  const twin = twins.get(`${site} ${found.name}`);
  const known = twin?.name === undefined ? (definition ?? twin?.location) : twin.location;
  const location = known ?? info?.location ?? frames[0] ?? startOf(run);
  const listing =
    (run.listed.tools as ListedTool[]).find(({ name }) => found.listing && name === found.name) ?? found.listing;

  // Where the entry is build output, only the sources can tell whether it is wired.
  const ranSources =
    frames.length === 0 || frames.some(({ file }) => project.sources.some(source => project.relative(source) === file));
  const bySources = info ? info.unwired : found.sdk && unwired[found.sdk];
  return {
    ...found,
    site,
    location,
    listing,
    ...(found.kind === 'prompt' && { offered: run.listed.prompts.find(({ name }) => name === found.name) }),
    // A guest's entry runs its host as it is on disk, which `init` may be about to wire.
    unwired: isOnWiredServer === false && ranSources && !project.hosts ? { code: 'server-of-dependency' } : bySources,
  };
}

/** Listed tools that no McpServer registered. Their JSON is hand-written, or comes from converter calls. */
function lowLevelTools(
  run: EntryRun,
  recorded: Registration[],
  sliced: Registration[],
  project: Project,
): Registration[] {
  const registered = new Set(recorded.filter(({ kind }) => kind === 'tool').map(({ name }) => name));
  const conversions = [...recorded, ...sliced].filter(
    one => !one.sdk && (one.kind === 'conversion' || (one.kind === 'tool' && !convertsNothing(one))),
  );
  const unwired = conversions.map(found => found.unwired).find(Boolean);
  const unnamed = conversions
    .filter(found => recorded.includes(found))
    .map(whyNotCompiled)
    .find(Boolean);
  const describe = (listing: ListedTool): Registration => {
    const forms = sliced.filter(({ kind, name, sdk }) => kind === 'tool' && !sdk && name === listing.name);
    const same = forms.find(form => isDeepStrictEqual(form.listing, listing));
    const twin = same ?? forms[0];
    if (twin && !twin.unreached && (twin.framework ?? (same && twin.isLowLevel)))
      return { ...twin, listing, unknownKeys: undefined, isAlternative: undefined, isUncounted: undefined };
    const isGenerated =
      conversions.length === 0 && listing.inputSchema?.$schema !== undefined && !isWrittenIn(project, '$schema');
    return {
      kind: 'tool',
      name: listing.name,
      site: twin?.site,
      location: twin?.location ?? definitionOf(project, listing.name) ?? startOf(run),
      schemas: [],
      listing,
      ...(conversions.length === 0 && { isLowLevel: true }),
      unwired: isGenerated
        ? { code: 'converted-by-dependency' }
        : twin && !twin.unreached
          ? whyNotCompiled(twin)
          : (unwired ?? unnamed),
    };
  };
  return (run.listed.tools as ListedTool[]).filter(({ name }) => !registered.has(name)).map(describe);
}

/** Resources, templates, instructions, and the prompts that no McpServer registered. */
function onlyListed(run: EntryRun, recorded: Registration[], sliced: Registration[], project: Project): Registration[] {
  return (['prompt', 'resource', 'resourceTemplate', 'instructions'] as const).flatMap(kind => {
    const ofKind = (all: Registration[]): Registration[] => all.filter(one => one.kind === kind);
    const [registered, twins] = [new Set(ofKind(recorded).map(({ name }) => name)), ofKind(sliced)];
    const entries = (listedBy(run, kind) ?? []).filter(({ name }) => !registered.has(name as string));
    return entries.map(offered => {
      const name = typeof offered.name === 'string' ? offered.name : undefined;
      const twin = twins.find(one => isSameItem(one, offered));
      const written = name ?? offered.instructions;
      const location = twin?.location ?? (typeof written === 'string' ? definitionOf(project, written) : undefined);
      return { kind, name, site: twin?.site, location: location ?? startOf(run), schemas: [], offered };
    });
  });
}

function startOf({ entry }: EntryRun): Location {
  return { file: entry.file, line: 1, column: 1 };
}

function distinct(registrations: Registration[]): Registration[] {
  const byContent = new Map<string, Registration>();
  for (const found of registrations) {
    const schemas = found.schemas.map(({ converter, fingerprint, json, varies }) =>
      varies ? '' : [converter, fingerprint, json],
    );
    const place = found.name === undefined && !found.unreached && found.kind !== 'tool' ? found.site : found.location;
    const key = JSON.stringify([
      found.kind,
      found.name,
      found.site,
      place,
      schemas,
      found.listing ?? found.offered,
      found.unreached,
    ]);
    // Variants that fail have no JSON to tell them apart, and a fault is sure only where each of them has it.
    const isFailedVariant = found.isAlternative && found.schemas.some(({ failure }) => failure);
    if (!byContent.has(key) || byContent.get(key)!.presence === 'absent') byContent.set(key, found);
    else if (isFailedVariant) byContent.set(`${key} again`, found);
  }
  return [...byContent.values()];
}
