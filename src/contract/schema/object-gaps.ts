import { toPointer } from '../../model/pointer.js';
import { declaredNames, fieldSchemas, requiredOf, valueCase } from './cases.js';
import { cannotHave, nameSchemas, narrowed, possibleNames } from './emptiness.js';
import { type Comparison, type Gap, gapIn, isPlain, lifted } from './gap.js';
import { ANYTHING, madeUp, type Schema } from './parse.js';
import { matches } from './patterns.js';
import { A_STRING, type Sampler, take } from './samples.js';
import { isSame } from './same.js';
import type { Case } from './search.js';

export function objectGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  const possible = possibleNames(comparison.search, one);
  const names = possible ?? [...new Set([...declaredNames(one), ...wide.properties.keys()])];
  return [
    ...requiredGaps(comparison, one, wide),
    ...names.flatMap(name => fieldGaps(comparison, one, wide, name)),
    ...(possible ? [] : otherFieldGaps(comparison, one, wide)),
    ...nameGaps(comparison, one, wide, possible),
  ];
}

function requiredGaps({ search }: Comparison, one: Case, wide: Schema): Gap[] {
  const required = new Set(requiredOf(one));
  return wide.required.flatMap(name => {
    if (required.has(name)) return [];
    const lacking = narrowed(search, one, { properties: { [name]: false } });
    const pointerIn = (parent?: Schema): string | undefined =>
      parent?.properties.has(name) ? `${parent.pointer}${toPointer(['properties', name])}` : parent?.pointer;
    const pointers = { narrow: pointerIn(one.parts[0]), wide: pointerIn(wide) };
    return gapIn(lacking, wide, { kind: 'required-changed' }).map(gap => ({
      ...gap,
      path: [name],
      pointers,
      isCertain: isPlain(one),
    }));
  });
}

function fieldGaps(comparison: Comparison, one: Case, wide: Schema, name: string): Gap[] {
  const narrow = fieldSchemas(one.parts, name);
  const gaps = fieldSchemas([wide], name).flatMap(schema => comparison.gapsInside(narrow, schema));
  if (gaps.length === 0 || isNewToCallers(comparison, one, wide, name) || cannotHave(comparison.search, one, name))
    return [];
  return lifted(gaps, one, wide, name, (sampler, field) => sampler.object(one, new Map([[name, field]])));
}

/** An open input accepts any other field, but its callers have no reason to send one. A free-form object's have. */
function isNewToCallers({ search, leniency }: Comparison, one: Case, wide: Schema, name: string): boolean {
  const root = leniency?.input?.root;
  if (!root || !one.parts.some(part => part === root || 'properties' in part.json)) return false;
  const isNamed = one.parts.some(part => part.properties.has(name) || part.required.includes(name));
  const isFree = fieldSchemas(one.parts, name).every(schema => isSame(search, schema, ANYTHING));
  return !isNamed && isFree && !!wide.properties.get(name)?.types.length;
}

/** The fields that neither side declares. */
function otherFieldGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  const patterns = [...wide.patternProperties.keys()];
  const targets: [pattern: string | undefined, schema: Schema][] = [...wide.patternProperties];
  if (wide.additionalProperties) targets.push([undefined, wide.additionalProperties]);
  return targets.flatMap(([pattern, target]) => {
    // It is enough that one part keeps such fields within the target, whichever of its schemas they fall under.
    const attempts = [...one.parts, ANYTHING].map(({ patternProperties: own, additionalProperties = ANYTHING }) => {
      const others = [...own].filter(([key]) => pattern !== undefined || !patterns.includes(key));
      const sources: typeof targets = own.has(pattern!)
        ? [[pattern, own.get(pattern!)!]]
        : [...others, [undefined, additionalProperties]];
      return sources.flatMap(([source, schema]) =>
        lifted(comparison.gapsInside([schema], target), one, wide, { any: 'field' }, (sampler, field) => {
          const demands = [pattern, source].flatMap(text => (text === undefined ? [] : madeUp({ pattern: text })));
          const name = sampler
            .freshNames(one, demands, 20)
            .find(key => !wide.properties.has(key) && (pattern || !patterns.some(other => matches(other, key))));
          return name === undefined ? undefined : sampler.object(one, new Map([[name, field]]));
        }),
      );
    });
    const own = one.parts.findIndex(part => part.additionalProperties ?? part.patternProperties.size);
    return attempts.some(gaps => gaps.length === 0) ? [] : attempts.at(own)!;
  });
}

function nameGaps(comparison: Comparison, one: Case, wide: Schema, possible: string[] | undefined): Gap[] {
  const { propertyNames } = wide;
  if (!propertyNames) return [];
  const refused = possible?.filter(name => !comparison.search.isCovered(valueCase(name), propertyNames));
  const gaps = refused ? [] : comparison.gapsInside([A_STRING, ...nameSchemas(one)], propertyNames);
  if (!refused?.length && gaps.length === 0) return [];
  const candidates = (sampler: Sampler): unknown[] =>
    (refused ?? (gaps.flatMap(gap => gap.candidates(sampler)) as string[])).slice(0, 4).flatMap(name => {
      const fields = take(sampler.passing(fieldSchemas(one.parts, name)), 1);
      return fields.flatMap(field => sampler.object(one, new Map([[name, field]])) ?? []);
    });
  return gapIn([one], wide, { kind: 'constraint-changed', keyword: 'propertyNames' }).map(gap => ({
    ...gap,
    candidates,
  }));
}
