import { atFields, defineRule, type Finding } from '../rule.js';
import type { SchemaNode } from '../schema-nodes.js';

const EMPTY_ENUM = 'This enum has no members, so no value passes. Give it some, or leave the field out.';
const CLOSED = 'This is listed with no fields and with "additionalProperties": false, so clients can send only {}.';
const CLOSED_ADVICE = {
  zod: 'The library that lists it closes every record, so name its fields, or take an array of keys with their values.',
  json: 'Name its fields, or give "additionalProperties" the schema of its values.',
};
const ADVICE: Record<string, string> = {
  date: 'Write z.coerce.date(), or z.string().datetime().',
  bigint: 'Write z.coerce.bigint(), or z.number().int().',
  map: 'Write z.record().',
  set: 'Write z.array().',
};

export const fieldUnsatisfiable = defineRule({
  name: 'field-unsatisfiable',
  level: 'warning',
  description: 'No JSON value passes an input field.',
  help: 'Every call that gives the field fails. Coerce dates and bigints, and give an enum members.',
  each(subject) {
    if (subject.registration.kind !== 'tool' || !subject.json('input')) return [];
    const byZod = (subject.facts('input')?.unsatisfiable ?? []).map(({ path, kind }) => ({ at: atFields(path), kind }));
    const byJson = subject
      .nodes('input')
      .filter(({ schema, detour }) => Array.isArray(schema.enum) && schema.enum.length === 0 && !detour)
      .map(at => ({ at, kind: 'enum' }));
    const closed = subject
      .nodes('input')
      .filter(isClosedRecord)
      .map(at => ({ at, kind: 'closed' }));
    return [...(byZod.length > 0 ? byZod : byJson), ...closed].flatMap(({ at, kind }): Finding[] => {
      if (kind === 'closed')
        return [{ role: 'input', at, message: `${CLOSED} ${subject.advise('input', CLOSED_ADVICE)}` }];
      // An enum may be filled from settings that the build does not have.
      if (/enum|literal/.test(kind))
        return subject.dependsOnEnvironment ? [] : [{ role: 'input', at, message: EMPTY_ENUM }];
      const problem = `This accepts only a JavaScript ${kind}, which JSON cannot hold, so every call that gives it fails.`;
      return [{ role: 'input', at, message: `${problem} ${ADVICE[kind] ?? 'Use a type that JSON can hold.'}` }];
    });
  },
});

/** An object that is meant to be empty has `properties: {}`. */
function isClosedRecord({ schema, fields, detour = 'items' }: SchemaNode): boolean {
  const hasFields = ['properties', 'patternProperties', '$ref', 'allOf', 'anyOf', 'oneOf'].some(key => key in schema);
  const isField = fields.length > 0 && detour === 'items';
  return isField && schema.type === 'object' && schema.additionalProperties === false && !hasFields;
}
