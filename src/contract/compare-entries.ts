// Compares two definitions of one tool or prompt.
import type { ListedTool } from '../model/catalog.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { toPointer } from '../model/pointer.js';
import type { Difference, ListedPrompt } from './changes.js';
import { type CompareOptions, compareSchemas } from './compare-schemas.js';
import { canonical } from './schema/parse.js';

/** What a client assumes where a hint is absent. */
const HINTS = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true };
const WORDING = ['title', 'description', 'icons'];
const JUDGED = new Set([...WORDING, 'name', 'inputSchema', 'outputSchema', 'annotations', 'execution']);

const objectAt = (entry: JsonObject, key: string): JsonObject => (isJsonObject(entry[key]) ? entry[key] : {});
const differ = (a: unknown, b: unknown): boolean => a !== b && canonical(a ?? null) !== canonical(b ?? null);

export function compareTools(before: ListedTool, after: ListedTool, options: CompareOptions): Difference[] {
  return [
    ...compareSchemas('input', before.inputSchema, after.inputSchema, options),
    ...compareOutputs(before.outputSchema, after.outputSchema, options),
    ...compareHints(objectAt(before, 'annotations'), objectAt(after, 'annotations')),
    ...compareTasks(objectAt(before, 'execution'), objectAt(after, 'execution')),
    ...otherKeys(before, after, key => JUDGED.has(key), ''),
    ...compareWording(before, after),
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

function compareHints(before: JsonObject, after: JsonObject): Difference[] {
  const changed = Object.entries(HINTS).flatMap(([hint, assumed]): Difference[] => {
    const now = after[hint] ?? assumed;
    if (!differ(before[hint] ?? assumed, now)) return [];
    return [{ kind: 'hint-changed', level: 'risky', hint, after: now, pointer: `/annotations/${hint}` }];
  });
  return [...changed, ...otherKeys(before, after, key => key === 'title' || key in HINTS, '/annotations')];
}

function compareTasks(old: JsonObject, now: JsonObject): Difference[] {
  const [before, after] = [old.taskSupport ?? 'forbidden', now.taskSupport ?? 'forbidden'];
  const level = after === 'optional' ? 'safe' : 'breaking';
  const others = otherKeys(old, now, key => key === 'taskSupport', '/execution');
  if (!differ(before, after)) return others;
  return [{ kind: 'tasks-changed', level, before, after, pointer: '/execution/taskSupport' }, ...others];
}

/** Clients act on keys such as `_meta`, in ways that no schema tells. */
function otherKeys(
  before: JsonObject,
  after: JsonObject,
  isJudged: (key: string) => boolean,
  at: string,
): Difference[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter(key => !isJudged(key) && differ(before[key], after[key]))
    .map(key => ({ kind: 'metadata-changed', level: 'risky', key, pointer: at + toPointer([key]) }));
}

function compareWording(before: JsonObject, after: JsonObject): Difference[] {
  const key = WORDING.find(name => differ(before[name], after[name]));
  if (key) return [{ kind: 'reworded', level: 'safe', pointer: `/${key}` }];
  const isRetitled = differ(objectAt(before, 'annotations').title, objectAt(after, 'annotations').title);
  return isRetitled ? [{ kind: 'reworded', level: 'safe', pointer: '/annotations/title' }] : [];
}

/** A prompt's arguments are strings, so they are compared as the schema of an object of strings. */
export function comparePrompts(before: ListedPrompt, after: ListedPrompt, options: CompareOptions): Difference[] {
  const differences = compareSchemas('input', argumentsSchema(before), argumentsSchema(after), options);
  return [
    ...differences.map(one => ({ ...one, pointer: '/arguments' })),
    ...compareWording({ ...before }, { ...after }),
  ];
}

export function argumentsSchema({ arguments: given = [] }: ListedPrompt): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(given.map(({ name, description }) => [name, { type: 'string', description }])),
    required: given.filter(({ required }) => required).map(({ name }) => name),
  };
}
