// Compares the answers to a condition by the names that each registers, to tell which names depend on it.
import { conditionOf } from '../../../model/conditions.js';
import type { Condition } from '../../../model/contract.js';
import { conditionText } from '../../../model/slices.js';
import { type Needs, presenceOf } from './presence.js';
import type { Candidate } from './reconcile.js';

export interface Explored {
  candidate: Candidate;
  /** What its gates need. */
  needs: Needs;
  arms: Arm[];
  /** Set where it rests on an answer to a condition, and has read a memo. */
  isOnMemo: boolean;
}

/** One answer to a condition, with the names that were registered under it. */
export class Arm {
  /** The other answers, each with the condition that holds where this one is taken instead. */
  readonly rivals: { arm: Arm; condition: Condition }[] = [];
  readonly names = new Set<string>();
  /** Set where it may register more than `names`. */
  isOpen = false;

  /** The conditions whose other answer leaves the name out. */
  needsOf(name: string): Condition[] {
    return this.rivals.filter(({ arm }) => !arm.isOpen && !arm.names.has(name)).map(({ condition }) => condition);
  }
}

/** The arm in which the condition has the given value, where the other arm is known already. */
export function rivalOf(known: Arm, key: string, value: boolean, variables: Set<string>, isOff = false): Arm {
  const arm = new Arm();
  const source = key.slice(key.indexOf('\n') + 1);
  const conditionFor = (wanted: boolean): Condition => ({
    ...conditionOf(conditionText(source, wanted), variables, isOff && wanted === value),
    answer: { question: key, value: wanted },
  });
  known.rivals.push({ arm, condition: conditionFor(!value) });
  arm.rivals.push({ arm: known, condition: conditionFor(value) });
  return arm;
}

/** A name that one answer to a condition leaves out depends on it, in whichever arm the name was met. */
export function withPresence(found: Explored[]): Candidate[] {
  const byName = new Map<string | undefined, Condition[]>();
  for (const { candidate, arms } of found) {
    const { name } = candidate.registration;
    const needs = name === undefined ? [] : arms.flatMap(arm => arm.needsOf(name));
    if (needs.length > 0 && needs.length < (byName.get(name)?.length ?? Infinity)) byName.set(name, needs);
  }
  for (const {
    candidate: { registration },
    needs,
  } of found) {
    if (registration.kind === 'conversion' || registration.kind === 'elicitation') continue;
    Object.assign(registration, presenceOf(needs && [...needs, ...(byName.get(registration.name) ?? [])]));
    if (!needs) delete registration.isUncounted;
  }
  const withSchemas = new Set(
    found.flatMap(({ candidate: { registration } }) => (registration.schemas.length > 0 ? [registration.name] : [])),
  );
  // A memo starts empty, so the arm that takes it for filled has no schema.
  return found.flatMap(({ candidate, isOnMemo }) => {
    const { name, schemas } = candidate.registration;
    return isOnMemo && schemas.length === 0 && withSchemas.has(name) ? [] : [candidate];
  });
}
