// The phase that reads the sources: where schemas are registered, what evaluates them, and how servers are built.
import { findModuleNames } from '../../project/module-names.js';
import { SDK_SCHEMA_USES } from '../../adapters/schema-uses.js';
import type { Facts, Outline } from '../../model/facts.js';
import type { Gap } from '../../model/reasons.js';
import { Analysis } from '../../program/analysis.js';
import type { FileMemos } from '../../program/file-memos.js';
import { Program } from '../../program/program.js';
import { libraryBehind } from '../../project/generated/names.js';
import type { Project } from '../../project/project.js';
import { findGaps } from './gaps.js';
import { replacesEveryV1List } from './list-handlers.js';
import { needsOf } from './needs.js';
import { scan } from './scan.js';
import { describeCall } from './site-call.js';
import { SiteDescriber } from './site-info.js';
import { isServerSite, siteOf } from './sites.js';
import { Slicer } from './slice/slicer.js';
import { findWiring } from './wiring.js';

/** The project's code, as every phase that reads it sees it. What it learns about each file is kept in `memos`. */
export function openProgram(project: Project, memos?: FileMemos): Analysis {
  const names = findModuleNames(project);
  const program = new Program(project, name => libraryBehind(names, name), memos);
  return new Analysis(
    program,
    call => {
      const site = siteOf(program, call);
      return site?.form.onlyReads ? { method: isServerSite(site) ? site.method : undefined } : undefined;
    },
    SDK_SCHEMA_USES,
  );
}

/** Those of an earlier run's memos that still hold. */
export function memosFor(project: Project, earlier: FileMemos): FileMemos {
  // These decide the meaning of every file. A package that is imported anywhere can turn an adapter on.
  const packages = project.graph.flatMap(file =>
    project.specifiers(file).filter(specifier => project.resolve(specifier, file).kind !== 'source'),
  );
  const settings = [findModuleNames(project), project.config, project.sources, [...new Set(packages)].sort()];
  return earlier.carriedTo(project, JSON.stringify(settings));
}

export function outline(analysis: Analysis, files = analysis.program.project.sources): Outline {
  const { program } = analysis;
  const found = scan(program, files);
  return {
    calls: found.sites.map(site => describeCall(program, site)),
    wiring: findWiring(analysis, found),
    names: findModuleNames(program.project),
  };
}

export function discover(analysis: Analysis): Facts {
  const { program } = analysis;
  const found = scan(program, program.project.sources);
  const names = findModuleNames(program.project);
  const wiring = findWiring(analysis, found);
  const describer = new SiteDescriber(analysis, found, names.mainLine);
  const described = found.sites.flatMap(site => {
    const info = describer.describe(site);
    return info ? [{ site, info }] : [];
  });
  const sites = described.map(({ info }) => info);
  const servers = [...found.serverClasses, ...found.handlerCalls];
  const slicer = new Slicer(
    analysis,
    described.map(({ site }) => site),
    servers,
  );
  const updates = slicer.gates.updatesAtStart().map((call): Gap => ({ code: 'updated', at: program.where(call) }));
  return {
    sites,
    slices: slicer.slice(),
    wiring,
    names,
    gaps: [...findGaps(analysis, found), ...updates],
    replacesV1Lists: replacesEveryV1List(analysis, found),
    needs: needsOf(wiring, names, sites),
    unwired: { v1: describer.whyUnwired(undefined, 'v1'), v2: describer.whyUnwired(undefined, 'v2') },
  };
}
