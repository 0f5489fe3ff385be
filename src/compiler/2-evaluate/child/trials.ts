// Gives values to live schemas as the SDK would before it calls a handler.
import type { Registration } from '../../../model/catalog.js';
import { firstLine, messageOf } from '../../../model/errors.js';
import { VARIES } from '../../../model/inspection.js';
import { isJsonObject } from '../../../model/json.js';
import type { Issue, Trial, TrialResult, Verdict } from '../../../model/trials.js';
import type { SchemaHook } from '../job.js';
import type { Machine } from './machine.js';
import { spell } from './spelling.js';
import { fieldParsings } from './traits.js';
import { isZod } from './zod-tree.js';

interface StandardIssue {
  message: string;
  path?: (PropertyKey | { key: PropertyKey })[];
}

type StandardResult = { value?: unknown; issues?: StandardIssue[] };

interface Parser {
  safeParse(value: unknown): { data?: unknown; error?: { issues: StandardIssue[] } };
  '~standard': { validate(value: unknown): StandardResult | Promise<StandardResult> };
}

const MOST_ISSUES = 20;
const FROZEN_TIME = Date.UTC(2030, 0, 1);

const runTrials: SchemaHook<Trial[], TrialResult[][]> = (trials, registrations, schemaOf, { machine, contextOf }) => {
  const byName = new Map<string, Registration[]>();
  for (const one of registrations)
    byName.set(`${one.kind} ${one.name}`, [...(byName.get(`${one.kind} ${one.name}`) ?? []), one]);
  const callBehind = ({ json, fingerprint }: NonNullable<Trial['converted']>): Registration[] =>
    registrations
      .filter(({ sdk, schemas: [one] }) => !sdk && one?.facts && one.json === json && one.fingerprint === fingerprint)
      .slice(0, 1);
  return trials.map(({ kind, name, role, values, converted }) =>
    (converted ? callBehind(converted) : (byName.get(`${kind} ${name}`) ?? [])).flatMap(
      (registration): TrialResult[] => {
        const record = registration.schemas.find(one => converted ?? one.role === role);
        // v1 converts no prompt, so there is no record of its schema.
        const holder = record ?? (kind === 'prompt' ? registration.inspection : undefined);
        const schema = holder && schemaOf(holder as never);
        if (!schema || registration.isUpdate) return [];
        machine.enter(contextOf(registration));
        const result = { json: record?.json };
        if (!values)
          return [{ ...result, fields: isZod(schema) ? fieldParsings(schema, part => spell(part, machine)) : [] }];
        return [{ ...result, verdicts: atFrozenTime(() => values.map(value => verdictOn(schema, value, machine))) }];
      },
    ),
  );
};

export default runTrials;

/** Two runs must agree on what a schema makes of the clock. */
function atFrozenTime<Result>(work: () => Result): Result {
  const RealDate = Date;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length === 0 ? [FROZEN_TIME] : args, newTarget) as Date,
    get: (target, key) => (key === 'now' ? () => FROZEN_TIME : (Reflect.get(target, key) as unknown)),
  });
  try {
    return work();
  } finally {
    globalThis.Date = RealDate;
  }
}

function verdictOn(schema: object, value: unknown, machine: Machine): Verdict {
  const {
    value: verdict,
    failure,
    trace,
  } = machine.attempt((): Verdict => {
    const { value: first, issues } = parse(schema as Parser, value);
    if (issues) return { is: 'refused', issues: issues.slice(0, MOST_ISSUES).map(issueOf) };
    const received = asJson(first);
    // A second parse shows what is drawn at random, and a regex that remembers its last match.
    const again = parse(schema as Parser, value);
    if (again.issues) return { is: 'unknown', why: 'it passes only now and then' };
    return { is: 'accepted', received: steadyPart(received, asJson(again.value)) };
  });
  if (trace.dependsOnSettings) return { is: 'unknown', why: 'it depends on a setting or a file' };
  return verdict ?? { is: 'unknown', why: firstLine(messageOf(failure!.error)) };
}

function parse(schema: Parser, value: unknown): StandardResult {
  // A preprocess may edit what it is given.
  const copy = structuredClone(value);
  if (isZod(schema) && typeof schema.safeParse === 'function') {
    const { data, error } = schema.safeParse(copy);
    return { value: data, issues: error?.issues };
  }
  const result = schema['~standard'].validate(copy);
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new Error('it is checked asynchronously');
}

function issueOf({ path = [], message }: StandardIssue): Issue {
  const keys = path.map(step => (typeof step === 'object' ? step.key : step));
  return { path: keys.map(key => (typeof key === 'symbol' ? String(key) : key)), message };
}

function asJson(value: unknown): unknown {
  const text = JSON.stringify(value, function (this: Record<string, unknown>, key, shown: unknown) {
    const real = this[key];
    if (typeof real === 'bigint' || (typeof real === 'number' && !Number.isFinite(real)))
      return { [`(${typeof real})`]: String(real) };
    if (real instanceof Set || real instanceof Map) return { [`(${real.constructor.name})`]: [...real] };
    if (real instanceof RegExp) return { '(RegExp)': String(real) };
    return typeof real === 'object' && real !== shown ? { [`(${real!.constructor.name})`]: shown } : shown;
  });
  return JSON.parse(text ?? 'null');
}

function steadyPart(value: unknown, other: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(other)) return value.map((item, index) => steadyPart(item, other[index]));
  if (!isJsonObject(value) || !isJsonObject(other)) return value === other ? value : VARIES;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, steadyPart(field, other[key])]));
}
