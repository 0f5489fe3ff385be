// The state in which slices run. A context says which caller, round and arm is meant; a trace says what a value used.
import vm from 'node:vm';
import type { Cause, Uncompiled } from '../../../model/reasons.js';
import { type CallEdge, REST } from '../../../model/slices.js';
import type { SliceJob } from '../job.js';
import type { Environment } from './environment.js';

/** The slice cannot stand for the real code. */
export class Unresolved extends Error {
  readonly reason: Cause;

  constructor(reason: Cause) {
    super(reason.kind);
    this.reason = reason;
  }
}

/** The code would have an effect, where none is allowed. Unlike other causes, it says nothing about the value. */
export class Forbidden extends Unresolved {}

export type Question =
  /** Which call or round of a function or loop is meant. */
  | { kind: 'owner'; key: number }
  /** Which arm is taken of a condition that cannot be evaluated. */
  | { kind: 'condition'; key: string }
  /** A variable with no value is given its fallback, so it must count as missing everywhere. */
  | { kind: 'absence'; key: string };

/** The evaluation must start again, once for each answer. */
export class Unanswered extends Error {
  readonly question: Question;

  constructor(question: Question) {
    super(question.kind);
    this.question = question;
  }
}

/** One edge by which a function or loop gets its arguments. */
export interface Binding {
  edge?: number;
  argument(environment: Environment, index: number): unknown;
}

export function callOf({ args }: CallEdge, edge: number): Binding {
  return { edge, argument: (environment, index) => environment.run(args[index]!) };
}

export function argumentOf(round: unknown[], index: number): unknown {
  return index <= REST ? round.slice(REST - index) : round[index];
}

/** Answered with true, it makes each filter and each skipped round leave out what it is not sure to keep. */
export const SURE_ONLY = 'sure-only';

/** A condition on a setting. */
export interface OpenCondition {
  /** The value that it did not have. */
  other: boolean;
  setting?: Uncompiled;
  variables: Set<string>;
  leavesOut?: boolean;
}

/** `as-built` leaves a condition on a setting the value that it has at build time. */
export type Answer = Binding | boolean | 'as-built' | 'absent';
export type Context = ReadonlyMap<Question['key'], Answer>;

export class Trace {
  /** The first setting that went into the value itself. */
  setting: Uncompiled | undefined;
  readonly open = new Map<string, OpenCondition>();
  /** The environment variables that were read. */
  readonly variables = new Set<string>();
  /** The settings that have no value here, and that went into the value itself. */
  readonly unset = new Set<string>();
  /** Why the server's value may hold more, as where a `??` took its right side because the left could not be evaluated. */
  lost: Cause | undefined;
  /** The first condition under which an item was kept, though the server may leave it out. */
  doubt: { key: string; wanted: boolean; variables: Set<string> } | undefined;
  readonly answers = new Map<Question['key'], Answer | undefined>();
  /** Whether the running server may see another value, though no setting was read. */
  isUnsure = false;
  usesPath = false;
  /** Whether a function's only call was taken without asking, as it is where no effect may run. */
  skipsQuestion = false;

  get dependsOnSettings(): boolean {
    return this.setting !== undefined || this.open.size > 0;
  }

  /** A setting that it depends on in either way. */
  get anySetting(): Uncompiled | undefined {
    return this.setting ?? [...this.open.values()][0]?.setting;
  }

  get dependsOnCaller(): boolean {
    return [...this.answers.values()].some(answer => typeof answer === 'object');
  }

  /** How many calls were followed outwards. */
  get depth(): number {
    return [...this.answers.values()].filter(answer => typeof answer === 'object' && answer.edge !== undefined).length;
  }

  /** Takes over all but the settings, which a condition accounts for by itself. */
  addAnswers(other: Trace): void {
    for (const [key, answer] of other.answers) this.answers.set(key, answer);
    for (const name of other.variables) this.variables.add(name);
    this.isUnsure ||= other.isUnsure;
    this.skipsQuestion ||= other.skipsQuestion;
  }

  add(other: Trace): void {
    this.addAnswers(other);
    for (const [key, condition] of other.open) this.open.set(key, condition);
    this.setting ??= other.setting;
    this.doubt ??= other.doubt;
    this.lost ??= other.lost;
    for (const key of other.unset) this.unset.add(key);
    this.usesPath ||= other.usesPath;
  }
}

export interface Outcome<Value = unknown> {
  value?: Value;
  failure?: { error: unknown };
  trace: Trace;
}

/** A call of a converter, made by the project's own code while a slice ran. */
export interface ConverterCall {
  site: number;
  subject: unknown;
  args: unknown[];
}

export class Machine {
  readonly job: SliceJob;
  readonly fragments: ((environment: Environment) => unknown)[];
  readonly packages: Record<string, string> = {};
  readonly moduleCells = new Map<number, () => unknown>();
  /** The cells that the current tool's code has assigned, and its memos. */
  readonly slots = new Map<number, unknown>();
  /** Why each cell that is taken to be missing could not be evaluated. */
  readonly absentCells = new Map<number | undefined, Cause | undefined>();
  context: Context = new Map();
  trace = new Trace();
  converterCalls: ConverterCall[] = [];
  readsOutside = false;
  /** Set while reading a description or the like, for which no code with effects may run. */
  forbidsEffects = false;
  /** The last error of ours, in case the user's code caught it. */
  private raised: Error | undefined;

  constructor(job: SliceJob) {
    this.job = job;
    this.fragments = vm.runInThisContext(`(() => { 'use strict'; ${job.code}\nreturn fragments; })()`) as never;
  }

  enter(context: Context): void {
    Object.assign(this, { context, trace: new Trace(), raised: undefined, converterCalls: [] });
    this.slots.clear();
  }

  ask(key: Question['key']): Answer | undefined {
    const answer = this.context.get(key);
    this.trace.answers.set(key, answer);
    return answer;
  }

  raise(error: Error): never {
    throw (this.raised = error);
  }

  /** Runs with a trace of its own, which the caller may add to the current one. It never throws. */
  attempt<Value>(compute: () => Value, forbidsEffects = this.forbidsEffects): Outcome<Value> {
    const outer = { trace: this.trace, forbidsEffects: this.forbidsEffects, raised: this.raised };
    const trace = new Trace();
    Object.assign(this, { trace, forbidsEffects, raised: undefined });
    try {
      const value = compute();
      return this.raised ? { failure: { error: this.raised }, trace } : { value, trace };
    } catch (error) {
      return { failure: { error: this.raised ?? error }, trace };
    } finally {
      Object.assign(this, outer);
    }
  }

  /** Goes on as if the attempt had been made in the current trace. */
  accept<Value>({ value, failure, trace }: Outcome<Value>): Value {
    this.trace.add(trace);
    if (!failure) return value as Value;
    const { error } = failure;
    if (error instanceof Unresolved || error instanceof Unanswered) this.raise(error);
    throw error;
  }

  /** Remembers a value for as long as the answers that it used stay the same. A failure is not remembered. */
  once(compute: () => unknown): () => unknown {
    let known: Outcome | undefined;
    let isRunning = false;
    return () => {
      if (!known || known.failure || !this.holds(known.trace)) {
        if (isRunning) this.raise(new Unresolved({ kind: 'circular' }));
        isRunning = true;
        known = this.attempt(compute);
        isRunning = false;
      }
      return this.accept(known);
    };
  }

  private holds({ answers, skipsQuestion }: Trace): boolean {
    // Otherwise a site's result would depend on which others were evaluated before it.
    if (skipsQuestion && !this.forbidsEffects) return false;
    for (const [key, answer] of answers) if (this.context.get(key) !== answer) return false;
    return true;
  }
}
