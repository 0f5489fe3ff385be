import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { inlineRef } from '../../../runtime/build-time.js';
import type { Literal, LiteralResult } from '../evidence/types.js';
import { defineRule, type Finding, quote } from '../rule.js';
import { alternatives } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const NO_STRUCTURE = 'so the call fails. Always return "structuredContent", or set "isError" if the call has failed.';
const ERROR_LOST =
  'A client on SDK v1 checks that even in an error, and throws, so the real error is lost. Leave "structuredContent" out.';

export const outputMismatch = defineRule({
  name: 'output-mismatch',
  level: 'warning',
  description: "A handler returns a result that does not fit the tool's output schema.",
  help: 'The call fails although the handler has done its work. Return "structuredContent" with the listed keys only.',
  each: subject =>
    subject.json('output')
      ? (subject.evidence.results ?? []).flatMap(result => checkResult(subject, result) ?? [])
      : [],
});

function checkResult(subject: Subject, { location, written, value }: LiteralResult): Finding | undefined {
  const { members, isWhole } = value;
  if (!members || members.has('resultType')) return undefined;
  const flags = members.get('isError') ?? (isWhole ? [] : [value]);
  const mayBeError = flags.some(flag => flag.value !== false && flag.type !== 'undefined');
  const forms = members.get('structuredContent') ?? [];
  // The setting that picks a branch may also take the output schema away.
  if (forms.length > 1 && subject.dependsOnEnvironment) return undefined;
  const misfit = forms.map(form => misfitOf(subject.json('output')!, form)).find(Boolean);
  const role = 'output';
  if (misfit && flags.length > 0 && flags.every(flag => flag.value === true))
    return {
      role,
      location: written,
      message: `This error's "structuredContent" does not fit the output schema. ${ERROR_LOST}`,
    };
  if (misfit)
    return { role, location, message: `This result's "structuredContent" ${misfit.text}${cureOf(subject, misfit)}` };
  if (mayBeError) return undefined;
  if (forms.some(({ type }) => type === 'undefined'))
    return {
      role,
      location,
      message: `The tool has an output schema, but "structuredContent" may be undefined here, ${NO_STRUCTURE}`,
    };
  const hasContent = members.get('content')?.some(({ items, isWhole: isAll }) => !isAll || items?.length !== 0);
  const message = `The tool has an output schema, but this result has no "structuredContent", ${NO_STRUCTURE}`;
  return forms.length === 0 && hasContent ? { role, location, message } : undefined;
}

interface Misfit {
  text: string;
  isExtra?: boolean;
}

function cureOf(subject: Subject, { isExtra }: Misfit): string {
  const [root] = subject.nodes('output');
  const isClosed = ({ schema }: { schema: JsonObject }): boolean => schema.additionalProperties === false;
  return isExtra ? subject.cure(['openOutputs'], 'output', root!, isClosed) : '';
}

function misfitOf(root: JsonObject, literal: Literal): Misfit | undefined {
  const refused = 'so clients refuse it';
  if (!hasType(root, root, literal))
    return {
      text: `is of the type ${literal.type}, which the output schema does not allow, ${refused}. Return an object with the schema's fields.`,
    };
  const schema = inlineRef(root, root);
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const members = [...(literal.members ?? [])].filter(([, forms]) => forms.some(({ type }) => type !== 'undefined'));
  const isClosed = schema.additionalProperties === false && schema.patternProperties === undefined;
  const extra = members.map(([key]) => key).filter(key => isClosed && !Object.hasOwn(properties, key));
  if (extra.length > 0) {
    const text = `has ${extra.map(quote).join(', ')}, which the output schema does not allow, ${refused}. Add that to the schema, or leave it out.`;
    return { text, isExtra: true };
  }
  // A field with a default has a rule of its own.
  const isOwed = (key: unknown): boolean =>
    !members.some(([given]) => given === key) &&
    (properties[key as string] as JsonObject | undefined)?.default === undefined;
  const missing =
    literal.members && literal.isWhole && Array.isArray(schema.required) ? schema.required.filter(isOwed) : [];
  if (missing.length > 0)
    return {
      text: `lacks ${missing.map(quote).join(', ')}, which the output schema requires, ${refused}. Return that too, or make it optional.`,
    };
  const [wrong] = members.find(([key, forms]) => !forms.every(form => hasType(root, properties[key], form))) ?? [];
  return wrong === undefined
    ? undefined
    : { text: `gives ${quote(wrong)} another type than the output schema does, ${refused}. Correct one of the two.` };
}

function hasType(root: JsonObject, schema: unknown, { type }: Literal): boolean {
  const forms = alternatives(root, schema);
  const allows = (form: JsonObject): boolean =>
    form.type === undefined ||
    form.type === type ||
    (form.type === 'integer' && type === 'number') ||
    (form.nullable === true && type === 'null');
  return type === 'unknown' || type === 'undefined' || forms.length === 0 || forms.some(allows);
}
