// The pipeline: discover, evaluate, check, emit. It writes nothing.
import { CALL_PRECOMPILE, type Catalog, type Registration, RUN_INIT } from '../model/catalog.js';
import { check, summarize } from './4-check/index.js';
import { Discovery } from './1-discover/index.js';
import { emit, type Needs } from './5-emit/index.js';
import { adviceForEmpty, entryAdvice, withEntryAdvice } from './1-discover/entry-hint.js';
import { evaluate } from './2-evaluate/index.js';
import { dialectFor } from '../project/generated/dialect.js';
import { overlayFor } from './2-evaluate/overlay.js';
import type { Project } from '../project/project.js';
import { findInText } from '../project/text-search.js';
import type { CompileResult, RunOptions } from '../model/result.js';

export interface Compilation extends CompileResult {
  catalog: Catalog;
  discovery: Discovery;
  /** See `Evaluation`. */
  packages?: Record<string, string>;
}

export async function compileProject(project: Project, options: RunOptions = {}): Promise<Compilation> {
  const { strict, assumeWired, onProgress, command = 'init' } = options;
  onProgress?.('Reading the sources');
  const discovery = new Discovery(project);
  const surroundings = { project, sites: discovery.sites, whyUnwired: discovery.whyUnwired.bind(discovery) };
  const evaluation = await evaluate(surroundings, discovery.slices(), () => overlayFor(project, discovery), onProgress);

  const advice = (): string => entryAdvice(project, command);
  const catalog = withEntryAdvice(assumeWired ? asIfWired(evaluation.catalog) : evaluation.catalog, advice);
  const diagnostics = check(project, catalog, {
    strict,
    locateField: ({ site, name }, role, fields) =>
      site === undefined
        ? findInText(project, [name ?? '', ...fields])
        : discovery.locateField(site, role, name, fields),
  });
  const summary = summarize(catalog, diagnostics);
  const files = emit(project, catalog, needsOf(discovery), dialectFor(project, discovery.wiring));
  const isEmpty = summary.tools.checked + summary.others.checked === 0;
  const whyEmpty = isEmpty
    ? `Not one tool could be checked in ${project.sources.length} source file${project.sources.length === 1 ? '' : 's'}. ${adviceForEmpty(evaluation.catalog, advice)}`
    : undefined;
  return {
    diagnostics,
    summary,
    files,
    whyEmpty,
    outDir: project.outDir,
    catalog,
    discovery,
    packages: evaluation.packages,
  };
}

function asIfWired({ registrations }: Catalog): Catalog {
  const isOnlyUnwired = ({ unwired }: Registration): boolean =>
    unwired?.remedy === RUN_INIT || unwired?.remedy === CALL_PRECOMPILE;
  return {
    registrations: registrations.map(found => (isOnlyUnwired(found) ? { ...found, unwired: undefined } : found)),
  };
}

function needsOf({ names, wiring, sites }: Discovery): Needs {
  // Where a framework builds the server, `server` is still the place to get `precompile` from.
  const lines = wiring.usesHelpers ? [] : sites.flatMap(({ line }) => line ?? []);
  return { ...wiring, names, replaced: new Set([...wiring.replaced, ...lines]) };
}
