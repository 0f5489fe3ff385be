// Reads a tools.json, or a `tools/list` result that was saved with or without its JSON-RPC envelope.
import type { ListedTool } from '../model/catalog.js';
import { UserError } from '../model/errors.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import type { Contract, ListedPrompt } from './changes.js';

/** Deeper JSON than this would overflow the stack of whatever reads it next. */
const MAX_DEPTH = 1000;

export interface SavedList extends Contract {
  /** Set where the server had more to send. */
  hasMorePages: boolean;
  /** Set where there may be tools that it does not even name. */
  isPartial: boolean;
  /** For each tool, the members of its entry that the build could not evaluate. */
  unknownKeys: Map<string, string[]>;
}

/** `label` names the file in an error. */
export function savedList(json: unknown, label: string): SavedList {
  const refuse = (cause: string): never => {
    throw new UserError(`${label}: is not a tool list: ${cause}.`);
  };
  const outer = Array.isArray(json) ? { tools: json } : isJsonObject(json) ? json : refuse('it holds no JSON object');
  if (isJsonObject(outer.error)) refuse(`it is the JSON-RPC error ${JSON.stringify(outer.error.message ?? '')}`);
  const { tools, prompts, nextCursor } = isJsonObject(outer.result) ? outer.result : outer;
  if (!Array.isArray(tools)) return refuse('it has no "tools" array. Give a tools.json, or a saved tools/list result');
  if (isDeeperThan(json, MAX_DEPTH)) refuse(`it is nested more than ${MAX_DEPTH} levels deep`);

  const entries = (key: string, list: unknown[], faultOf: (entry: JsonObject) => string | false): JsonObject[] =>
    list.map((given, index) => {
      if (!isNamed(given)) return refuse(`${key}[${index}] has no "name"`);
      // Other languages write null for a member that is not set.
      const entry = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const fault = faultOf(entry);
      return fault ? refuse(`${key}[${index}], ${JSON.stringify(given.name)}, ${fault}`) : entry;
    });
  // A tools.json says what the build did not find out.
  const unknown = isJsonObject(outer.unknown) ? outer.unknown : {};
  const members = Object.entries(isJsonObject(unknown.members) ? unknown.members : {});
  const unknownKeys = new Map(members.map(([name, keys]) => [name, stringsIn(keys)]));
  const unread = new Set([...unknownKeys].flatMap(([name, keys]) => (lacksSchema(keys) ? [name] : [])));
  const items = (entries('tools', tools, faultOfTool) as ListedTool[]).filter(({ name }) => !unread.has(name));
  return {
    tools: { items, unknown: [...stringsIn(unknown.tools), ...unread] },
    prompts: Array.isArray(prompts)
      ? { items: entries('prompts', prompts, faultOfPrompt) as unknown as ListedPrompt[], unknown: [] }
      : undefined,
    hasMorePages: !!nextCursor,
    isPartial: !!(nextCursor || unknown.total || unknown.listHandler),
    unknownKeys,
  };
}

export function lacksSchema(unknownKeys: string[] = []): boolean {
  return unknownKeys.includes('inputSchema') || unknownKeys.includes('outputSchema');
}

function stringsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.filter(item => typeof item === 'string') : [];
}

function isNamed(value: unknown): value is JsonObject {
  return isJsonObject(value) && typeof value.name === 'string';
}

function faultOfTool({ inputSchema, outputSchema = {} }: JsonObject): string | false {
  if (!isJsonObject(inputSchema)) return 'has no "inputSchema" object';
  return !isJsonObject(outputSchema) && 'has an "outputSchema" that is no object';
}

function faultOfPrompt({ arguments: given = [] }: JsonObject): string | false {
  return !(Array.isArray(given) && given.every(isNamed)) && 'has "arguments" that are no list of named objects';
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some(child => isDeeperThan(child, levels - 1));
}
