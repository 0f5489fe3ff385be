// A schema as a graph. While it is rewritten, each `$ref` holds its target itself, so that nodes can move freely.
import { isJsonObject, type JsonObject, resolveRef } from '../json.js';

export const HEADER_KEY = 'x-mcp-header';
export const DEFINITIONS = ['$defs', 'definitions'];

const HOLDS_SCHEMAS =
  /^((prefix|additional|unevaluated)Items|items|contains|additionalProperties|propertyNames|(all|any|one)Of|not|if|then|else)$/;
const NAMES_SCHEMAS = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;
/** What these mean depends on where they stand, or on what other nodes have looked at. */
const CONTEXTUAL = /^(\$anchor|\$dynamic|\$recursive|unevaluated)/;
const ANNOTATION = /^(title|description|default|examples|deprecated|readOnly|writeOnly|\$comment|x-.*)$/;
/** Keywords that read their neighbours, so that moving one next to another changes both. */
const ENTANGLED = /^(.*[pP]roperties|.*[iI]tems|.*[cC]ontains|if|then|else)$/;

const escape = (key: string): string => key.replace(/~/g, '~0').replace(/\//g, '~1').replace(/%/g, '%25');

/** Each schema directly inside a node, with the pointer from the node to it. */
function entriesOf(node: JsonObject): [pointer: string, child: JsonObject][] {
  const entries = Object.entries(node).flatMap(([keyword, value]): [string, unknown][] => {
    const holds = HOLDS_SCHEMAS.test(keyword);
    if (holds && !Array.isArray(value)) return [[`/${keyword}`, value]];
    if (!holds && !NAMES_SCHEMAS.test(keyword)) return [];
    return Object.entries(value ?? {}).map(([key, child]) => [`/${keyword}/${escape(key)}`, child]);
  });
  return entries.filter((entry): entry is [string, JsonObject] => isJsonObject(entry[1]));
}

/** The schemas that a node applies: those inside it, but for definitions, and the one that it refers to. */
export function appliedBy(node: JsonObject): JsonObject[] {
  const inside = entriesOf(node).filter(([pointer]) => !/^\/(\$defs|definitions)\//.test(pointer));
  return [...inside.map(([, child]) => child), node.$ref].filter(isJsonObject);
}

export function childrenOf(node: JsonObject): JsonObject[] {
  return entriesOf(node).map(([, child]) => child);
}

export function reachedFrom(starts: JsonObject[], next: (node: JsonObject) => JsonObject[]): Set<JsonObject> {
  const reached = new Set(starts);
  for (const node of reached) for (const child of next(node)) reached.add(child);
  return reached;
}

export function nodesOf(root: JsonObject): Set<JsonObject> {
  return reachedFrom([root], node => [...childrenOf(node), node.$ref].filter(isJsonObject));
}

/** Replaces each `$ref` by its target. False, with nothing changed, if the schema is not safe to rewrite. */
export function linkRefs(root: JsonObject): boolean {
  const nodes = reachedFrom([root], childrenOf);
  const links = new Map<JsonObject, JsonObject>();
  for (const node of nodes) {
    const keys = Object.keys(node);
    const isRestOfTuple = keys.join() === 'prefixItems,unevaluatedItems';
    if ((keys.some(key => CONTEXTUAL.test(key)) && !isRestOfTuple) || (node !== root && '$id' in node)) return false;
    if (!('$ref' in node)) continue;
    const ref = String(node.$ref);
    const target = /^#(\/|$)/.test(ref) ? resolveRef(root, decoded(ref)) : undefined;
    if (!target || !nodes.has(target)) return false;
    links.set(node, target);
  }
  for (const [node, target] of links) node.$ref = target;
  return true;
}

function decoded(ref: string): string {
  try {
    return decodeURIComponent(ref);
  } catch {
    // zod-to-json-schema does not escape a `%` in a field's name.
    return ref;
  }
}

/** Turns each `$ref` back into a pointer. A target that a rewrite took out of the tree becomes a definition. */
export function spellRefs(root: JsonObject): void {
  const pointers = new Map<JsonObject, string>();
  const place = (node: JsonObject, pointer: string): void => {
    if (!pointers.has(node)) pointers.set(node, pointer);
    for (const [step, child] of entriesOf(node)) place(child, pointer + step);
  };
  place(root, '#');
  const keyword = /draft-0/.test(String(root.$schema)) ? 'definitions' : '$defs';
  for (const node of pointers.keys()) {
    const target = node.$ref;
    if (!isJsonObject(target)) continue;
    if (!pointers.has(target)) {
      const definitions = (root[keyword] ??= {}) as JsonObject;
      let number = 1;
      while (`shared${number}` in definitions) number++;
      definitions[`shared${number}`] = target;
      place(target, `#/${keyword}/shared${number}`);
    }
    node.$ref = pointers.get(target);
  }
}

/** A deep copy whose references lead where the original's do. */
export function copyOf<Value>(value: Value): Value {
  const links = isJsonObject(value) ? reachedFrom([value], childrenOf) : new Set();
  const copy = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(copy);
    if (!isJsonObject(part)) return part;
    const isLink = (key: string): boolean => key === '$ref' && links.has(part);
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [key, isLink(key) ? child : copy(child)]));
  };
  return copy(value) as Value;
}

/** Equal schemas have equal texts. Undefined for one that holds a reference, which may lead in a circle. */
export function textOf(schema: unknown): string | undefined {
  const refers = isJsonObject(schema) && [...reachedFrom([schema], childrenOf)].some(node => '$ref' in node);
  return refers ? undefined : JSON.stringify(schema);
}

/** Makes a node also demand `extra`: in place where that means the same, and otherwise under `allOf`. */
export function conjoin(node: JsonObject, extra: JsonObject): void {
  const isEntangled = (schema: JsonObject): boolean => Object.keys(schema).some(key => ENTANGLED.test(key));
  const clashes = Object.keys(extra).some(key => key in node && node[key] !== extra[key] && !ANNOTATION.test(key));
  if (clashes || (isEntangled(node) && isEntangled(extra))) node.allOf = [...listOf(node.allOf), extra];
  else Object.assign(node, { ...extra, ...node });
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function propertiesOf(node: JsonObject): Map<string, unknown> {
  return new Map(Object.entries(node.properties ?? {}));
}

/** The values that a schema lists, if it does. */
export function valuesOf(schema: unknown): unknown[] | undefined {
  if (!isJsonObject(schema)) return undefined;
  return 'const' in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** The nodes that must not accept more than they do, because the whole schema might then accept less. */
export function pinnedNodes(root: JsonObject): Set<JsonObject> {
  const starts = [...nodesOf(root)].flatMap(node => {
    const branches = listOf(node.oneOf);
    return [node.not, node.if, node.contains, ...(isDiscriminated(branches) ? [] : branches)];
  });
  return reachedFrom(starts.filter(isJsonObject), appliedBy);
}

/** Whether the value of one required field leaves at most one branch. */
function isDiscriminated(branches: unknown[]): boolean {
  const objects = branches.filter(isJsonObject).filter(branch => branch.type === 'object');
  if (objects.length < branches.length) return false;
  return listOf(objects[0]?.required).some(key => {
    const tags = objects.flatMap(
      branch => (listOf(branch.required).includes(key) && valuesOf(propertiesOf(branch).get(String(key)))) || [{}],
    );
    return tags.every(tag => typeof tag !== 'object') && new Set(tags).size === tags.length;
  });
}
