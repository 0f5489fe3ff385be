// Runs the pipeline on a folder, and keeps what a comparison needs.
import path from 'node:path';
import { openProgram } from '../../compiler/1-discover/index.js';
import { locateField } from '../../compiler/4-check/locate-field.js';
import { Sites } from '../../compiler/4-check/evidence/sites.js';
import { toolsJson } from '../../compiler/5-emit/tools-json.js';
import type { Analyzed } from '../../compiler/index.js';
import { analyzeProjects } from '../../compiler/workspace.js';
import type { Change, ListedPrompt, Side, Subject } from '../../contract/changes.js';
import type { Place } from '../../contract/report.js';
import { lacksSchema } from '../../contract/saved-list.js';
import type { ListedTool, Registration } from '../../model/catalog.js';
import { UserError } from '../../model/errors.js';
import type { Location } from '../../model/location.js';
import type { RunOptions } from '../../model/result.js';
import { manifestIn } from '../../project/manifests.js';
import { isFile, relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { findInText } from '../../project/text-search.js';
import { type EntryFlags, openProjects } from '../cli/open-project.js';
import type { Offer, Snapshot } from './snapshot.js';

export type EvaluationOptions = EntryFlags & Pick<RunOptions, 'onProgress'>;

const NO_LIST = 'No tool list was found. If the server lists its tools itself, name its program with --entry <file>.';

/** `root` is a real path. Throws if not one tool or prompt is known, since having no changes would prove nothing. */
export async function evaluatedSnapshot(root: string, side: Side, options: EvaluationOptions): Promise<Snapshot> {
  const onProgress = options.onProgress && ((step: string) => options.onProgress!(`${step} of the ${side}`));
  const compiled = await analyzeProjects(openProjects(root, options), {
    onProgress,
    assumeWired: true,
    command: 'diff',
  });
  const offers = compiled.map(({ project, result }) => offerOf(project, result, root, side));
  if (offers.every(({ tools, prompts }) => tools.items.length === 0 && !prompts?.items.length))
    throw new UserError(compiled.map(({ result }) => result.whyEmpty).find(Boolean) ?? NO_LIST);
  const gaps = compiled.flatMap(({ result }) => result.catalog.gaps ?? []);
  return { offers, notes: gaps.map(gap => ({ code: 'incomplete', side, gap })) };
}

function isKnown({ kind, name, unreached, schemas, listing, inspection, unknownKeys }: Registration): boolean {
  const isUnread = schemas.some(({ failure }) => failure) || lacksSchema(unknownKeys);
  return name !== undefined && !unreached && !isUnread && !!(kind === 'tool' ? listing : inspection?.promptArguments);
}

function offerOf(project: Project, result: Analyzed, root: string, side: Side): Offer {
  const { registrations, gaps = [] } = result.catalog;
  const ofKind = (subject: Subject): Registration[] =>
    registrations.filter(({ kind, name, isUpdate }) => kind === subject && (name !== undefined || !isUpdate));
  const [tools, prompts] = [ofKind('tool'), ofKind('prompt')];
  const unknownIn = (all: Registration[]): string[] => all.flatMap(one => (isKnown(one) ? [] : (one.name ?? [])));
  const listed = JSON.parse(toolsJson({ registrations: tools.filter(isKnown) }, project.config)) as {
    tools: ListedTool[];
  };
  const asPrompt = ({ name, inspection }: Registration): ListedPrompt => ({
    name: name!,
    arguments: inspection?.promptArguments as ListedPrompt['arguments'],
  });
  const placeOf = (location: Location): Place => {
    const file = path.resolve(project.root, location.file);
    return { ...location, file: relativePath(root, file), side, source: isFile(file) ? project.read(file) : undefined };
  };
  const locate = locator(project, result);
  return {
    folder: relativePath(root, project.root),
    packageName: manifestIn(project.root).name as string | undefined,
    tools: { items: listed.tools, unknown: unknownIn(tools) },
    prompts: { items: prompts.filter(isKnown).map(asPrompt), unknown: unknownIn(prompts) },
    blindSpots: [
      ...[...tools, ...prompts]
        .filter(({ name }) => name === undefined)
        .map(({ kind, location }) => ({ subject: kind as Subject, place: placeOf(location) })),
      ...gaps.map(() => ({ subject: 'tool' as const })),
    ],
    unknownKeys: new Map(tools.flatMap(({ name, unknownKeys }) => (name && unknownKeys ? [[name, unknownKeys]] : []))),
    mayHide: name => findInText(project, [name]) !== undefined,
    locate(change, name) {
      const location = locate(change, name);
      return location && placeOf(location);
    },
  };
}

/** Finds the field that a change is about, or failing that the nearest thing around it. */
function locator(
  project: Project,
  { catalog, facts }: Analyzed,
): (change: Change, name: string) => Location | undefined {
  const byName = new Map(catalog.registrations.toReversed().map(found => [`${found.kind} ${found.name}`, found]));
  const keyOf = ({ file, line, column }: Location): string => `${file}:${line}:${column}`;
  const namesAt = new Map<string, Set<unknown>>();
  for (const { location, name } of catalog.registrations)
    namesAt.set(keyOf(location), (namesAt.get(keyOf(location)) ?? new Set()).add(name));
  let sites: Sites | undefined;
  return (change, name) => {
    const found = byName.get(`${change.subject} ${name}`);
    const steps = change.kind === 'field-renamed' ? change.path!.with(-1, change.to) : (change.path ?? []);
    const fields = steps.filter(step => typeof step === 'string');
    if (!found) return undefined;
    // A loop or a wrapper registers many tools on one line, and each is defined elsewhere.
    const isShared = namesAt.get(keyOf(found.location))!.size > 1;
    const inText = (): Location | undefined => findInText(project, [name, ...fields]);
    if (!change.role || fields.length === 0) return (isShared ? inText() : undefined) ?? found.location;
    sites ??= new Sites(openProgram(project), facts, catalog);
    const site = sites.of(found);
    const field = site && locateField(sites, site, change.role, name, fields);
    return field ?? (isShared || !site ? inText() : undefined) ?? found.location;
  };
}
