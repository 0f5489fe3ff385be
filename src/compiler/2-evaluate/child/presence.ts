// Decides whether clients get a registration: always, under some conditions, or never.
import type { Registration } from '../../../model/catalog.js';
import { conditionOf, eitherOf, identityOf, isOffByDefault, settingsOf } from '../../../model/conditions.js';
import type { Condition } from '../../../model/contract.js';
import { ALWAYS, type CallEdge, type Test } from '../../../model/slices.js';
import type { Environment } from './environment.js';
import { type Binding, callOf, type Context, type Machine, Unanswered } from './machine.js';
import { roundOf } from './rounds.js';

/** What must hold, which is nothing for code that always runs. Undefined for code that never does. */
export type Needs = Condition[] | undefined;

/** How many functions outwards the values of a test are looked for, and among how many calls or rounds of each. */
const CALLERS = { depth: 4, count: 8, rounds: 50 };

/** The alternatives that a condition stands for. */
const optionsOf = new WeakMap<Condition, Condition[][]>();

export function presenceOf(needs: Needs): Pick<Registration, 'presence' | 'conditions'> {
  if (!needs) return { presence: 'absent' };
  const conditions = [...new Map(needs.map(condition => [identityOf(condition), condition])).values()];
  return conditions.length > 0 ? { presence: 'conditional', conditions } : {};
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
    const held = new Set(needs.map(identityOf));
    return needs.filter(need => !optionsOf.get(need)?.some(option => option.every(one => held.has(identityOf(one)))));
  }

  private decide(id: number): Needs {
    if (!this.known.has(id)) {
      const gate = this.machine.job.gates[id]!;
      this.known.set(id, 'all' in gate ? this.all(gate.all) : 'any' in gate ? this.any(gate.any) : this.answer(gate));
    }
    return this.known.get(id);
  }

  private any(gates: number[]): Needs {
    const options: Condition[][] = [];
    for (const gate of gates) {
      const needs = this.decide(gate);
      if (needs?.length === 0) return needs;
      if (needs) options.push(needs);
    }
    if (options.length === 0) return undefined;
    const needs = eitherOf(options);
    if (needs !== options[0] && needs[0]) optionsOf.set(needs[0], options);
    return needs;
  }

  private answer(gate: Test): Needs {
    const { question, wanted } = gate;
    return this.test(gate)?.map(need => (question ? { ...need, answer: { question, value: !!wanted } } : need));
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

  /** Callers that disagree build different servers, so the test stays a condition. So do rounds that disagree. */
  private amongCallers(owner: number, gate: Test): Needs {
    const { edges, isOpen } = this.machine.job.owners[owner]!;
    if (isOpen || edges.length > CALLERS.count || this.depth >= CALLERS.depth) return [{ text: gate.text }];
    const bindings = edges.map((edge, position) =>
      edge.collection === undefined ? [callOf(edge, position)] : this.roundsOf(edge),
    );
    if (bindings.includes(undefined)) return [{ text: gate.text }];
    const results = edges.flatMap((edge, position) =>
      bindings[position]!.flatMap(binding => {
        const run = new GateRun(
          this.machine,
          this.environment,
          new Map(this.context).set(owner, binding),
          this.depth + 1,
        );
        return run.decide(edge.gate ?? ALWAYS) ? [run.test(gate)] : [];
      }),
    );
    const isAgreed = results.length > 0 && results.every(needs => !needs?.length && !needs === !results[0]);
    return isAgreed
      ? results[0]
      : [conditionOf(gate.text, settingsOf(results), results.length > 0 && results.every(isOffByDefault))];
  }

  /** Undefined unless they are few, and the same whatever the settings. */
  private roundsOf(edge: CallEdge): Binding[] | undefined {
    this.machine.enter(this.context);
    const { value: rounds, trace } = this.machine.attempt(() => this.environment.roundsOf(edge), true);
    if (!rounds || rounds.length > CALLERS.rounds || trace.dependsOnSettings || trace.isUnsure) return undefined;
    return rounds.map(roundOf);
  }
}
