import { declaredDialect } from '../../../contract/ajv.js';
import type { SchemaRole } from '../../../model/catalog.js';
import { VARIES } from '../../../model/inspection.js';
import type { JsonObject } from '../../../model/json.js';
import { resolveRef } from '../../../runtime/build-time.js';
import type { Refusal } from '../evidence/types.js';
import { addType, moveRequiredFlags, setConverterOption } from '../fixes/json-schema.js';
import { makePortable } from '../fixes/patterns.js';
import { isValidUnicodePattern, patternsOf } from '../patterns.js';
import { defineRule, type Finding, quote, ROLES } from '../rule.js';
import { isSerializedZod, placeIn, type SchemaNode } from '../schema-nodes.js';
import type { Subject } from '../subject.js';
import { compileError, metaSchemaFaults } from '../validator.js';

const REFUSED = "the SDK's client refuses the whole list";
const THROWS = "the SDK's client throws when it compiles the output schema";
const REFUSE = 'Clients and model providers that validate schemas refuse the tool.';
const TARGETS = { zod: 'draft-2020-12', zod3: 'jsonSchema7', json: '' };

export const schemaInvalid = defineRule({
  name: 'schema-invalid',
  level: 'error',
  description: "A tool's entry is not valid for the SDK's client, or not valid JSON Schema.",
  help: 'Clients refuse the whole list, or fail on the tool. The message names the keyword to correct.',
  each(subject) {
    const refusals = (subject.registration.listing ? (subject.evidence.refusals ?? []) : []).filter(
      ({ path }) => valueAt(subject.registration.listing, path) !== VARIES,
    );
    const inSchema = (role: SchemaRole): Refusal[] => refusals.filter(({ path }) => path[0] === `${role}Schema`);
    const elsewhere = refusals.filter(({ path }) => !ROLES.some(role => path[0] === `${role}Schema`));
    const findings: Finding[] = [
      ...elsewhere.map(refusal => ({
        message: explainRefusal(subject, refusal),
        at: { pointer: refusal.path, fields: [] },
      })),
      ...ROLES.flatMap(role => checkSchema(subject, role, inSchema(role)).map(finding => ({ ...finding, role }))),
    ];
    return subject.evidence.isListEdited ? findings.map(finding => ({ ...finding, isDoubtful: true })) : findings;
  },
});

/** One fault usually fails several of these checks, so the first that finds any speaks. */
function checkSchema(subject: Subject, role: SchemaRole, refusals: Refusal[]): Finding[] {
  if (subject.record(role)?.failure || subject.facts(role)?.mistake) return [];
  const json = subject.json(role);
  const refused = (): Finding[] =>
    refusals.map(refusal => ({
      message: explainRefusal(subject, refusal),
      at: placeIn(subject.nodes(role), refusal.path.slice(1)),
    }));
  if (!json) return refused();
  const checks = [
    () => badRoot(subject, role, json),
    refused,
    () => forbiddenKeywords(subject, role, json),
    () => (role === 'output' ? uncompilable(subject, json) : []),
  ];
  for (const check of checks) {
    const findings = check();
    if (findings.length > 0) return findings;
  }
  return [];
}

function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (value as JsonObject | undefined)?.[key], root);
}

function explainRefusal({ registration: { listing } }: Subject, { path, message }: Refusal): string {
  const value = valueAt(listing, path);
  const found = value === undefined ? 'is missing' : `is ${quote(value).slice(0, 60)}`;
  return `${quote(path.join('.'))} ${found}, so ${REFUSED}. Its schema says: ${message}.`;
}

function badRoot({ registration: { sdk } }: Subject, role: SchemaRole, json: JsonObject): Finding[] {
  if (isSerializedZod(json)) {
    const advice = `Convert it first, as with z.toJSONSchema(schema, { io: '${role}' }).`;
    return [
      { message: `The ${role} schema is a zod schema that is listed as it is, which no client can read. ${advice}` },
    ];
  }
  // v2 adds the type to an input itself, and allows any output. A low-level server may be on either line.
  const needsType = sdk === 'v1' || (sdk === undefined && role === 'input');
  if (!needsType || json.type === 'object') return [];
  const message = `The ${role} schema has no type "object" at its root, so ${REFUSED}. ${rootAdvice(json)}`;
  return [{ message, trace: lacksOnlyType(json) ? code => addType(code, 'object') : undefined }];
}

function lacksOnlyType(json: JsonObject): boolean {
  return json.type === undefined && ('properties' in json || Object.keys(json).length === 0);
}

function rootAdvice(json: JsonObject): string {
  if (json.$ref || json.allOf) return "Remove the `id` or name from the root's metadata.";
  if (Object.keys(json).join() === '$schema')
    return 'zod-to-json-schema gives this for any zod 4 schema: call z.toJSONSchema() in its place.';
  const isShape = Object.values(json).some(
    value => typeof value === 'object' && value && isSerializedZod({ ...value }),
  );
  return isShape
    ? 'Wrap the fields in z.object(), and convert that to JSON Schema.'
    : lacksOnlyType(json)
      ? 'Add "type": "object".'
      : 'Make the root an object schema.';
}

function forbiddenKeywords(subject: Subject, role: SchemaRole, json: JsonObject): Finding[] {
  const declared = declaredDialect(json);
  if (!declared && json.$schema !== undefined) return [];
  const dialect = declared ?? '2020-12';
  // The specification only advises against an empty or a repeating enum. A draft-07 tuple has a rule of its own.
  const isTolerated = (keyword: string | undefined, value: unknown): boolean =>
    value === VARIES ||
    // A bound that is read from a variable which the build does not have is NaN, which JSON writes as null.
    (value === null && subject.dependsOnEnvironment) ||
    (Array.isArray(value) && (keyword === 'enum' || (keyword === 'items' && !declared)));
  const faults = metaSchemaFaults(json, dialect).filter(({ pointer, value }) => !isTolerated(pointer.at(-1), value));
  const isOldBound = ({ pointer, value }: (typeof faults)[number]): boolean =>
    typeof value === 'boolean' && !!pointer.at(-1)?.startsWith('exclusive');
  const target = faults.some(isOldBound) && subject.advise(role, TARGETS);
  // The converter writes every bound that way, so its option is the one thing to change.
  const ofTarget = `Exclusive bounds are listed as true or false, but in JSON Schema ${dialect} they are numbers. ${REFUSE} Give the converter the target '${target}'.`;
  const rest = faults
    .filter(fault => !target || !isOldBound(fault))
    .map(({ pointer, message, value }) => ({
      at: placeIn(subject.nodes(role), pointer),
      trace: pointer.at(-1) === 'required' ? moveRequiredFlags : undefined,
      message:
        `${quote(pointer.at(-1))} is ${quote(value).slice(0, 60)}, but in JSON Schema ${dialect} it ${message}. ` +
        `${REFUSE}${keywordAdvice(pointer.at(-1), value)}`,
    }));
  return target ? [{ message: ofTarget, trace: code => setConverterOption(code, 'target', target) }, ...rest] : rest;
}

function keywordAdvice(keyword: string | undefined, value: unknown): string {
  if (typeof value !== 'boolean') return '';
  if (keyword === 'required') return ' Remove it, and name the field in the "required" list of its object.';
  return keyword?.startsWith('exclusive') ? ' Give it the bound itself, as a number.' : '';
}

function uncompilable(subject: Subject, json: JsonObject): Finding[] {
  const nodes = subject.nodes('output');
  const suspects = nodes.filter(node => mayNotCompile(json, node));
  if (suspects.length === 0 || quote(json).includes(VARIES)) return [];
  const dialect = subject.registration.sdk === 'v1' ? 'draft-07' : declaredDialect(json);
  // Without a label, it depends on the client which dialect is used.
  const error = compileError(json, dialect ?? 'draft-07');
  if (error === undefined || (!dialect && compileError(json, '2020-12') === undefined)) return [];
  const [at] = suspects;
  const pattern = patternsOf(at!.schema).find(source => !isValidUnicodePattern(source));
  const message =
    pattern === undefined
      ? `Ajv says "${error}", so ${THROWS}.`
      : `The pattern ${quote(pattern)} is invalid under the \`u\` flag, so ${THROWS}. Remove the escapes that the flag refuses.`;
  const trace: Finding['trace'] = code => (pattern ? makePortable(code, pattern, 'invalid', false) : undefined);
  return [{ message, at, trace, isDoubtful: subject.dependsOnEnvironment }];
}

/** What Ajv can refuse in a schema that passes its meta-schema. Compiling every schema would take seconds. */
function mayNotCompile(root: JsonObject, { schema }: SchemaNode): boolean {
  return (
    (schema.$ref !== undefined && !resolveRef(root, schema.$ref)) ||
    (Array.isArray(schema.enum) && schema.enum.length === 0) ||
    !patternsOf(schema).every(isValidUnicodePattern) ||
    Object.keys(schema).some(key =>
      /^(id|nullable|format[A-Z]\w+|\$(id|async|anchor|dynamic\w+|recursive\w+))$/.test(key),
    )
  );
}
