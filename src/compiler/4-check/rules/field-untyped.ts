import { addType } from '../fixes/json-schema.js';
import { atFields, defineRule, type Finding } from '../rule.js';
import { alternatives, isNever, isTyped, type SchemaNode } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const ADVICE = {
  zod: 'Give it a type, or a union of the types that it takes.',
  json: 'Give it a "type", or an "anyOf" of the types that it takes.',
};

export const fieldUntyped = defineRule({
  name: 'field-untyped',
  level: 'warning',
  description: 'A top-level input has no type, or an enum or an object leaves its type unsaid.',
  help: `Models then send an object or a number as a string, and some providers refuse the tool. ${ADVICE.zod}`,
  each: subject => [...withNoType(subject), ...subject.nodes('input').flatMap(node => withImpliedType(subject, node))],
});

function withNoType(subject: Subject): Finding[] {
  const problem = 'This is listed with no type, so models often send an object or a number as a string.';
  return subject
    .fields()
    .filter(([, schema]) => {
      const forms = alternatives(subject.json('input')!, schema);
      const values = forms.filter(form => form.type !== 'null' && !isNever(form));
      return values.length > 0 && !values.some(isTyped);
    })
    .map(([name]) => ({
      role: 'input',
      at: atFields([name]),
      message: `${problem} ${subject.advise('input', ADVICE)}`,
    }));
}

function withImpliedType(subject: Subject, at: SchemaNode): Finding[] {
  const { schema, pointer, detour } = at;
  const keyword = ['enum', 'properties'].find(key => key in schema);
  // A branch or a condition takes its type from the schema around it.
  const isValue = (pointer.at(-2) === 'properties' || pointer.at(-1) === 'items') && (detour ?? 'items') === 'items';
  if (!keyword || !isValue || ['type', '$ref', 'allOf', 'anyOf', 'oneOf'].some(key => key in schema)) return [];
  const types = new Set(keyword === 'enum' ? [schema.enum].flat().map(typeOf) : ['object']);
  const [type] = types;
  if (type === undefined) return [];
  const json = types.size === 1 ? `Add "type": "${type}".` : 'Write an "anyOf" with one branch for each type.';
  const advice = subject.advise('input', { zod: 'Write a z.union() with one member for each type.', json });
  const message = `This has "${keyword}" but no "type", which some providers refuse. ${advice}`;
  // With `properties` alone, values that are no object pass too.
  const isImplied = keyword === 'enum' && types.size === 1;
  return [{ role: 'input', at, message, trace: isImplied ? code => addType(code, type) : undefined }];
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
