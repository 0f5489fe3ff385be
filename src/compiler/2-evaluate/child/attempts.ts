// One evaluation of a site: the answers that it starts with, and the attempts that follow from what it meets.
import { LIMITS } from '../../../model/limits.js';
import type { Location } from '../../../model/location.js';
import { type Arm, rivalOf } from './arms.js';
import { type Answer, type Context, type OpenCondition, type Question, SURE_ONLY, type Trace } from './machine.js';

export interface Attempt {
  context: Context;
  location: Location;
  /** Those of the calls that lead here. */
  guards: number[];
  gates: number[];
  arms: Arm[];
  /** Set where it only shows which names are sure to be registered. */
  isWitness?: boolean;
  /** How many conditions were answered for it. */
  decisions: number;
  /** How many of the functions on its way out have several callers. */
  forks?: number;
  /** Set where a condition on a setting was given its other value. */
  isNegated?: boolean;
  /** Called if that value turns out to need the setting itself. */
  giveUp?: () => void;
  isByShape?: boolean;
  /** Set where it is the name that needs a caller. */
  isUnnamed?: boolean;
  isUncounted?: boolean;
  isThroughSite?: boolean;
}

export function answered(attempt: Attempt, key: Question['key'], answer: Answer): Attempt {
  return { ...attempt, context: new Map(attempt.context).set(key, answer) };
}

/** The same loop once more, without the rounds that the server may leave out. */
export function witnessOf(
  attempt: Attempt,
  asBuilt: Arm,
  { key, wanted, variables }: NonNullable<Trace['doubt']>,
): Attempt {
  return { ...answered(attempt, SURE_ONLY, true), arms: [rivalOf(asBuilt, key, !wanted, variables)], isWitness: true };
}

/** Each combination of the conditions on settings comes once. Where there are many, each is changed alone. */
export function negations(attempt: Attempt, open: [string, OpenCondition][], asBuilt: Arm): Attempt[] {
  const isFew = attempt.decisions + open.length <= LIMITS.openConditions;
  if (attempt.isNegated && attempt.decisions > LIMITS.openConditions) return [];
  return open.map(([key, { other, variables }], index) => {
    const kept = (isFew ? open.slice(0, index) : open).map(([earlier]): [string, Answer] => [earlier, 'as-built']);
    const context = new Map([...attempt.context, ...kept, [key, other]]);
    const arms = [...attempt.arms, rivalOf(asBuilt, key, other, variables, true)];
    return { ...attempt, context, arms, decisions: attempt.decisions + 1, isNegated: true };
  });
}
