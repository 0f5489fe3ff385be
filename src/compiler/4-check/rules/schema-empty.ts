import type { SchemaRole } from '../../../model/catalog.js';
import type { ShapeUse } from '../evidence/types.js';
import { defineRule, type Finding, ROLES } from '../rule.js';
import type { Subject } from '../subject.js';

const OUTCOMES = {
  input: 'lists it with no fields, so clients cannot know what to send',
  output: 'does not list it, and fails every call of the tool',
};
const ADVICE =
  'Make the root a plain z.object(), and move the union, transform or refinement into a field or the handler.';

/** The zod calls whose result is no object schema. In zod 3, refinements are among them. */
const LOSES_SHAPE =
  /^(transform|pipe|preprocess|optional|nullable|default|and|or|union|discriminatedUnion|intersection)$/;
const REFINES = /^(refine|superRefine)$/;

export const schemaEmpty = defineRule({
  name: 'schema-empty',
  level: 'error',
  description: 'A schema with fields is listed without them.',
  help: `Clients cannot know what to send. ${ADVICE}`,
  each: subject => [
    ...ROLES.flatMap(role => notAnObject(subject, role)),
    ...(subject.evidence.shapes ?? []).flatMap(use => undefinedShape(subject, use)),
  ],
});

function notAnObject(subject: Subject, role: SchemaRole): Finding[] {
  const record = subject.record(role);
  if (subject.registration.sdk !== 'v1' || !record?.json) return [];
  // SDK v1 converts only an object schema. For any other input it lists a constant, the only JSON without `$schema`.
  const isEmpty =
    role === 'output'
      ? record.json === 'null'
      : record.facts?.fields.length && JSON.stringify(subject.json(role)) === '{"type":"object","properties":{}}';
  const message = `The ${role} schema is not an object schema. SDK v1 ${OUTCOMES[role]}. ${ADVICE}`;
  return isEmpty ? [{ role, message }] : [];
}

function undefinedShape(subject: Subject, { role, location, code, steps: [last = ''], ...use }: ShapeUse): Finding[] {
  const facts = subject.facts(role);
  const isMissing = use.isSpread
    ? LOSES_SHAPE.test(last) || (REFINES.test(last) && facts?.library === 'zod3')
    : !facts && !subject.record(role) && (use.isOnlyValue || LOSES_SHAPE.test(last));
  if (!isMissing) return [];
  const outcome = role === 'input' ? 'its fields are not listed, and the handler never gets them' : 'it is not listed';
  const message = `${code} is undefined, since only a plain object schema has a shape, so ${outcome}. ${ADVICE}`;
  return [{ role, location, message, isDoubtful: use.isSpread || subject.dependsOnEnvironment }];
}
