// Finds where two runs of a server differ, and tells why.
import { LIST_METHODS } from '../../compiler/2-evaluate/conversation.js';
import { KEY_MEMBERS, LISTS } from '../../model/contract.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { toPointer } from '../../model/pointer.js';
import type { Config } from '../../project/config.js';
import type { Calls, Observation, Round } from './observation.js';

export interface Difference {
  /** `configured` is the work of a setting. `varies` is what both servers do anew on each run, such as reading a clock. */
  kind: 'real' | 'configured' | 'varies';
  /** Such as `tools/list`, `tools/call`, or `start` where the compiled server failed. */
  in: string;
  /** The tool, prompt or resource. */
  name?: string;
  /** The first place that differs, in its entry or in the verdict. */
  pointer: string;
  /** Which of the servers that the entry built, from 1. */
  server: number;
  arguments?: unknown;
  plain?: unknown;
  compiled?: unknown;
  /** How many places or calls differ in this way. */
  count: number;
}

/** Each form runs twice, with another clock and luck. `off` has only the settings, and is absent where there are none. */
export interface Runs<Value> {
  plain: Value;
  plainAgain: Value;
  compiled: Value;
  compiledAgain: Value;
  off?: Value;
}

type Subject = Pick<Difference, 'in' | 'name' | 'arguments'>;
/** Whether a setting may cause a difference in this place. */
type Excuse = (path: string[], values: Runs<unknown>) => boolean;

export function hasSettings({ portable, batch, arguments: { repair, unknown } }: Config): boolean {
  return portable !== false || Object.keys(batch.tools).length > 0 || repair || unknown === 'refuse';
}

export function differencesIn(runs: Runs<Observation>, calls: Calls, config: Config): Difference[] {
  const found = new Map<string, Difference>();
  const count = Math.max(runs.plain.rounds.length, runs.compiled.rounds.length);
  for (let index = 0; index < count; index++) {
    const rounds = pick(runs, ({ rounds }) => rounds[index]);
    const seen = new Set<string>();
    for (const [subject, values, excuse] of subjectsOf(rounds, calls, config)) {
      for (const [path, here] of placesThatDiffer(values, [])) {
        const kind = kindOf(here, excuse?.(path, here));
        const key = JSON.stringify([kind, subject.in, subject.name]);
        const { plain, compiled } = isSame(here.plain, here.compiled) ? again(here) : here;
        const difference = found.get(key) ?? {
          kind,
          ...subject,
          pointer: toPointer(path),
          server: index + 1,
          plain,
          compiled,
          count: 0,
        };
        found.set(key, difference);
        // Each server repeats the faults of the one before it, and a call counts once.
        const place = JSON.stringify([key, subject.arguments ?? path]);
        if (difference.server === index + 1 && !seen.has(place)) difference.count++;
        seen.add(place);
      }
    }
  }
  return [...found.values()];
}

function* subjectsOf(
  rounds: Runs<Round | undefined>,
  calls: Calls,
  config: Config,
): Generator<[Subject, Runs<unknown>, Excuse?]> {
  yield [{ in: 'initialize' }, pick(rounds, round => round && { instructions: round.listed.instructions })];
  const lists = [
    ...LISTS.map(list => [list, pick(rounds, round => round?.listed[list] as unknown)] as const),
    ['tools', pick(rounds, round => (round?.listedAfter as JsonObject | undefined)?.tools)] as const,
  ];
  for (const [list, entries] of lists) {
    const keys = pick(entries, all =>
      (Array.isArray(all) ? (all as JsonObject[]) : []).map(entry => entry[KEY_MEMBERS[list]]),
    );
    yield [
      { in: LIST_METHODS[list] },
      pick(rounds, (round, run) => ({ failure: round?.listed.failures[list], names: keys[run]!.join(', ') })),
    ];
    for (const [position, name] of keys.plain.entries()) {
      // A name that is listed twice is compared at its place.
      const at = (own: unknown[]): number => (own[position] === name ? position : own.indexOf(name));
      const values = pick(entries, (all, run) => (all as unknown[] | undefined)?.[at(keys[run]!)]);
      const excuse: Excuse = ([member]) => list === 'tools' && changesEntry(config, String(name), member);
      if (values.compiled !== undefined) yield [{ in: LIST_METHODS[list], name: String(name) }, values, excuse];
    }
  }
  for (const [index, [name, values]] of calls.entries()) {
    for (const [position, args] of values.entries()) {
      const verdicts = pick(rounds, round => round?.verdicts?.[index]?.[position]);
      yield [{ in: 'tools/call', name, arguments: args }, verdicts, () => changesVerdict(config, name, verdicts)];
    }
  }
}

function changesEntry({ portable, batch }: Config, tool: string, member: string | undefined): boolean {
  const isCapped = Object.hasOwn(batch.tools, tool);
  if (member === 'description') return isCapped;
  return member === 'inputSchema' ? isCapped || portable !== false : member === 'outputSchema' && portable !== false;
}

function changesVerdict(
  { batch, arguments: settings }: Config,
  tool: string,
  { plain, compiled }: Runs<object | undefined>,
): boolean {
  if (!plain || !compiled) return false;
  if ('refused' in compiled) return settings.unknown === 'refuse' || Object.hasOwn(batch.tools, tool);
  return settings.repair && 'refused' in plain;
}

function kindOf(
  { plain, plainAgain, compiled, compiledAgain, off }: Runs<unknown>,
  mayBeConfigured = false,
): Difference['kind'] {
  if (mayBeConfigured && isSame(compiled, off)) return 'configured';
  // Where only one of the two varies, the build has frozen a value or made one vary.
  const compiledVaries = !isSame(compiled, compiledAgain);
  return compiledVaries && (mayBeConfigured || !isSame(plain, plainAgain)) ? 'varies' : 'real';
}

/** The innermost places at which plain and compiled differ. */
function* placesThatDiffer(values: Runs<unknown>, path: string[]): Generator<[string[], Runs<unknown>]> {
  const { plain, compiled } = values;
  if (isSame(plain, compiled) && isSame(values.plainAgain, values.compiledAgain)) return;
  let hasInner = false;
  if (areAlike(plain, compiled)) {
    for (const key of new Set([plain, compiled].flatMap(value => Object.keys(value as object)))) {
      const members = pick(values, value => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined));
      for (const place of placesThatDiffer(members, [...path, key])) {
        hasInner = true;
        yield place;
      }
    }
  }
  // Two objects may differ in the order of their keys alone.
  if (!hasInner) yield [path, values];
}

function isContainer(value: unknown): value is JsonObject {
  return isJsonObject(value) || Array.isArray(value);
}

/** Containers with nothing in common, such as an acceptance and a refusal, are best shown whole. */
function areAlike(one: unknown, other: unknown): boolean {
  return isContainer(one) && isContainer(other) && Object.keys(one).some(key => Object.hasOwn(other, key));
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function again({ plainAgain, compiledAgain }: Runs<unknown>): { plain: unknown; compiled: unknown } {
  return { plain: plainAgain, compiled: compiledAgain };
}

function pick<From, To>(runs: Runs<From>, part: (value: From, run: keyof Runs<From>) => To): Runs<To> {
  const entries = Object.entries(runs) as [keyof Runs<From>, From][];
  return Object.fromEntries(entries.map(([run, value]) => [run, part(value, run)])) as unknown as Runs<To>;
}
