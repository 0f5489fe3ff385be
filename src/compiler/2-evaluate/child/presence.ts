// Decides whether clients get a registration: always, under some conditions, or never.
import type { Registration } from '../../../model/catalog.js';
import type { Condition } from '../../../model/contract.js';
import { ALWAYS, type Test } from '../../../model/slices.js';
import type { Environment } from './environment.js';
import { callOf, type Context, type Machine, Unanswered } from './machine.js';

/** What must hold, which is nothing for code that always runs. Undefined for code that never does. */
export type Needs = Condition[] | undefined;

/** How many functions outwards the values of a test are looked for, and among how many calls of each. */
const CALLERS = { depth: 4, count: 8 };

/** The alternatives that a condition stands for. */
const optionsOf = new WeakMap<Condition, Condition[][]>();

export function presenceOf(needs: Needs): Pick<Registration, 'presence' | 'conditions'> {
  if (!needs) return { presence: 'absent' };
  const conditions = [...new Map(needs.map(condition => [condition.text, condition])).values()];
  return conditions.length > 0 ? { presence: 'conditional', conditions } : {};
}

export function conditionOf(text: string, variables: Iterable<string>, isOff = false): Condition {
  const settings = [...new Set(variables)].sort();
  return { text, ...(settings.length > 0 && { settings }), ...(isOff && { isOffByDefault: true }) };
}

/** Decides gates for one choice of callers and rounds. */
export class GateRun {
  private readonly machine: Machine;
  private readonly environment: Environment;
  private readonly context: Context;
  private readonly depth: number;
  private readonly known = new Map<number, Needs>();

  constructor(machine: Machine, environment: Environment, context: Context, depth = 0) {
    this.machine = machine;
    this.environment = environment;
    // A condition that has been given an answer would no longer show that it reads a setting.
    this.context = new Map([...context].filter(([key]) => typeof key === 'number'));
    this.depth = depth;
  }

  all(gates: number[]): Needs {
    const needs: Condition[] = [];
    for (const gate of gates) {
      const more = this.decide(gate);
      if (!more) return undefined;
      needs.push(...(presenceOf(more).conditions ?? []));
    }
    // The call that was taken says more than the choice among all calls does.
    const texts = new Set(needs.map(({ text }) => text));
    return needs.filter(need => !optionsOf.get(need)?.some(option => option.every(({ text }) => texts.has(text))));
  }

  private decide(id: number): Needs {
    if (!this.known.has(id)) {
      const gate = this.machine.job.gates[id]!;
      this.known.set(id, 'all' in gate ? this.all(gate.all) : 'any' in gate ? this.any(gate.any) : this.test(gate));
    }
    return this.known.get(id);
  }

  private any(gates: number[]): Needs {
    const options = new Map<string, Condition[]>();
    for (const gate of gates) {
      const needs = this.decide(gate);
      if (needs?.length === 0) return needs;
      if (needs) options.set(needs.map(({ text }) => text).join(' && '), needs);
    }
    if (options.size <= 1) return [...options.values()][0];
    if ([...options.keys()].some(text => options.has(`!${text}`) || options.has(`!(${text})`))) return [];
    const texts = [...options.keys()];
    const text = [...texts.slice(0, 3), ...(texts.length > 3 ? ['…'] : [])].join(' || ');
    const all = [...options.values()];
    const condition = conditionOf(text, settingsOf(all), all.every(isOffByDefault));
    optionsOf.set(condition, all);
    return [condition];
  }

  private test(gate: Test): Needs {
    const { machine } = this;
    const { text, test, wanted, isFixed } = gate;
    if (test === undefined) return [{ text }];
    machine.enter(this.context);
    const { value, failure, trace } = machine.attempt(() => this.environment.run(test), true);
    const question = failure?.error instanceof Unanswered ? failure.error.question : undefined;
    if (question?.kind === 'owner') return this.amongCallers(question.key, gate);
    const isSure = !failure && !trace.dependsOnSettings && !trace.isUnsure;
    if (isSure && !!value === wanted) return [];
    // A value that is false here may yet be changed by code that the slice leaves out.
    return isSure && isFixed
      ? undefined
      : [conditionOf(text, trace.variables, !failure && !trace.isUnsure && !!value !== wanted)];
  }

  /** Callers that disagree build different servers, so the test stays a condition. */
  private amongCallers(owner: number, gate: Test): Needs {
    const { edges, isOpen } = this.machine.job.owners[owner]!;
    const isListed = !isOpen && edges.length <= CALLERS.count && edges.every(edge => edge.collection === undefined);
    if (!isListed || this.depth >= CALLERS.depth) return [{ text: gate.text }];
    const results = edges.flatMap((edge, position) => {
      const context = new Map(this.context).set(owner, callOf(edge, position));
      const run = new GateRun(this.machine, this.environment, context, this.depth + 1);
      return run.decide(edge.gate ?? ALWAYS) ? [run.test(gate)] : [];
    });
    const isAgreed = results.length > 0 && results.every(needs => !needs?.length && !needs === !results[0]);
    return isAgreed
      ? results[0]
      : [conditionOf(gate.text, settingsOf(results), results.length > 0 && results.every(isOffByDefault))];
  }
}

function isOffByDefault(needs: Needs): boolean {
  return !needs || needs.some(condition => condition.isOffByDefault);
}

function settingsOf(options: Needs[]): string[] {
  return options.flatMap(needs => needs ?? []).flatMap(({ settings }) => settings ?? []);
}
