// Asks Ajv, the validator of the SDK's clients, about listed JSON.
import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import { createAjv, type Dialect, DIALECTS } from '../../contract/ajv.js';
import { firstLine, messageOf } from '../../model/errors.js';
import type { JsonObject } from '../../model/json.js';
import { fromPointer } from '../../model/pointer.js';
import { cached } from '../../program/cached.js';
import { isPlainSchema, plainlyAccepts } from './plainly-valid.js';

export interface Fault {
  pointer: string[];
  message: string;
}

const engines = new Map<Dialect, Ajv>();
/** Compiling is slow, many tools share a field such as `limit`, and an editor asks again after each edit. */
const refusals = new Map<string, Fault | undefined>();
const MOST_REMEMBERED = 10_000;

function engineFor(dialect: Dialect): Ajv {
  // `multipleOfPrecision` forgives rounding.
  const options = { allErrors: true, addUsedSchema: false, verbose: true, multipleOfPrecision: 9 };
  return cached(engines, dialect, () => createAjv(dialect, options));
}

/** For each keyword that the dialect's meta-schema refuses, the first reason. */
export function metaSchemaFaults(json: JsonObject, dialect: Dialect): (Fault & { value: unknown })[] {
  if (isPlainSchema(json)) return [];
  const validate = engineFor(dialect).getSchema(DIALECTS[dialect].id) as ValidateFunction;
  if (validate(json)) return [];
  const errors = validate.errors!;
  // A keyword that holds a schema or a list of them also fails for whichever it is not.
  const isInnermost = ({ instancePath }: ErrorObject, index: number): boolean =>
    errors.findIndex(other => other.instancePath === instancePath) === index &&
    !errors.some(other => other.instancePath.startsWith(`${instancePath}/`));
  return errors.filter(isInnermost).map(error => ({ ...toFault(error), value: error.data }));
}

export function compileError(json: JsonObject, dialect: Dialect): string | undefined {
  try {
    compile(json, dialect);
    return undefined;
  } catch (error) {
    return firstLine(messageOf(error));
  }
}

/** Why a schema refuses a value. Undefined if it accepts it, or cannot be compiled. */
export function refusal(json: JsonObject, value: unknown, dialect: Dialect): Fault | undefined {
  if (plainlyAccepts(json, value)) return undefined;
  if (refusals.size > MOST_REMEMBERED) refusals.clear();
  return cached(refusals, JSON.stringify([dialect, json, value]), () => {
    try {
      const validate = compile(json, dialect);
      return validate(value) ? undefined : toFault(validate.errors!.at(-1)!);
    } catch {
      return undefined;
    }
  });
}

function compile(json: JsonObject, dialect: Dialect): ValidateFunction {
  const engine = engineFor(dialect);
  try {
    return engine.compile(json);
  } finally {
    // Ajv would keep it for as long as a watcher runs, and let one tool's `$id` answer another's `$ref`.
    engine.removeSchema();
  }
}

function toFault({ instancePath, message = 'is invalid' }: ErrorObject): Fault {
  return { pointer: fromPointer(instancePath), message };
}
