import { ROLES, type Rule } from '../rule.js';

const OUTCOMES = {
  input: 'lists it with no fields, so clients cannot know what to send',
  output: 'does not list it, and fails every call of the tool',
};

export const schemaEmpty: Rule = subject =>
  ROLES.flatMap(role => {
    const record = subject.record(role);
    const listed = subject.json(role);
    if (subject.registration.sdk !== 'v1' || !record?.json) return [];
    // SDK v1 converts only an object schema. For any other input it lists a constant, the only JSON without `$schema`.
    const isEmpty =
      role === 'output'
        ? record.json === 'null'
        : record.facts?.hasFields && listed && JSON.stringify(listed) === '{"type":"object","properties":{}}';
    const advice =
      'Make the root a plain z.object(), and move the union, transform or refinement into a field or the handler.';
    return isEmpty
      ? [{ role, message: `The ${role} schema is not an object schema. SDK v1 ${OUTCOMES[role]}. ${advice}` }]
      : [];
  });
