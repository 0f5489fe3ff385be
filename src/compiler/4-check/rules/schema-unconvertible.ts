import type { RegistrationKind, SchemaRole } from '../../../model/catalog.js';
import type { Mistake } from '../../../model/inspection.js';
import { isJsonObject } from '../../../model/json.js';
import { callIt, moveHints } from '../fixes/fields.js';
import { dateAsString } from '../fixes/unsafe.js';
import { atFields, defineRule, type Finding, ROLES } from '../rule.js';
import { isSerializedZod } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

/** The converters' errors have no codes, so their text picks the advice. It decides nothing else. */
const ADVICE: [cause: RegExp, advice: string][] = [
  [/BigInt/i, 'Write z.int(), or a string for larger values.'],
  [/^Transforms? /, 'Describe the finished value, and transform it in the handler.'],
  [/^Custom /, 'Write a plain type with .refine().'],
  [/^Undefined /, 'Write .optional() in its place.'],
  [/^(Map|Set) /, 'Write z.record() or z.array(), and build the collection in the handler.'],
  [/zod 3|Zod v3/, 'Build it with zod 4.2 or later.'],
  [/must describe objects/, 'Make the value a field of a z.object().'],
  [/cannot be represented/, 'Use only types that JSON can hold.'],
];
const FLAT_FORM =
  'A form holds only strings, numbers, booleans, enums and arrays of an enum, with nothing nested. Flatten it into such fields.';

const TRACES: Partial<Record<Mistake['code'], Finding['trace']>> = {
  'not-a-schema': callIt,
  'hint-among-fields': moveHints,
};

const OUTCOMES: Partial<Record<RegistrationKind, string>> = {
  tool: 'The server will fail to register it, or to list any of its tools.',
  prompt: 'The server will fail to list any of its prompts.',
  elicitation: 'The elicitation will fail.',
  conversion: 'The call will throw.',
};

export const schemaUnconvertible = defineRule({
  name: 'schema-unconvertible',
  level: 'error',
  description: 'The SDK cannot register, list or use a schema.',
  help: 'The server fails at start, on a list or on every call. The message names the mistake and its fix.',
  each: subject => [
    ...ROLES.flatMap(role => checkSchema(subject, role)),
    ...checkForm(subject),
    ...checkCalls(subject),
  ],
});

function checkSchema(subject: Subject, role: SchemaRole): Finding[] {
  const { kind } = subject.registration;
  const failure = subject.record(role)?.failure;
  const mistake = subject.facts(role)?.mistake;
  if (mistake) {
    const [problem, fix] = explainMistake(subject, mistake);
    const outcome = failure ? OUTCOMES[kind] : silentOutcome(kind, mistake);
    // Nothing shows what the project does with the result of its own converter call.
    const isDoubtful = !failure && (kind === 'conversion' || subject.dependsOnEnvironment);
    return [
      {
        message: `${problem} ${outcome} ${fix}`,
        role,
        at: atFields(mistake.path),
        isDoubtful,
        trace: TRACES[mistake.code],
      },
    ];
  }
  if (!failure) return [];
  const isDate = failure.message.startsWith('Date ');
  const advice = isDate
    ? dateAdvice(subject, role)
    : (ADVICE.find(([cause]) => cause.test(failure.message))?.[1] ?? (kind === 'elicitation' ? FLAT_FORM : ''));
  const message = `The ${role} schema cannot be converted: ${failure.message.replace(/\.$/, '')}. ${OUTCOMES[kind]} ${advice}`;
  // An output's date needs an edit of the handler too.
  const trace = isDate && role === 'input' ? dateAsString : undefined;
  return [{ message: message.trim(), role, at: atFields(failure.path), trace }];
}

function dateAdvice({ registration: { sdk, framework } }: Subject, role: SchemaRole): string {
  if (role === 'output') return "Write z.iso.datetime(), and return the date's .toISOString() from the handler.";
  const option = sdk || framework ? '' : ", and pass { io: 'input' } to the converter";
  return `Write z.string().pipe(z.coerce.date()), which gives the handler a Date${option}.`;
}

const RESPELT: [call: RegExp, instead: string][] = [
  [/^z\.iso\.(\w+)$/, 'z.string().$1()'],
  [/^z\.(email|url|uuid|cuid2?|ulid|nanoid|emoji|base64|jwt)$/, 'z.string().$1()'],
  [/^z\.int$/, 'z.number().int()'],
  [/^z\.looseObject$/, 'z.object().passthrough()'],
  [/^\.meta$/, '.describe()'],
  [/^\.ip$/, 'z.ipv4() or z.ipv6()'],
];

function checkCalls({ evidence: { missingCall } }: Subject): Finding[] {
  if (!missingCall) return [];
  const { name, major, location } = missingCall;
  const [call, instead] = RESPELT.find(([known]) => known.test(name)) ?? [];
  const advice = call ? `Write ${name.replace(call, instead!)}.` : 'Write it with what this zod has.';
  const message = `${name}() does not exist in the zod ${major} that this file imports, so the server throws when it builds the schema. ${advice}`;
  return [{ location, message }];
}

function silentOutcome(kind: RegistrationKind, { code }: Mistake): string {
  if (code === 'zod4-for-zod3-converter') return 'The result has no type and no fields.';
  return kind === 'prompt' ? 'Clients cannot use the prompt.' : 'Validating with it will throw, so every call fails.';
}

function explainMistake({ registration, evidence }: Subject, mistake: Mistake): [problem: string, fix: string] {
  switch (mistake.code) {
    case 'json-schema': {
      const canWrap = registration.sdk === 'v2' && mistake.path.length === 0;
      const fix = canWrap ? 'Wrap it in fromJsonSchema(), or write it with zod.' : 'Write it with zod.';
      return ['This is plain JSON Schema, where a zod schema is needed.', fix];
    }
    case 'schema-for-shape': {
      const other = evidence.method === 'tool' ? ', or call registerTool(), which takes both' : '';
      return ['This is a whole schema, where only its fields are taken.', `Pass its .shape${other}.`];
    }
    case 'config-for-shape':
      return [
        'This is a whole config object, where only fields are taken.',
        'Pass it to registerTool() or registerPrompt().',
      ];
    case 'hint-among-fields':
      return ["This is an annotation, but it stands among the schema's fields.", "Move it to the tool's annotations."];
    case 'not-a-schema':
      return [
        `This is ${mistake.found === 'undefined' ? '' : 'of the type '}${mistake.found}, and not a zod schema.`,
        FIXES[mistake.found] ?? 'Give the field a schema, and wrap nested fields in z.object().',
      ];
    case 'mixed-zod':
      return [
        'This field and the fields or object around it are from different major versions of zod.',
        'Import them all from one.',
      ];
    case 'record-without-value':
      return ['In this version of zod, z.record() needs two arguments.', 'Write z.record(z.string(), value).'];
    case 'zod4-for-zod3-converter':
      return [
        'zod-to-json-schema does not know zod 4 schemas.',
        "Call z.toJSONSchema(schema, { io: 'input' }) in its place.",
      ];
  }
}

const FIXES: Record<string, string> = {
  undefined: 'Leave the key out, or check for a circular import.',
  array: 'Write an object with a zod schema for each field.',
  function: 'Call it, as in z.string().',
};

function checkForm({ registration: { inspection }, evidence: { refusals = [] } }: Subject): Finding[] {
  const form = inspection?.form;
  if (!isJsonObject(form)) return [];
  if (isSerializedZod(form)) {
    const problem = 'This form is a zod schema, but elicitInput() sends it as it is.';
    return [{ role: 'input', message: `${problem} ${OUTCOMES.elicitation} Convert it with z.toJSONSchema().` }];
  }
  return refusals.map(({ path, message }) => {
    const field = path[0] === 'properties' ? path[1] : undefined;
    const problem = field === undefined ? `"${path.join('.')}" of this form (${message})` : 'this field';
    return {
      role: 'input',
      at: atFields(field === undefined ? [] : [field]),
      message: `The SDK's client refuses ${problem}. ${OUTCOMES.elicitation} ${FLAT_FORM}`,
    };
  });
}
