// Conditions in a slice. One that reads a setting keeps its value and is noted, so that its other arm is tried later.
// One that cannot be evaluated is asked, and the evaluation starts again for each answer.
import { MARK } from '../../../model/slices.js';
import { Forbidden, type Machine, type Outcome, SURE_ONLY, Unanswered, Unresolved } from './machine.js';

type Read = () => unknown;

/** How many calls outwards a condition is followed. Each multiplies the work, and both arms can be taken anyway. */
const DEPTH = { test: 4, filter: 2 };

export class Decisions {
  protected readonly machine: Machine;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  test(key: string, read: Read): unknown {
    const { machine } = this;
    const outcome = machine.attempt(read);
    const { value, failure, trace } = outcome;
    if (failure ? !isUnknown(outcome) : !trace.dependsOnSettings) return machine.accept(outcome);
    machine.trace.addAnswers(trace);
    const answer = machine.ask(key);
    if (typeof answer === 'boolean') return !failure && !!value === answer ? value : answer || undefined;
    if (failure) return machine.raise(new Unanswered({ kind: 'condition', key }));
    if (answer === undefined)
      machine.trace.open.set(key, { other: !value, setting: trace.anySetting, variables: trace.variables });
    return value;
  }

  and(key: string, left: Read, right: Read): unknown {
    return this.test(key, left) && right();
  }

  /** `??`, `||` and a default (`=`). Where the left side has no value at build time, the right one is taken. */
  or(operator: '??' | '||' | '=', left: Read, right: Read, expression: string, cell?: number): unknown {
    const { machine } = this;
    const outcome = machine.attempt(left);
    const isAbsent = cell !== undefined && machine.ask(`c${cell}`) === 'absent';
    const error = outcome.failure?.error;
    if (!isAbsent && (!(error instanceof Unresolved) || error instanceof Forbidden)) {
      const value = machine.accept(outcome);
      return operator === '??'
        ? (value ?? right())
        : (operator === '=' ? value !== undefined : value)
          ? value
          : right();
    }
    const cause = error instanceof Unresolved ? error.reason : machine.absentCells.get(cell);
    if (!isAbsent && cell !== undefined && !machine.forbidsEffects) {
      machine.absentCells.set(cell, cause);
      machine.raise(new Unanswered({ kind: 'absence', key: `c${cell}` }));
    }
    // A parameter that nobody is seen to give may really be missing.
    if (cause?.kind !== 'parameter') machine.trace.lost ??= cause;
    machine.trace.addAnswers(outcome.trace);
    machine.trace.setting ??= { code: 'assumes-default', expression };
    return right();
  }

  orMissing(read: Read): unknown {
    const outcome = this.machine.attempt(read);
    const error = outcome.failure?.error;
    if (!(error instanceof Unresolved) || error instanceof Forbidden) return this.machine.accept(outcome);
    this.machine.trace.addAnswers(outcome.trace);
    return undefined;
  }

  /** For a condition that only leaves something out. Where it cannot be decided, nothing is left out. */
  may(key: string, wanted: boolean, read: Read, kind: 'filter' | 'round' | 'check'): boolean {
    const { machine } = this;
    const outcome = machine.attempt(read, true);
    const { value, failure, trace } = outcome;
    if (asksForCaller(failure?.error) && trace.depth < DEPTH.filter) machine.accept(outcome);
    machine.trace.addAnswers(trace);
    if (kind !== 'check' && (failure || trace.isUnsure || trace.dependsOnSettings)) {
      machine.trace.doubt ??= { key, wanted, variables: trace.variables };
      if (machine.ask(SURE_ONLY)) return false;
    }
    if (failure || (trace.isUnsure && !trace.dependsOnSettings)) return true;
    const answer = trace.dependsOnSettings ? machine.ask(key) : 'as-built';
    if (answer === undefined) {
      const earlier = machine.trace.open.get(key);
      const leavesOut = !!value === wanted && earlier?.leavesOut !== false;
      // One answer stands for every item of a filter or a loop. A server may well keep them all, but hardly drops them all.
      machine.trace.open.set(key, {
        other: kind === 'filter' || earlier ? wanted : !value,
        setting: trace.anySetting,
        variables: trace.variables,
        leavesOut,
      });
    }
    return (typeof answer === 'boolean' ? answer : !!value) === wanted;
  }

  /** For code that may or may not run. It is taken to, unless only what is sure is wanted. */
  perhaps(key: string): boolean {
    this.machine.trace.doubt ??= { key, wanted: true, variables: new Set() };
    return !this.machine.ask(SURE_ONLY);
  }

  /** The callback of a `filter`. */
  keeping(key: string, callback: unknown): unknown {
    if (typeof callback !== 'function') return callback;
    return (...args: unknown[]) => this.may(key, true, () => callback(...args), 'filter');
  }

  /** Whether a call may run the function that has this mark. Only the copy of another registering function rules that out. */
  mayRun(callee: Read, mark: string): boolean {
    const { value, trace } = this.machine.attempt(callee, true);
    const code = typeof value === 'function' && !trace.dependsOnSettings && !trace.isUnsure ? String(value) : '';
    return code.includes(mark) || !code.includes(MARK);
  }

  /** For a condition around a call. Only a caller's own values rule the call out, and never a setting. */
  might(wanted: boolean, read: Read): boolean {
    const { value, failure, trace } = this.machine.attempt(read, true);
    return !!failure || trace.dependsOnSettings || trace.isUnsure || !trace.dependsOnCaller || !!value === wanted;
  }
}

/** Code often throws for want of a setting, which says nothing about the condition. */
function isUnknown({ failure, trace }: Outcome): boolean {
  const error = failure?.error;
  if (asksForCaller(error)) return trace.depth >= DEPTH.test;
  if (error instanceof Unanswered || error instanceof Forbidden) return false;
  return error instanceof Unresolved || trace.dependsOnSettings || trace.isUnsure;
}

function asksForCaller(error: unknown): boolean {
  return error instanceof Unanswered && error.question.kind === 'owner';
}
