import { atFields, defineRule, type Finding } from '../rule.js';

const EMPTY_ENUM = 'This enum has no members, so no value passes. Give it some, or leave the field out.';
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
    return (byZod.length > 0 ? byZod : byJson).flatMap(({ at, kind }): Finding[] => {
      // An enum may be filled from settings that the build does not have.
      if (/enum|literal/.test(kind))
        return subject.dependsOnEnvironment ? [] : [{ role: 'input', at, message: EMPTY_ENUM }];
      const problem = `This accepts only a JavaScript ${kind}, which JSON cannot hold, so every call that gives it fails.`;
      return [{ role: 'input', at, message: `${problem} ${ADVICE[kind] ?? 'Use a type that JSON can hold.'}` }];
    });
  },
});
