// Lists the rounds of a loop, and finds out whether the value of a setting picks them, as in `SETS[process.env.MODE]`.
import { VARIES } from '../../../model/inspection.js';
import type { CallEdge } from '../../../model/slices.js';
import type { Environment } from './environment.js';
import {
  type Answer,
  argumentOf,
  type Binding,
  type Context,
  type Machine,
  type Outcome,
  type Trace,
  Unresolved,
} from './machine.js';

export type Rounds = Outcome<unknown[][]>;

export function listRounds(machine: Machine, environment: Environment, edge: CallEdge, context: Context): Rounds {
  machine.enter(context);
  return machine.attempt(() => environment.roundsOf(edge));
}

export function roundOf(args: unknown[]): Binding {
  return { argument: (_, index) => argumentOf(args, index) };
}

/** The context in which each setting that had no value has a made-up one. */
export function withSettings(context: Context, { unset }: Trace): Context {
  return new Map([...context, ...Array.from(unset, (key): [string, Answer] => [key, true])]);
}

/** Compares the rounds without a setting with those for a made-up value, which no table has as a key. */
export function isPickedBySetting(unset: Rounds, madeUp: Rounds): boolean {
  if (!madeUp.value) return !unset.failure && isForLackOfList(madeUp.failure!.error);
  const isMadeUp = ([item]: unknown[]): boolean =>
    item === undefined || (typeof item === 'string' && item.includes(VARIES));
  return madeUp.value.some(isMadeUp) || (!!unset.value && unset.value.length !== madeUp.value.length);
}

/** An error with a code is Node's verdict on the value itself, such as that it is no URL. */
function isForLackOfList(error: unknown): boolean {
  return error instanceof Unresolved
    ? error.reason.kind === 'unsupported'
    : error instanceof TypeError && !('code' in error);
}
