// What zod enforces and does not list, read from the definitions of zod 3 and 4. What is not known to be listed counts.
import type { JsonObject } from '../../../model/json.js';
import type { FieldParsing, Trait } from '../../../model/trials.js';
import { digest, isZod4, zodVersion } from '../../../runtime/build-time.js';
import { capturedBy } from './captured.js';
import { childrenOf, definitionOf, kindOf, stepsOf, valuesOf } from './zod-tree.js';

type Spell = (value: unknown) => string;

const words = (text: string): Set<string> => new Set(text.split(' '));

const LISTED_KINDS = words(
  'string number boolean null any unknown never enum nativeenum literal template_literal object record array tuple ' +
    'union discriminatedunion intersection optional nonoptional nullable default readonly branded lazy custom',
);
const LISTED_CHECKS = words(
  'min max length int finite multipleOf min_length max_length length_equals greater_than less_than multiple_of ' +
    'number_format startsWith endsWith starts_with ends_with describe meta',
);
/** zod 4 runs these through a function of its own, where zod 3 names them. */
const OWN_REWRITE = /^\(?\w+\)? ?=> ?\w+\.(trim|toLowerCase|toUpperCase)\(\)$/;
const MOST_SCHEMAS = 20_000;

export function fieldParsings(root: object, spell: Spell): FieldParsing[] {
  const fields = new Map<string, Omit<FieldParsing, 'digest'> & { texts: string[] }>();
  let count = 0;

  function visit(schema: object, path: string[], isListed: boolean, above: unknown[]): void {
    // A lazy schema may build a new one each time, but its function stays the same.
    const identity = definitionOf(schema).getter ?? schema;
    if (above.includes(identity) || count++ > MOST_SCHEMAS) return;
    const key = JSON.stringify(path);
    if (!fields.has(key)) fields.set(key, { path, texts: [], traits: [] });
    const field = fields.get(key)!;
    const traits = traitsOf(schema, spell);
    const own = kindOf(schema) + spell([definitionOf(schema), ...checksOf(schema)].map(dataOf));
    field.texts.push(zodVersion(schema), own, ...traits.map(({ detail }) => detail));
    field.traits.push(
      ...traits,
      ...(isListed || !LISTED_KINDS.has(kindOf(schema)) ? [] : [{ name: 'pipe', detail: own }]),
    );
    const choices = isListed ? valuesOf(schema)?.filter(value => typeof value === 'string') : undefined;
    if (choices) field.choices = [...(field.choices ?? []), ...choices];
    const steps = stepsOf(schema);
    for (const { schema: child, key: name } of childrenOf(schema)) {
      const isChildListed = isListed && (!steps || child === (steps.first ?? steps.second));
      visit(child, name === undefined ? path : [...path, name], isChildListed, [...above, identity]);
    }
  }

  visit(root, [], true, []);
  return Array.from(fields.values(), ({ texts, ...field }) => ({ ...field, digest: digest(texts.join()) }));
}

/** Without code, which the traits spell out. zod 3 wraps even a constant default in a function. */
function dataOf(definition: JsonObject): JsonObject {
  const members = Object.entries(Object.getOwnPropertyDescriptors(definition));
  const isData = (key: string, value: unknown): boolean =>
    key !== 'checks' && key !== 'effect' && typeof value !== 'function';
  return Object.fromEntries(members.flatMap(([key, { value }]) => (isData(key, value) ? [[key, value]] : [])));
}

/** A format of zod 4, such as `z.url()`, is a schema and its own first check. */
function checksOf(schema: object): JsonObject[] {
  const definition = definitionOf(schema);
  const checks = (definition.checks ?? []) as object[];
  if (!isZod4(schema)) return checks as JsonObject[];
  const opened = checks.map(check => {
    const { def, check: run } = (check as { _zod: { def: JsonObject; check: unknown } })._zod;
    return def.check === 'custom' && !def.fn ? { ...def, fn: unwrapped(run, 'payload.addIssue', 'fn') } : def;
  });
  return definition.check ? [definition, ...opened] : opened;
}

/** The user's function inside one of zod's, which is told by a piece of its code. Any other is left as it is. */
function unwrapped(wrapper: unknown, mark: string, name: string): unknown {
  if (typeof wrapper !== 'function' || !String(wrapper).includes(mark)) return wrapper;
  return capturedBy(wrapper, new Set([name])).get(name) ?? wrapper;
}

function traitsOf(schema: object, spell: Spell): Trait[] {
  const definition = definitionOf(schema);
  const traits = checksOf(schema).flatMap((check, index) => traitOfCheck(check, index, spell) ?? []);
  if (definition.coerce) traits.push({ name: 'coerce', detail: '' });
  if (LISTED_KINDS.has(kindOf(schema))) return traits;
  const { type = kindOf(schema), ...effect } = (definition.effect ?? {}) as JsonObject;
  const code = [
    definition.transform ?? effect.transform,
    unwrapped(effect.refinement, 'getIssueProperties', 'check'),
  ].filter(Boolean);
  if (type === 'catch') return [...traits, { name: 'catch', detail: spell(fallbackOf(definition.catchValue)) }];
  if (code.length > 0)
    return [...traits, { name: effect.refinement ? 'refine' : 'transform', detail: spell(code), runsCode: true }];
  // A pipe says nothing that its steps do not.
  const isPipe = type === 'pipe' || type === 'pipeline';
  return isPipe
    ? traits
    : [...traits, { name: String(type), detail: spell({ ...dataOf(definition), type: undefined }) }];
}

/** Each version of zod wraps a constant in a function of its own. */
function fallbackOf(given: unknown): unknown {
  const name = /^\(\) ?=> ?(\w+)$/.exec(String(given))?.[1];
  const captured = name === undefined ? undefined : capturedBy(given as object, new Set([name]));
  return captured?.size ? captured.get(name!) : given;
}

function traitOfCheck(given: JsonObject, index: number, spell: Spell): Trait | undefined {
  const { type: _type, coerce: _coerce, checks: _checks, kind, check, format, pattern, regex, ...options } = given;
  const name = String(check === 'string_format' ? format : (check ?? kind));
  if (LISTED_CHECKS.has(name)) return undefined;
  if (name === 'regex') return { name: 'flags', detail: ((pattern ?? regex) as RegExp).flags, qualifies: 'pattern' };
  // The checks before a rewrite judge another value than those after it.
  const rewrite =
    name === 'overwrite' ? OWN_REWRITE.exec(String(options.tx))?.[1] : /^(trim|to\w+Case)$/.exec(name)?.[0];
  if (rewrite) return { name: rewrite, detail: String(index) };
  if (name === 'custom' || name === 'overwrite')
    return { name: name === 'custom' ? 'refine' : name, detail: spell([options.fn ?? options.tx]), runsCode: true };
  const flags = pattern instanceof RegExp ? pattern.flags.replace('u', '') : '';
  const { value, ...others } = options;
  // zod 3 calls the text of `includes` its value.
  const detail = flags + spell({ [name]: value, ...others });
  return { name, detail, qualifies: name, ...(typeof options.fn === 'function' && { runsCode: true }) };
}
