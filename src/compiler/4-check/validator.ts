// Asks Ajv, the validator of the SDK's clients, about listed JSON.
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { firstLine, messageOf } from '../../model/errors.js';
import type { JsonObject } from '../../model/json.js';

const DIALECTS = {
  'draft-07': { Engine: Ajv, id: 'http://json-schema.org/draft-07/schema' },
  '2019-09': { Engine: Ajv2019, id: 'https://json-schema.org/draft/2019-09/schema' },
  '2020-12': { Engine: Ajv2020, id: 'https://json-schema.org/draft/2020-12/schema' },
};

export type Dialect = keyof typeof DIALECTS;

export interface Fault {
  pointer: string[];
  message: string;
}

const engines = new Map<Dialect, Ajv>();

/** Set up as the clients do it, apart from options that make it quiet and quick, and forgive rounding. */
function engineFor(dialect: Dialect): Ajv {
  if (!engines.has(dialect)) {
    const own = {
      logger: false,
      addUsedSchema: false,
      verbose: true,
      multipleOfPrecision: 9,
      code: { optimize: false },
    } as const;
    const engine = new DIALECTS[dialect].Engine({ strict: false, validateSchema: false, allErrors: true, ...own });
    engines.set(dialect, formats.default(engine));
  }
  return engines.get(dialect)!;
}

/** Undefined for a schema with no label, or with that of a dialect that Ajv does not know. */
export function declaredDialect({ $schema }: JsonObject): Dialect | undefined {
  return (Object.keys(DIALECTS) as Dialect[]).find(name => String($schema).includes(name));
}

/** For each keyword that the dialect's meta-schema refuses, the first reason. */
export function metaSchemaFaults(json: JsonObject, dialect: Dialect): (Fault & { value: unknown })[] {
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
  try {
    const validate = compile(json, dialect);
    return validate(value) ? undefined : toFault(validate.errors!.at(-1)!);
  } catch {
    return undefined;
  }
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
  const segments = instancePath.split('/').slice(1);
  return { pointer: segments.map(segment => segment.replaceAll('~1', '/').replaceAll('~0', '~')), message };
}
