// What a running server lists is the truth for its configuration. The code adds only what another one may offer.
import { isDeepStrictEqual } from 'node:util';
import type { Registration, RegistrationKind } from '../../model/catalog.js';
import { type Condition, KEY_MEMBERS, LISTS } from '../../model/contract.js';
import type { JsonObject } from '../../model/json.js';
import type { Gap } from '../../model/reasons.js';
import { CLIENT_CONDITION } from './conversation.js';
import { entryLabel, type EntryRun } from './entries.js';

const KINDS = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resourceTemplate',
} as const satisfies Record<string, RegistrationKind>;

/** What a run listed of one kind. Undefined if that list failed, or if the kind is in no list. */
export function listedBy({ listed }: EntryRun, kind: RegistrationKind): JsonObject[] | undefined {
  if (kind === 'instructions') return listed.instructions === undefined ? [] : [{ instructions: listed.instructions }];
  const list = LISTS.find(name => KINDS[name] === kind);
  return list && listed.failures[list] === undefined ? listed[list] : undefined;
}

/** What clients ask for it by. Failing that, a resource has its name. */
function keyOf(kind: RegistrationKind, entry: JsonObject): unknown {
  const list = LISTS.find(name => KINDS[name] === kind);
  return list ? (entry[KEY_MEMBERS[list]] ?? entry.name) : kind;
}

export function isSameItem({ kind, name, offered }: Registration, entry: JsonObject): boolean {
  return offered ? keyOf(kind, offered) === keyOf(kind, entry) : kind === 'instructions' || name === entry.name;
}

/**
 * For what `run` registered or listed, and `twin` is in the code. Other runs of the same program show what depends on
 * their settings.
 */
export function withObservedPresence(
  found: Registration,
  twin: Registration | undefined,
  run: EntryRun,
  runs: EntryRun[],
): Registration {
  const lacks = (one: EntryRun): boolean =>
    listedBy(one, found.kind)?.some(entry => isSameItem(found, entry)) === false;
  if (lacks(run)) {
    const isOfferedElsewhere = twin?.presence === 'conditional' && runs.every(lacks);
    return isOfferedElsewhere
      ? { ...found, presence: 'conditional', conditions: twin.conditions }
      : { ...found, presence: 'absent' };
  }
  const other = runs.find(one => entryLabel(one.entry) === entryLabel(run.entry) && lacks(one));
  const conditions = [
    ...(other ? [differenceOf(run, other)] : []),
    ...(run.listedPlainly && lacks({ ...run, listed: run.listedPlainly }) ? [CLIENT_CONDITION] : []),
  ];
  return conditions.length > 0
    ? { ...found, presence: 'conditional', conditions }
    : { ...found, presence: undefined, conditions: undefined };
}

/** It names variables and flags, but no value. */
function differenceOf({ entry }: EntryRun, { entry: other }: EntryRun): Condition {
  const settings = Object.keys({ ...entry.env, ...other.env }).filter(name => entry.env[name] !== other.env[name]);
  if (settings.length > 0) return { text: `depends on ${settings.join(', ')}`, settings };
  return { text: `depends on the arguments of ${entryLabel(entry)}` };
}

/**
 * For what only the code shows. `mayBeUnrun` says that the runs would have shown it had they reached it, and so that
 * it belongs to another configuration or another server.
 */
export function withUnobservedPresence(found: Registration, runs: EntryRun[], mayBeUnrun: boolean): Registration[] {
  const lists = runs.map(run => listedBy(run, found.kind));
  if (found.presence === 'absent' || found.isUpdate || lists.every(list => !list)) return [found];
  const same = lists.flatMap(list => list?.filter(entry => isSameItem(found, entry)) ?? []);
  const isNamed = found.name !== undefined || found.offered !== undefined;
  if (same.length === 0 && (isNamed || mayBeUnrun)) {
    const unlisted = { text: `not listed by ${[...new Set(runs.map(({ entry }) => entryLabel(entry)))].join(' or ')}` };
    return [{ ...found, presence: 'conditional', conditions: found.conditions ?? [unlisted] }];
  }
  // Its schemas may still be worth compiling.
  if (found.unreached) return [];
  const definition = found.listing ?? found.offered;
  const isOtherForm =
    found.isAlternative && !found.unknownKeys?.length && !same.some(entry => isDeepStrictEqual(entry, definition));
  if (!isNamed || !isOtherForm) return [{ ...found, presence: 'absent', isUncounted: undefined }];
  return [{ ...found, presence: 'conditional', conditions: [{ text: 'the form of another configuration' }] }];
}

/** A list that fails on a schema which cannot be converted has a finding, and is known from what was recorded. */
export function gapsOfRuns(runs: EntryRun[]): Gap[] {
  return runs.flatMap(({ entry, listed, recorded }) =>
    LISTS.flatMap(list => {
      const message = listed.failures[list];
      const isExplained = recorded.some(
        ({ kind, schemas }) => kind === KINDS[list] && schemas.some(({ failure }) => failure),
      );
      return message === undefined || isExplained
        ? []
        : [{ code: 'list-failed', list, message, at: entryLabel(entry) } as const];
    }),
  );
}
