// Evaluates slices in a child process, and a second time with another clock if they may vary.
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import type { Facts, SiteInfo } from '../../model/facts.js';
import { codeOf } from '../../model/slices.js';
import { isTypeScript } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { childScript } from './child-process.js';
import type { Candidate } from './child/reconcile.js';
import { gather } from './gather.js';
import type { SliceEffects, SliceJob, SliceResult } from './job.js';
import { askChild, type ChildNeeds } from './slice-child.js';
import { compareRuns } from './variation.js';

export type Sliced = Pick<Facts, 'sites' | 'slices'>;

/** What one site gave. `second` is absent where it cannot vary. */
export interface SiteResult {
  first: Candidate[];
  second?: Candidate[];
}

export interface Evaluated extends SliceEffects {
  /** By the position of each site. */
  results: Map<number, SiteResult>;
  /** False where the second run failed, so that everything counts as varying. */
  isWhole: boolean;
}

/** Some of the sites, with the fragments that they need. */
export interface Selection extends Pick<SliceJob, 'wanted' | 'covered'> {
  fragments?: Set<number>;
}

export async function evaluateSites(
  project: Project,
  sliced: Sliced,
  selection: Selection,
  needs: ChildNeeds,
): Promise<Evaluated> {
  if (selection.wanted.length === 0) return { results: new Map(), packages: {}, readsOutside: false, isWhole: true };
  const { mayVary } = sliced.slices;
  const job = jobOf(project, sliced, selection);
  const [first, second] = await Promise.allSettled(
    (mayVary ? [false, true] : [false]).map(isSecondRun =>
      askChild(project, job, 'Evaluating the schemas', { ...needs, isSecondRun }),
    ),
  );
  if (first!.status === 'rejected') throw first!.reason;
  const { explored, packages, readsOutside } = first!.value;
  const again = new Map(second?.status === 'fulfilled' ? second.value.explored : []);
  const resultOf = (site: number, found: Candidate[]): SiteResult =>
    mayVary ? { first: found, second: again.get(site) ?? [] } : { first: found };
  const results = new Map(explored.map(([site, found]) => [site, resultOf(site, found)]));
  return { packages, readsOutside, results, isWhole: second?.status !== 'rejected' };
}

export function joined(
  { root }: Project,
  sites: SiteInfo[],
  results: ReadonlyMap<number, SiteResult>,
  { packages, readsOutside }: SliceEffects,
): SliceResult {
  // A result may be used again, so it is not handed out itself.
  const copy = (found: Candidate): Candidate => ({ ...found, registration: { ...found.registration } });
  const run = (pick: (result: SiteResult) => Candidate[]): ReturnType<typeof gather> =>
    gather(sites, new Map(Array.from(results, ([site, result]) => [site, pick(result).map(copy)])), root);
  const once = run(({ first }) => first);
  const again = [...results.values()].some(({ second }) => second) ? run(({ first, second }) => second ?? first) : once;
  return { ...once, packages, readsOutside, registrations: compareRuns(once.registrations, again.registrations, root) };
}

/** Evaluates the sites again, and has the `SchemaHook` that is `child/<script>` answer a question about their schemas. */
export async function askSchemas<Answer>(
  project: Project,
  sliced: Sliced,
  script: string,
  question: unknown,
): Promise<Answer> {
  const hook = { url: pathToFileURL(childScript(script)).href, question };
  const job = jobOf(project, sliced, allOf(sliced)).then(sites => ({ ...sites, hook }));
  return (await askChild(project, job, 'Trying values on the schemas')).answer as Answer;
}

export function allOf({ sites }: Sliced): Selection {
  return { wanted: [...sites.keys()], covered: [] };
}

async function jobOf(project: Project, { sites, slices }: Sliced, selection: Selection): Promise<SliceJob> {
  const { fragments, ...tables } = slices;
  const { wanted, covered, fragments: needed } = selection;
  const pieces = fragments.map((piece, index) => (!needed || needed.has(index) ? codeOf(piece) : undefined));
  const isPlain = !project.graph.some(isTypeScript) && isJavaScript(declaration(pieces));
  const code = isPlain ? declaration(pieces) : await withoutTypes(pieces);
  return { ...tables, code, infos: sites, root: project.root, wanted, covered };
}

function declaration(pieces: (string | undefined)[]): string {
  return `var fragments = [${pieces.map(piece => (piece === undefined ? '' : `(__s) => (${piece}\n)`)).join()}];`;
}

function isJavaScript(source: string): boolean {
  try {
    return !!new vm.Script(`'use strict'; ${source}`);
  } catch {
    return false;
  }
}

async function withoutTypes(pieces: (string | undefined)[]): Promise<string> {
  const { transform } = await import('esbuild');
  const strip = async (some: typeof pieces): Promise<string> =>
    (await transform(declaration(some), { loader: 'ts', target: 'node20', logLevel: 'silent' })).code;
  try {
    return await strip(pieces);
  } catch {
    // Some piece means nothing outside its file, and must not take the others with it.
    const failure = `__s.fail({ kind: 'syntax' })`;
    const checked = pieces.map(piece =>
      strip([piece]).then(
        () => piece,
        () => failure,
      ),
    );
    return strip(await Promise.all(checked));
  }
}
