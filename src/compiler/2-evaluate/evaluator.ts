// Evaluates one package again and again, and each time only the sites that an edit has reached.
import type { SiteId } from '../../model/facts.js';
import type { Project } from '../../project/project.js';
import { carryOver } from './carry-over.js';
import { coveredBy, isConverterSite } from './gather.js';
import type { SliceEffects, SliceResult } from './job.js';
import { isPure, isPurePackage } from './purity.js';
import { closeWaitingChildren, hasReplacedFile, stampsOf } from './slice-child.js';
import { SliceGraph } from './slice-graph.js';
import {
  allOf,
  type Evaluated,
  evaluateSites,
  joined,
  type Selection,
  type SiteResult,
  type Sliced,
} from './slices.js';

interface Memory {
  /** A command never asks again, so this is built when it is first needed. */
  graph: () => SliceGraph;
  /** The results that the same slices would give again. */
  results: () => Map<number, SiteResult>;
  packages: SliceEffects['packages'];
  /** When the file of each of those packages last changed. */
  stamps: Map<string, string>;
}

export class Evaluator {
  /** How many sites the last call evaluated. */
  evaluatedSites = 0;
  /** Whether it has been asked before, or is sure to be asked again. */
  expectsMore: boolean;
  private memory: Memory | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor({ expectsMore }: { expectsMore: boolean }) {
    this.expectsMore = expectsMore;
  }

  evaluate(project: Project, sliced: Sliced, isBuild: boolean): Promise<SliceResult> {
    const result = this.turn.then(() => this.evaluateNow(project, sliced, isBuild));
    this.turn = result.catch(() => {});
    return result;
  }

  /** Whether a library that the results came from has been replaced since. */
  get isOutdated(): boolean {
    return !!this.memory && hasReplacedFile(this.memory.stamps);
  }

  /** Of the last call's sites, those whose values come from a caller or a loop, and so from any file. */
  sitesTakingArguments(): Set<SiteId> {
    const graph = this.memory!.graph();
    const nodes = graph.reaching(({ table, isOpaque }) => table === 'owners' || isOpaque);
    return new Set(graph.infos.filter((_, site) => nodes.has(graph.sites[site]!)).map(({ id }) => id));
  }

  close(): void {
    this.memory = undefined;
    closeWaitingChildren();
  }

  private async evaluateNow(project: Project, sliced: Sliced, isBuild: boolean): Promise<SliceResult> {
    if (this.isOutdated) this.memory = undefined;
    const graph = lazyGraph(sliced);
    const known = this.memory && carryOver(this.memory.graph(), this.memory.results(), graph());
    const selection = known ? staleSites(graph(), known) : allOf(sliced);
    // What a build writes is kept, so it does not rest on the search for marks. The tests trust that search.
    const isFresh = isBuild && !this.memory && !process.env.MCP_AOT_WARM;
    const evaluated = await evaluateSites(project, sliced, selection, { isFresh, expectsMore: this.expectsMore });
    this.evaluatedSites = evaluated.results.size;
    this.expectsMore = true;

    const packages = { ...this.memory?.packages, ...evaluated.packages };
    const libraries = Object.fromEntries(Object.entries(packages).filter(([name]) => isPurePackage(name)));
    const results = (): Map<number, SiteResult> => new Map([...(known ?? []), ...repeatable(graph(), evaluated)]);
    this.memory = { graph, results, packages: libraries, stamps: stampsOf(Object.values(libraries)) };
    return joined(project, sliced.sites, new Map([...(known ?? []), ...evaluated.results]), { ...evaluated, packages });
  }
}

function lazyGraph({ sites, slices }: Sliced): () => SliceGraph {
  let graph: SliceGraph | undefined;
  return () => (graph ??= new SliceGraph(sites, slices));
}

function staleSites(graph: SliceGraph, known: ReadonlyMap<number, SiteResult>): Selection {
  const covered = new Set(coveredBy([...known.values()].flatMap(({ first }) => first)));
  const wanted = graph.infos.flatMap((info, site) =>
    known.has(site) || (isConverterSite(info) && covered.has(info.id)) ? [] : [site],
  );
  return { wanted, covered: [...covered], fragments: graph.fragmentsOf(wanted) };
}

function repeatable(graph: SliceGraph, evaluated: Evaluated): [number, SiteResult][] {
  if (!evaluated.isWhole || evaluated.readsOutside) return [];
  const unsure = isPure(evaluated) ? undefined : graph.reaching(({ runsCode }) => runsCode);
  return [...evaluated.results].filter(([site]) => !unsure?.has(graph.sites[site]!));
}
