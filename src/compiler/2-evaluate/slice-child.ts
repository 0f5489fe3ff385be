// The children that evaluate slices. Loading the SDK and zod is most of what one costs, so a child is started early, and
// waits for another job if its last one left no trace.
import fs from 'node:fs';
import { packageName, replacedBy } from '../../adapters/index.js';
import type { Project } from '../../project/project.js';
import { Child, childScript } from './child-process.js';
import type { SliceJob, SliceReply, SliceStart } from './job.js';
import { isPure } from './purity.js';

export interface ChildNeeds {
  isSecondRun?: boolean;
  /** Set where only a child that has evaluated nothing will do. */
  isFresh?: boolean;
  /** Set where an edit is likely to bring another job. */
  expectsMore?: boolean;
}

interface Start extends SliceStart {
  /** The copies of zod in a process share the registry of the first, so a child serves only projects that have its zod. */
  key: string;
}

interface SliceChild {
  child: Child;
  key: string;
  /** When each library's file had last changed, at the time that it was loaded. */
  stamps: Map<string, string>;
  isUsed: boolean;
  timer?: NodeJS.Timeout;
}

/** A child that has had no job for this long gives its memory back. */
const IDLE_MILLISECONDS = { editing: 10 * 60_000, otherwise: 30_000 };
const MOST_WAITING = 4;

/** The one that has waited longest comes first. */
const waiting = new Set<SliceChild>();

/** Has a child load the project's libraries for a job that is to come. */
export function startSpareChild(project: Project): void {
  const start = startOf(project, {});
  if (start.libraries.length > 0) keep(take(start, {}), {});
}

/** The child loads its libraries while `job` is being prepared. */
export async function askChild(
  project: Project,
  job: Promise<SliceJob>,
  label: string,
  needs: ChildNeeds = {},
): Promise<SliceReply> {
  const start = startOf(project, needs);
  const own = take(start, needs);
  let reply: SliceReply | undefined;
  try {
    return (reply = await own.child.ask<SliceReply>(await job, { label, seconds: project.config.evaluationSeconds }));
  } finally {
    // A child in which other packages ran may hold anything.
    if (reply && isPure(reply) && !reply.leftMarks) {
      keep(
        { ...own, stamps: new Map([...stampsOf(Object.values(reply.packages)), ...own.stamps]), isUsed: true },
        needs,
      );
    } else {
      own.child.close();
      if (needs.expectsMore) keep(take(start, needs), needs);
    }
  }
}

export function closeWaitingChildren(): void {
  for (const own of waiting) dismiss(own);
}

export function stampsOf(files: string[]): Map<string, string> {
  return new Map(files.map(file => [file, String(fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs)]));
}

export function hasReplacedFile(stamps: Map<string, string>): boolean {
  return [...stampsOf([...stamps.keys()])].some(([file, stamp]) => stamps.get(file) !== stamp);
}

function take({ key, ...start }: Start, { isFresh }: ChildNeeds): SliceChild {
  for (const own of waiting) if (!own.child.isAlive || hasReplacedFile(own.stamps)) dismiss(own);
  const alike = [...waiting].filter(own => own.key === key);
  const found = alike.findLast(own => !(isFresh && own.isUsed));
  if (found) {
    clearTimeout(found.timer);
    waiting.delete(found);
    return found;
  }
  // The new one takes their place, or one build after another would leave a child each.
  alike.forEach(dismiss);
  const stamps = stampsOf(start.libraries);
  return { child: new Child({ args: [childScript('run-slices')] }, start), key, stamps, isUsed: false };
}

function keep(own: SliceChild, { expectsMore }: ChildNeeds): void {
  own.timer = setTimeout(() => dismiss(own), IDLE_MILLISECONDS[expectsMore ? 'editing' : 'otherwise']).unref();
  waiting.add(own);
  if (waiting.size > MOST_WAITING) dismiss([...waiting][0]!);
}

function dismiss(own: SliceChild): void {
  clearTimeout(own.timer);
  waiting.delete(own);
  own.child.close();
}

function startOf(project: Project, { isSecondRun = false }: ChildNeeds): Start {
  const [zod, sdk] = [new Map<string, string>(), new Map<string, string>()];
  for (const file of project.sources) {
    for (const specifier of project.specifiers(file)) {
      if (packageName(specifier) === 'zod') zod.set(specifier, file);
      else if (replacedBy(specifier)) sdk.set(specifier, file);
    }
  }
  const libraries = [...zod, ...sdk].flatMap(([specifier, file]) => project.packageFile(specifier, file) ?? []);
  const copies = new Set([...zod.values()].flatMap(file => project.packageFile('zod', file) ?? []));
  return { isSecondRun, libraries, key: JSON.stringify([isSecondRun, copies.size > 0 ? [...copies] : libraries]) };
}
