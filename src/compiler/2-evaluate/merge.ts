// Joins what the slices and the entries found into one catalog. An entry saw the real thing, so it wins.
import { type ListedTool, type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { Facts, SiteInfo } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import type { Project } from '../../project/project.js';
import { findInText } from '../../project/text-search.js';
import type { EntryRun } from './entries.js';
import type { Recorded } from './job.js';

export function merge(sliced: Registration[], runs: EntryRun[], facts: Facts, project: Project): Registration[] {
  const slicedAt = new Map(sliced.map(found => [`${found.site} ${found.name}`, found.location]));
  const observed = runs.flatMap(run => {
    const recorded = run.recorded.map(found => place(found, run, slicedAt, facts, project));
    return [...recorded, ...lowLevelTools(run, recorded, sliced, project)];
  });
  const seenSites = new Set(observed.map(({ site }) => site));
  const seenNames = new Set(observed.map(({ kind, name, site }) => `${kind} ${name} ${site}`));
  const isSeen = ({ kind, name, site }: Registration): boolean =>
    seenNames.has(`${kind} ${name} ${site}`) || (name !== undefined && seenNames.has(`${kind} ${name} undefined`));

  const remaining = sliced.flatMap(found => {
    if (found.unreached ? seenSites.has(found.site) : found.kind !== 'conversion' && found.sdk && isSeen(found))
      return [];
    // The entry has listed this tool, but its converter call is still worth compiling.
    return found.kind === 'tool' && isSeen(found)
      ? [{ ...found, kind: 'conversion' as const, name: undefined, listing: undefined }]
      : [found];
  });
  return distinct([...observed, ...remaining]);
}

function place(
  { frames, isOnWiredServer, ...found }: Recorded,
  run: EntryRun,
  slicedAt: Map<string, Location>,
  { sites, unwired }: Facts,
  project: Project,
): Registration {
  const siteAt = ({ file, line }: Location): SiteInfo | undefined =>
    sites.find(
      ({ kind, location, lines }) =>
        kind === found.kind && location.file === file && lines.start <= line && line <= lines.end,
    );
  const info = frames.map(siteAt).find(Boolean);
  const site = info?.id;
  const entryFile = { file: run.entry.file, line: 1, column: 1 };
  const location = slicedAt.get(`${site} ${found.name}`) ?? info?.location ?? frames[0] ?? entryFile;
  const listing = run.listed.find(({ name }) => found.listing && name === found.name) ?? found.listing;

  // Where the entry is build output, only the sources can tell whether it is wired.
  const ranSources =
    frames.length === 0 || frames.some(({ file }) => project.sources.some(source => project.relative(source) === file));
  const bySources = info ? info.unwired : found.sdk && unwired[found.sdk];
  return {
    ...found,
    site,
    location,
    listing,
    unwired: isOnWiredServer === false && ranSources ? { code: 'server-of-dependency' } : bySources,
  };
}

/** Listed tools that no McpServer registered. Their JSON is hand-written, or comes from converter calls. */
function lowLevelTools(
  { listed, entry }: EntryRun,
  recorded: Registration[],
  sliced: Registration[],
  project: Project,
): Registration[] {
  const registered = new Set(recorded.filter(({ kind }) => kind === 'tool').map(({ name }) => name));
  const conversions = [...recorded, ...sliced].filter(({ sdk, kind }) => !sdk && kind !== 'elicitation');
  const unwired = conversions.map(found => found.unwired).find(Boolean);
  const unnamed = conversions
    .filter(found => recorded.includes(found))
    .map(whyNotCompiled)
    .find(Boolean);
  const describe = (listing: ListedTool): Registration => {
    const twin = sliced.find(({ kind, name, sdk }) => kind === 'tool' && !sdk && name === listing.name);
    const isGenerated =
      conversions.length === 0 && listing.inputSchema?.$schema !== undefined && !findInText(project, ['$schema']);
    return {
      kind: 'tool',
      name: listing.name,
      site: twin?.site,
      location: twin?.location ?? findInText(project, [listing.name]) ?? { file: entry.file, line: 1, column: 1 },
      schemas: [],
      listing,
      unwired: isGenerated
        ? { code: 'converted-by-dependency' }
        : twin && !twin.unreached
          ? whyNotCompiled(twin)
          : (unwired ?? unnamed),
    };
  };
  return listed.filter(({ name }) => !registered.has(name)).map(describe);
}

function distinct(registrations: Registration[]): Registration[] {
  const byContent = new Map<string, Registration>();
  for (const found of registrations) {
    const schemas = found.schemas.map(({ converter, fingerprint, json, varies }) =>
      varies ? '' : [converter, fingerprint, json],
    );
    const place = found.name === undefined && !found.unreached ? found.site : found.location;
    const key = JSON.stringify([found.kind, found.name, found.site, place, schemas, found.listing, found.unreached]);
    if (!byContent.has(key)) byContent.set(key, found);
  }
  return [...byContent.values()];
}
