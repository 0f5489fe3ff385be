// Reads a saved list: a `tools/list` result with or without its JSON-RPC envelope, a tools.json, or what `list` prints.
import {
  type Condition,
  type Contract,
  type ContractItem,
  formsOfEach,
  KEY_MEMBERS,
  LISTS,
  type ListName,
} from '../model/contract.js';
import { UserError } from '../model/errors.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import type { Gap } from '../model/reasons.js';
import { FORMAT } from './wire-form.js';

/** Deeper JSON than this would overflow the stack of whatever reads it next. */
const MAX_DEPTH = 1000;

export type JsonPath = (string | number)[];

export interface SavedContract {
  contract: Contract;
  /** Where each item's definition is in the JSON. */
  paths: Map<ContractItem<unknown>, JsonPath>;
}

type Refuse = (cause: string) => never;
type Found = [item: ContractItem<JsonObject>, path?: JsonPath];

/** `label` names the file in errors and gaps. */
export function savedContract(json: unknown, label: string): SavedContract {
  const refuse = refusal(label);
  if (isDeeperThan(json, MAX_DEPTH)) refuse(`it is nested more than ${MAX_DEPTH} levels deep`);
  const outer = Array.isArray(json) ? { tools: json } : isJsonObject(json) ? json : refuse('it holds no JSON object');
  if (isJsonObject(outer.error)) refuse(`it is the JSON-RPC error ${JSON.stringify(outer.error.message ?? '')}`);
  const [lists, base] = isJsonObject(outer.result) ? [outer.result, ['result']] : [outer, []];
  if (!LISTS.some(list => Array.isArray(lists[list])) || !Array.isArray(lists.tools ?? []))
    refuse('it has no "tools" array. Give a tools.json, or a saved tools/list result');

  const isReport = isJsonObject(lists.totals);
  const contract: Contract = { source: 'file', tools: [], gaps: gapsOf(lists, label) };
  const paths: SavedContract['paths'] = new Map();
  for (const list of LISTS.filter(name => Array.isArray(lists[name]))) {
    const found = isReport ? reportedItems(lists, list, refuse) : listedItems(lists, list, refuse);
    const items = found.map(([item]) => item);
    if (isReport || lists.format === FORMAT) markOtherForms(items);
    Object.assign(contract, { [list]: items });
    for (const [item, path] of found)
      if (path) paths.set(item, [...base, ...(Array.isArray(json) ? [] : [list]), ...path]);
  }
  contract.instructions = instructionsIn(lists, isReport);
  for (const item of contract.instructions ?? []) paths.set(item, [...base, 'instructions']);
  return { contract, paths };
}

/** `check` reports such entries. A comparison can make nothing of them. */
export function refuseMalformed({ tools, prompts = [] }: Contract, label: string): void {
  const refuseIn = (list: ListName, items: ContractItem<JsonObject>[], faultOf: typeof faultOfTool): void =>
    items.forEach(({ key, definition, unknownKeys }, index) => {
      const fault = definition && !unknownKeys?.includes('inputSchema') && faultOf(definition);
      if (fault) refusal(label)(`${list}[${index}], ${JSON.stringify(key)}, ${fault}`);
    });
  refuseIn('tools', tools, faultOfTool);
  refuseIn('prompts', prompts, faultOfPrompt);
}

/** In a file of ours, a name that comes again is another configuration's form, and no duplicate. */
function markOtherForms(items: ContractItem<unknown>[]): void {
  for (const forms of formsOfEach(items))
    for (const form of forms.filter(({ presence }) => presence === 'always').slice(1)) form.presence = 'conditional';
}

function refusal(label: string): Refuse {
  return cause => {
    throw new UserError(`${label}: is not a tool list: ${cause}.`);
  };
}

/** Entries as on the wire. Beside them, our own files say what was `unknown` and what is `conditional`. */
function listedItems(lists: JsonObject, list: ListName, refuse: Refuse): Found[] {
  const unknown = objectIn(lists.unknown);
  const members = objectIn(list === 'tools' ? unknown.members : objectIn(unknown.membersOf)[list]);
  const conditional = objectIn(objectIn(lists.conditional)[list]);
  const itemFor = (key: string, definition?: JsonObject): ContractItem<JsonObject> => ({
    key,
    definition,
    unknownKeys: Object.hasOwn(members, key) ? stringsIn(members[key]) : undefined,
    ...(Object.hasOwn(conditional, key) ? conditionalOn(conditional[key]) : { presence: 'always' }),
  });
  const listed = (lists[list] as unknown[]).map((given, index): Found => {
    const entry = entryOf(given, list) ?? refuse(`${list}[${index}] has no "${KEY_MEMBERS[list]}"`);
    return [itemFor(entry[KEY_MEMBERS[list]] as string, entry), [index]];
  });
  const rest: Found[] = stringsIn(unknown.restOf).includes(list) ? [[{ presence: 'always' }]] : [];
  return [...listed, ...stringsIn(unknown[list]).map((key): Found => [itemFor(key)]), ...rest];
}

/** The rows of `list --format json`. */
function reportedItems(lists: JsonObject, list: ListName, refuse: Refuse): Found[] {
  const member = list === 'tools' ? 'tool' : 'definition';
  return (lists[list] as unknown[]).map((row, index) => {
    if (!isJsonObject(row) || !(member in row)) return refuse(`${list}[${index}] has no "${member}"`);
    const item: ContractItem<JsonObject> = {
      key: typeof row.name === 'string' ? row.name : undefined,
      definition: entryOf(row[member], list),
      unknownKeys: Array.isArray(row.unknownKeys) ? stringsIn(row.unknownKeys) : undefined,
      ...(row.presence === 'conditional' ? conditionalOn(row.conditions) : { presence: 'always' }),
    };
    return [item, [index, member]];
  });
}

/** Undefined where the file does not say. Only a file that holds every list would have held instructions too. */
function instructionsIn(lists: JsonObject, isReport: boolean): Contract['instructions'] {
  const item = (text: unknown, presence?: unknown): ContractItem<string> => ({
    key: 'instructions',
    definition: typeof text === 'string' ? text : undefined,
    presence: presence === 'conditional' ? presence : 'always',
  });
  const { instructions } = lists;
  if (isReport && Array.isArray(instructions))
    return instructions.map(objectIn).map(({ definition, presence }) => item(definition, presence));
  if (typeof instructions === 'string')
    return [item(instructions, objectIn(lists.conditional).instructions ? 'conditional' : 'always')];
  if (objectIn(lists.unknown).instructions) return [item(undefined)];
  return LISTS.every(list => Array.isArray(lists[list])) ? [] : undefined;
}

function gapsOf({ nextCursor, unknown, totals, tools }: JsonObject, at: string): Gap[] {
  const { total, listHandler } = objectIn(unknown);
  const { isComplete, isTotalKnown } = objectIn(totals);
  // An older report says only that something is unknown. Where no row shows what, it is the number of tools.
  const isUnexplained = (): boolean =>
    isComplete === false && [tools].flat().every(row => objectIn(row).tool && !objectIn(row).unknownKeys);
  const isPartial = total || (isTotalKnown === undefined ? isUnexplained() : !isTotalKnown);
  return [
    ...(nextCursor ? [{ code: 'more-pages', at } as const] : []),
    ...(isPartial ? [{ code: 'saved-in-part', at } as const] : []),
    ...(listHandler ? [{ code: 'saved-before-handler', at } as const] : []),
  ];
}

function conditionalOn(given: unknown): Pick<ContractItem<unknown>, 'presence' | 'conditions'> {
  const written = (Array.isArray(given) ? given : []).map(objectIn).filter(({ text }) => typeof text === 'string');
  const conditions = written.map(({ text, settings, isOffByDefault }): Condition => ({
    text: text as string,
    settings: Array.isArray(settings) ? stringsIn(settings) : undefined,
    isOffByDefault: isOffByDefault === true || undefined,
  }));
  return { presence: 'conditional', conditions };
}

function entryOf(given: unknown, list: ListName): JsonObject | undefined {
  if (!isJsonObject(given) || typeof given[KEY_MEMBERS[list]] !== 'string') return undefined;
  // Other languages write null for a member that is not set.
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}

function objectIn(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

function stringsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.filter(item => typeof item === 'string') : [];
}

function faultOfTool({ inputSchema, outputSchema }: JsonObject): string | false {
  if (!isJsonObject(inputSchema)) return 'has no "inputSchema" object';
  return !isJsonObject(outputSchema ?? {}) && 'has an "outputSchema" that is no object';
}

function faultOfPrompt({ arguments: given }: JsonObject): string | false {
  const list = given ?? [];
  const isNamed = (value: unknown): boolean => typeof objectIn(value).name === 'string';
  return !(Array.isArray(list) && list.every(isNamed)) && 'has "arguments" that are no list of named objects';
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some(child => isDeeperThan(child, levels - 1));
}
