// Compares two definitions of one tool, prompt or resource, or two versions of the instructions.
import type { ListedTool } from '../model/catalog.js';
import type { ListedPrompt } from '../model/contract.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { toPointer } from '../model/pointer.js';
import type { Difference } from './changes.js';
import { compareTexts } from './compare-fields.js';
import { type CompareOptions, compareSchemas } from './compare-schemas.js';
import { canonical } from './schema/parse.js';

/** What a client assumes where a hint is absent. */
const HINTS = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true };
/** The specification gives these a meaning only on a tool that writes. */
const WRITING_HINTS = ['destructiveHint', 'idempotentHint'];
const WORDING = ['title', 'description', 'icons'];

const objectAt = (entry: JsonObject, key: string): JsonObject => (isJsonObject(entry[key]) ? entry[key] : {});
const differ = (a: unknown, b: unknown): boolean => a !== b && canonical(a ?? null) !== canonical(b ?? null);

export function compareTools(before: ListedTool, after: ListedTool, options: CompareOptions): Difference[] {
  return [
    ...compareSchemas('input', objectAt(before, 'inputSchema'), objectAt(after, 'inputSchema'), options),
    ...compareOutputs(before.outputSchema, after.outputSchema, options),
    ...compareRoots(before, after),
    ...compareHints(objectAt(before, 'annotations'), objectAt(after, 'annotations')),
    ...compareTasks(objectAt(before, 'execution'), objectAt(after, 'execution')),
    ...otherKeys(before, after, [...WORDING, 'name', 'inputSchema', 'outputSchema', 'annotations', 'execution']),
    ...compareWording(before, after, WORDING),
  ];
}

function compareOutputs(
  before: JsonObject | undefined,
  after: JsonObject | undefined,
  options: CompareOptions,
): Difference[] {
  if (before && after) return compareSchemas('output', before, after, options);
  if (before) return [{ kind: 'output-removed', level: 'breaking', pointer: '/outputSchema' }];
  return after ? [{ kind: 'output-added', level: 'safe', pointer: '/outputSchema' }] : [];
}

/** Clients refuse a list with an input that is no object. For older clients, v2 wraps such an output in `{ result }`. */
function compareRoots(before: ListedTool, after: ListedTool): Difference[] {
  return (['input', 'output'] as const).flatMap((role): Difference[] => {
    const [old, now] = [before[`${role}Schema`], after[`${role}Schema`]];
    const isObject = now?.type === 'object';
    if (!old || !now || isObject === (old.type === 'object') || (role === 'input' && isObject)) return [];
    return [{ kind: 'root-changed', level: 'breaking', isObject, role, pointer: `/${role}Schema` }];
  });
}

function compareHints(before: JsonObject, after: JsonObject): Difference[] {
  const isReadOnly = before.readOnlyHint === true || after.readOnlyHint === true;
  const changed = Object.entries(HINTS).flatMap(([hint, assumed]): Difference[] => {
    const now = after[hint] ?? assumed;
    if (!differ(before[hint] ?? assumed, now)) return [];
    const level = isReadOnly && WRITING_HINTS.includes(hint) ? 'safe' : 'risky';
    return [{ kind: 'hint-changed', level, hint, after: now, pointer: `/annotations/${hint}` }];
  });
  return [
    ...changed,
    ...otherKeys(before, after, ['title', ...Object.keys(HINTS)], ['annotations']),
    ...compareWording(before, after, ['title'], ['annotations']),
  ];
}

function compareTasks(old: JsonObject, now: JsonObject): Difference[] {
  const [before, after] = [old.taskSupport ?? 'forbidden', now.taskSupport ?? 'forbidden'];
  const level = after === 'optional' ? 'safe' : 'breaking';
  const others = otherKeys(old, now, ['taskSupport'], ['execution']);
  if (!differ(before, after)) return others;
  return [{ kind: 'tasks-changed', level, before, after, pointer: '/execution/taskSupport' }, ...others];
}

/** Clients act on keys such as those in `_meta`, in ways that no schema tells. Each is told by its innermost name. */
function otherKeys(old: JsonObject, now: JsonObject, judged: string[], at: string[] = []): Difference[] {
  return [...new Set([...Object.keys(old), ...Object.keys(now)])].flatMap((key): Difference[] => {
    const [before, after, path] = [old[key], now[key], [...at, key]];
    if (judged.includes(key) || !differ(before, after)) return [];
    if (isJsonObject(before ?? {}) && isJsonObject(after ?? {}))
      return otherKeys(objectAt(old, key), objectAt(now, key), [], path);
    return [{ kind: 'metadata-changed', level: 'risky', key: path.join('.'), before, after, pointer: toPointer(path) }];
  });
}

function compareWording(before: JsonObject, after: JsonObject, keys: string[], at: string[] = []): Difference[] {
  return keys
    .filter(key => differ(before[key], after[key]))
    .map(key => ({ ...compareTexts(key, before[key], after[key]), pointer: toPointer([...at, key]) }));
}

/** A prompt's arguments are strings, so they are compared as the schema of an object of strings. */
export function comparePrompts(before: ListedPrompt, after: ListedPrompt, options: CompareOptions): Difference[] {
  const differences = compareSchemas('input', argumentsSchema(before), argumentsSchema(after), options);
  return [
    ...differences.map(one => ({ ...one, pointer: '/arguments' })),
    ...otherKeys(before, after, [...WORDING, 'name', 'arguments']),
    ...compareWording(before, after, WORDING),
  ];
}

export function argumentsSchema({ arguments: given = [] }: ListedPrompt): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(given.map(({ name, description }) => [name, { type: 'string', description }])),
    required: given.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Also for templates. A size and a date tell of the content, which is not compared. */
export function compareResources(before: JsonObject, after: JsonObject): Difference[] {
  const wording = [...WORDING, 'name'];
  return [
    ...otherKeys(before, after, [...wording, 'uri', 'uriTemplate', 'size', 'annotations']),
    ...otherKeys(objectAt(before, 'annotations'), objectAt(after, 'annotations'), ['lastModified'], ['annotations']),
    ...compareWording(before, after, wording),
  ];
}

export function compareInstructions(before: string, after: string): Difference[] {
  if (before === after) return [];
  return after === '' ? [{ kind: 'instructions-removed', level: 'risky' }] : [compareTexts('text', before, after)];
}
