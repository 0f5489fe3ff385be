// What became of each call that worked on the base, and at which place in it.
import { isJsonObject } from '../../model/json.js';
import type { Effect, Step } from '../changes.js';
import { canonical } from '../schema/parse.js';
import type { Outcome } from './calls.js';
import { type Fields, keyOf } from './fields.js';

type Keys = (string | number)[];

export interface Observation {
  outcome: Outcome;
  path: Step[];
  effect: Effect;
  /** Set where an earlier call showed the same, so that it is not due to what this one varies. */
  isRepeat: boolean;
}

interface Mismatch {
  keys: Keys;
  before: unknown;
  after: unknown;
  sent: unknown;
}

export function observe(outcomes: Outcome[], fields: Fields): Observation[] {
  const [old, now] = [fields.base, fields.head].map(side => new Set(side.map(({ path }) => keyOf(path))));
  const seen = new Set<string>();

  function effectsOf({ base, head, value: call, isStray }: Outcome): [Keys, Effect][] {
    if (base.is !== 'accepted' || head.is === 'unknown') return [];
    if (head.is === 'refused') return head.issues.map(({ path, message }) => [path, { is: 'fails', message }]);
    return mismatches(base.received, head.received, call, []).flatMap(({ keys, before, after, sent }) => {
      // The default of a field that came or went is nothing that a caller gave.
      const isDefault = sent === undefined && old!.has(keyOf(keys)) !== now!.has(keyOf(keys));
      // To get a stray field that used to be stripped harms nobody.
      if (isDefault || (isStray && before === undefined && sent !== undefined)) return [];
      const isDropped = after === undefined && sent !== undefined;
      return [[keys, isDropped ? { is: 'dropped', call } : { is: 'altered', call, before, after }]];
    });
  }

  /** A call's own path has the steps as the schema names them, and is more exact than an issue of a union. */
  function placeOf(keys: Keys, { path }: Outcome): Step[] {
    const isOnPath = (key: string | number, index: number): boolean =>
      typeof path[index] === 'object'
        ? typeof key === 'number' || !old!.has(keyOf([...path.slice(0, index), key]))
        : path[index] === key;
    if (keys.every(isOnPath)) return path;
    return keys.map((key, index) =>
      keys.slice(0, index + 1).every(isOnPath) ? path[index]! : typeof key === 'number' ? { any: 'item' } : key,
    );
  }

  return outcomes.flatMap(outcome =>
    effectsOf(outcome).map(([keys, effect]) => {
      const isRepeat = seen.size === seen.add(canonical([keys, { ...effect, call: undefined }])).size;
      return { outcome, path: placeOf(keys, outcome), effect, isRepeat };
    }),
  );
}

function mismatches(before: unknown, after: unknown, sent: unknown, keys: Keys): Mismatch[] {
  if (canonical(before) === canonical(after)) return [];
  const areAll = (holds: (value: unknown) => boolean): boolean => [sent, before, after].every(holds);
  const isAlike = areAll(isJsonObject) || areAll(value => Array.isArray(value) && value.length === (sent as []).length);
  if (!isAlike) return [{ keys, before, after, sent }];
  const [old, now, given] = [before, after, sent].map(value => new Map(Object.entries(value as object)));
  return [...new Set([...old!.keys(), ...now!.keys()])].flatMap(key =>
    mismatches(old!.get(key), now!.get(key), given!.get(key), [...keys, Array.isArray(sent) ? Number(key) : key]),
  );
}
