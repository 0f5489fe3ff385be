// Every private field of zod 3 that the runtime reads.
import { getterOf } from '../json.js';
import type { Library } from './take.js';
import { dataText, labelOf, NO_TREE, UNKNOWN, type Walk } from './walk.js';

export interface Zod3Def extends Record<string, unknown> {
  typeName: string;
}

export interface Zod3Schema {
  _def: Zod3Def;
  isOptional(): boolean;
}

/** Kinds that accept or refuse `undefined` without running a callback of the schemas inside them. */
const KINDS_OF_KNOWN_OPTIONALITY = new Set(['ZodOptional', 'ZodObject', 'ZodArray', 'ZodRecord', 'ZodTuple']);

const openings = new Map<string, string>();

export function isZod3(value: object): value is Zod3Schema {
  return !('_zod' in value) && typeof (value as Partial<Zod3Schema>)._def?.typeName === 'string';
}

export const zod3: Library = (walk, schema) => isZod3(schema) && (writeZod3(walk, schema), true);

/** The schema that parses the input first, if this one goes on to transform its result. */
export function zod3BeforeTransform({ _def: def }: Zod3Schema): object | undefined {
  const isTransform = def.typeName === 'ZodEffects' && (def.effect as { type: string }).type !== 'preprocess';
  return (isTransform ? def.schema : def.in) as object | undefined;
}

function writeZod3(walk: Walk, schema: Zod3Schema): void {
  const def = schema._def;
  if (walk.isTree) throw NO_TREE;
  // zod-to-json-schema recognises a repeat by its definition, not by the schema around it.
  if (!walk.enter(def)) return;
  walk.text += openingOf(def.typeName);
  for (const key in def) {
    const value = def[key];
    if (key === 'typeName' || key === 'optionsMap' || typeof value === 'function' || value === undefined) continue;
    if (key === 'catchall' && (value as Zod3Schema)._def.typeName === 'ZodNever') continue;
    walk.text += labelOf(key);
    walk.part(value, writeNested);
  }
  writeCallbacks(walk, def);
  // A class of the user's own decides for itself whether it accepts `undefined`.
  if (!isStockClass(schema)) walk.callbacks++;
  walk.text += ')';
  walk.leave();
}

/** zod's classes extend ZodType directly, and begin their kind with `Zod`. */
function isStockClass(schema: Zod3Schema): boolean {
  const above = Object.getPrototypeOf;
  return above(above(above(schema))) === Object.prototype && schema._def.typeName.startsWith('Zod');
}

function openingOf(typeName: string): string {
  let opening = openings.get(typeName);
  if (opening === undefined) openings.set(typeName, (opening = '(' + dataText(typeName.replace('Zod', ''))));
  return opening;
}

function call(def: Zod3Def, key: string): unknown {
  return (def[key] as () => unknown)();
}

function writeCallbacks(walk: Walk, def: Zod3Def): void {
  switch (def.typeName) {
    case 'ZodObject':
      return writeShape(walk, call(def, 'shape') as Record<string, Zod3Schema>);
    case 'ZodDefault':
      return writeDefault(walk, def);
    case 'ZodLazy':
      walkAgainEachTime(walk);
      return walk.part(call(def, 'getter'), writeNested);
    case 'ZodEffects':
    case 'ZodCatch':
      walk.callbacks++;
  }
}

// The closures are in functions of their own, which spares the common path from allocating a context for them.
function writeDefault(walk: Walk, def: Zod3Def): void {
  walk.volatile(() => call(def, 'defaultValue'));
  walk.defaults++;
}

/** Each default has a probe of its own, so where there is no other callback, the answer cannot change unseen. */
function writeOptionality(walk: Walk, field: Zod3Schema, hasOnlyDefaults: boolean): void {
  if (hasOnlyDefaults) walk.text += '~' + dataText(isOptional(field));
  else walk.volatile(() => isOptional(field));
}

function writeShape(walk: Walk, shape: Record<string, Zod3Schema>): void {
  for (const key in shape) {
    if (getterOf(shape, key)) walkAgainEachTime(walk);
    const field = shape[key];
    if (walk.collects(key, field)) continue;
    const { callbacks, defaults } = walk;
    walk.text += ',' + key.length + ':' + key;
    if (!field || !writeNested(walk, field)) throw UNKNOWN;
    // `required` comes from really parsing `undefined`, so the user's callbacks have a say.
    if (walk.callbacks > callbacks && !KINDS_OF_KNOWN_OPTIONALITY.has(field._def.typeName))
      writeOptionality(walk, field, walk.callbacks - callbacks === walk.defaults - defaults);
  }
}

/** zod 3 caches neither a lazy schema nor a shape's getter, so each conversion may see another schema. */
function walkAgainEachTime(walk: Walk): void {
  walk.callbacks++;
  walk.probes.push(() => false);
}

function isOptional(field: Zod3Schema): boolean {
  try {
    return field.isOptional();
  } catch {
    return true;
  }
}

function writeNested(walk: Walk, value: object): boolean {
  if (!isZod3(value)) return false;
  if (walk.children) walk.children.push(value);
  else writeZod3(walk, value);
  return true;
}
