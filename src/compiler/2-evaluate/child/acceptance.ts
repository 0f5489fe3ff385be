// What a zod schema does with a caller's value, judged by its structure. Parsing would run the user's own callbacks.
import { childrenOf, isAskedWhenMissing, isCoerced, isRefined, kindOf, stepsOf, valuesOf } from './zod-tree.js';

const MOST_WRAPPERS = 12;
const WRAPPERS = /^(optional|nullable|default|prefault|nonoptional|readonly|branded|effects|lazy)$/;
const UNIONS = /^(union|discriminatedunion)$/;
const BEYOND_JSON = /^(date|bigint|map|set|symbol|function)$/;
const NEVER_STRINGS = /^(number|boolean|array|tuple|object|record|null|date|bigint|map|set)$/;

/** The schemas that decide on a value that is present: those inside wrappers, unions and the first step of a pipe. */
function decidersOf(schema: object, depth = 0): object[] {
  const steps = stepsOf(schema);
  const kind = kindOf(schema);
  if (depth > MOST_WRAPPERS) return [schema];
  if (steps) return steps.first ? decidersOf(steps.first, depth + 1) : [schema];
  if (!WRAPPERS.test(kind) && !UNIONS.test(kind)) return [schema];
  return childrenOf(schema).flatMap(child => decidersOf(child.schema, depth + 1));
}

export function refusesStrings(field: object): boolean {
  return decidersOf(field).every(schema => {
    const values = valuesOf(schema);
    if (values) return values.every(value => typeof value !== 'string');
    return NEVER_STRINGS.test(kindOf(schema)) && !isCoerced(schema);
  });
}

/** The kind of schema that keeps every JSON value out of a field, or out of its array, if there is one. */
export function unsatisfiableKind(field: object): string | undefined {
  const items = (schema: object): object[] =>
    kindOf(schema) === 'array' ? childrenOf(schema).flatMap(child => decidersOf(child.schema)) : [schema];
  const deciders = decidersOf(field).flatMap(items);
  const isClosed = (schema: object): boolean =>
    valuesOf(schema)?.length === 0 || (BEYOND_JSON.test(kindOf(schema)) && !isCoerced(schema));
  return deciders[0] && deciders.every(isClosed) ? kindOf(deciders[0]) : undefined;
}

/** For zod 4. Undefined where the user's own code, or the version of zod, decides. */
export function mayBeOmitted(field: object): boolean | undefined {
  const outcome = whenMissing(field, 0);
  if (outcome === undefined || outcome === 'refused') return outcome && false;
  return isAskedWhenMissing(field) || undefined;
}

function whenMissing(schema: object, depth: number): 'passed' | 'filled' | 'refused' | undefined {
  const kind = kindOf(schema);
  if (depth > MOST_WRAPPERS || isRefined(schema) || isCoerced(schema)) return undefined;
  if (/^(default|prefault|catch)$/.test(kind)) return 'filled';
  if (kind === 'optional') return 'passed';
  if (kind === 'string' || kind === 'enum' || NEVER_STRINGS.test(kind)) return 'refused';
  const of = (inner: object | undefined): ReturnType<typeof whenMissing> => inner && whenMissing(inner, depth + 1);
  if (/^(nullable|readonly|lazy)$/.test(kind)) return of(childrenOf(schema)[0]?.schema);
  const { first, second } = stepsOf(schema) ?? {};
  // A preprocess may fill the value in, so a refusal after it proves nothing.
  if (!first) return of(second) === 'refused' ? undefined : of(second);
  if (second) return of(first) === 'passed' ? of(second) : of(first);
  // Likewise, a transform may give a later step something to work with.
  return of(first) === 'passed' ? 'filled' : of(first);
}
