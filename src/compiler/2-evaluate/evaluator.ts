// Evaluates one package again and again, and each time only the sites that an edit has reached.
import fs from 'node:fs';
import { adaptersOf } from '../../adapters/index.js';
import type { SiteId } from '../../model/facts.js';
import { isKnownLibrary } from '../../project/packages.js';
import type { Project } from '../../project/project.js';
import { carryOver } from './carry-over.js';
import type { Child } from './child-process.js';
import { coveredBy, isConverterSite } from './gather.js';
import type { SliceEffects, SliceResult } from './job.js';
import { freshChild } from './slice-child.js';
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
  stamps: string;
}

/** A child that has had no job for this long gives its memory back. */
const IDLE_MILLISECONDS = 10 * 60_000;

export class Evaluator {
  /** How many sites the last call evaluated. */
  evaluatedSites = 0;
  /** Whether it has been asked before, or is sure to be asked again. */
  expectsMore: boolean;
  /** That of the first run, and that of the second. */
  private children: (Child | undefined)[] = [];
  private memory: Memory | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor({ expectsMore }: { expectsMore: boolean }) {
    this.expectsMore = expectsMore;
  }

  evaluate(project: Project, sliced: Sliced): Promise<SliceResult> {
    return this.inTurn(() => this.evaluateNow(project, sliced));
  }

  /** Whether a library that the results came from has been replaced since. */
  get isOutdated(): boolean {
    return !!this.memory && this.memory.stamps !== stampsOf(this.memory.packages);
  }

  /** Of the last call's sites, those whose values come from a caller or a loop, and so from any file. */
  sitesTakingArguments(): Set<SiteId> {
    const graph = this.memory!.graph();
    const nodes = graph.reaching(({ table, isOpaque }) => table === 'owners' || isOpaque);
    return new Set(graph.infos.filter((_, site) => nodes.has(graph.sites[site]!)).map(({ id }) => id));
  }

  close(): void {
    clearTimeout(this.idleTimer);
    this.memory = undefined;
    this.closeChildren();
  }

  private inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => this.closeChildren());
    return result;
  }

  private async evaluateNow(project: Project, sliced: Sliced): Promise<SliceResult> {
    if (this.isOutdated) this.close();
    const graph = lazyGraph(sliced);
    const known = this.memory && carryOver(this.memory.graph(), this.memory.results(), graph());
    const selection = known ? staleSites(graph(), known) : allOf(sliced);
    const evaluated = await evaluateSites(project, sliced, selection, isSecondRun => this.child(project, isSecondRun));
    this.evaluatedSites = evaluated.results.size;
    if (this.expectsMore) this.keepChildren(project, evaluated);
    else this.closeChildren();
    this.expectsMore = true;

    const packages = { ...this.memory?.packages, ...evaluated.packages };
    const libraries = Object.fromEntries(Object.entries(packages).filter(([name]) => isPurePackage(name)));
    const results = (): Map<number, SiteResult> => new Map([...(known ?? []), ...repeatable(graph(), evaluated)]);
    this.memory = { graph, results, packages: libraries, stamps: stampsOf(libraries) };
    return joined(project, sliced.sites, new Map([...(known ?? []), ...evaluated.results]), { ...evaluated, packages });
  }

  private child(project: Project, isSecondRun: boolean): Child {
    const kept = this.children[Number(isSecondRun)];
    if (kept?.isAlive) return kept;
    kept?.close();
    return (this.children[Number(isSecondRun)] = freshChild(project, isSecondRun));
  }

  private keepChildren(project: Project, evaluated: Evaluated): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => void this.inTurn(() => this.closeChildren()), IDLE_MILLISECONDS).unref();
    if (isPure(evaluated) && evaluated.isWhole && !evaluated.leftMarks) return;
    // A child in which other packages ran may hold anything. Its successor starts now, to be ready for the next edit.
    const count = this.children.length;
    this.closeChildren();
    this.children = Array.from({ length: count }, (_, run) => freshChild(project, run === 1));
  }

  private closeChildren(): void {
    for (const child of this.children) child?.close();
    this.children = [];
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

function isPure({ packages, readsOutside }: SliceEffects): boolean {
  return !readsOutside && Object.keys(packages).every(isPurePackage);
}

/** Any other, such as `node:fs`, may read anything. */
function isPurePackage(name: string): boolean {
  return isKnownLibrary(name) || adaptersOf(name).length > 0 || /^((node:)?path|valibot|@valibot\/.*)$/.test(name);
}

function stampsOf(packages: SliceEffects['packages']): string {
  return Object.values(packages)
    .map(file => fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs)
    .join();
}
