// Which top-level names a zod schema reads. Its listed JSON cannot say: zod 3 lists alike an object that drops other
// names and one that refuses them, and SDK v1 lists no fields for a root that is not an object.
import { isZod3 } from '../fingerprint/zod3.js';
import { isZod4 } from '../fingerprint/zod4.js';
import type { JsonObject } from '../json.js';

export interface Root {
  /** The fields of every object that may read the arguments. */
  names: string[];
  /** Whether any other name is sure to be dropped. */
  dropsOthers: boolean;
  /** Whether nothing transforms the result, so that a name which it lacks was dropped. */
  showsDropped: boolean;
  /** Whether even one of `names` may be dropped, since it belongs to another branch. */
  isUnion?: boolean;
}

/** What the user's own code reads first, as under `z.preprocess`, may give a meaning to any name. */
const OPAQUE: Root = { names: [], dropsOthers: false, showsDropped: false };

/** Undefined for the schema of another library. */
export function zodRoot(schema: object): Root | undefined {
  return isZod4(schema) ? rootOf4(schema._zod.def) : isZod3(schema) ? rootOf3(schema._def) : undefined;
}

function rootOf4(def: JsonObject): Root {
  if (def.type === 'object') return object(def.shape, !def.catchall);
  if (def.type === 'union') return { ...combined(def.options as unknown[]), isUnion: true };
  if (def.type === 'intersection') return combined([def.left, def.right]);
  if (def.type === 'pipe') return transformed(def.in);
  if (def.type === 'lazy') return within((def.getter as () => unknown)());
  return def.type === 'catch' ? transformed(def.innerType) : within(def.innerType);
}

function rootOf3(def: JsonObject): Root {
  const { typeName, effect, catchall } = def as {
    typeName: string;
    effect?: JsonObject;
    catchall?: { _def: JsonObject };
  };
  if (typeName === 'ZodObject')
    return object(
      (def.shape as () => unknown)(),
      def.unknownKeys === 'strip' && catchall!._def.typeName === 'ZodNever',
    );
  if (typeName.endsWith('Union')) return { ...combined(def.options as unknown[]), isUnion: true };
  if (typeName === 'ZodIntersection') return combined([def.left, def.right]);
  if (typeName === 'ZodLazy') return within((def.getter as () => unknown)());
  if (typeName === 'ZodBranded') return within(def.type);
  if (effect?.type === 'refinement') return within(def.schema);
  if (effect?.type === 'transform') return transformed(def.schema);
  return def.in || typeName === 'ZodCatch' ? transformed(def.in ?? def.innerType) : within(def.innerType);
}

function object(shape: unknown, dropsOthers: boolean): Root {
  return { names: Object.keys(shape as object), dropsOthers, showsDropped: true };
}

function within(schema: unknown): Root {
  return (schema ? zodRoot(schema) : undefined) ?? OPAQUE;
}

function transformed(schema: unknown): Root {
  return { ...within(schema), showsDropped: false };
}

function combined(schemas: unknown[]): Root {
  const roots = schemas.map(within);
  return {
    names: [...new Set(roots.flatMap(({ names }) => names))],
    dropsOthers: roots.every(({ dropsOthers }) => dropsOthers),
    showsDropped: roots.every(({ showsDropped }) => showsDropped),
    isUnion: roots.some(({ isUnion }) => isUnion),
  };
}
