import path from 'node:path';
import { parseTree, getNodeValue, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../model/errors.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { readTextFile } from './text-file.js';

/** Reads a JSON object, which may have a byte-order mark. Node allows no comments or trailing commas in package.json. */
export function readJsonFile(file: string, label: string): JsonObject | undefined {
  const stored = readTextFile(file, label);
  if (stored?.encoding === 'latin1' && !file.endsWith('package.json') && !file.endsWith('tsconfig.json')) {
    throw new UserError(`${label}: is not valid UTF-8. Save it as UTF-8.`);
  }
  return stored && parseJson(stored.text, label, path.basename(file) === 'package.json');
}

function parseJson(source: string, label: string, isStrict: boolean): JsonObject {
  const text = source.replace(/^\uFEFF/, '');
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, {
    allowTrailingComma: !isStrict,
    allowEmptyContent: !isStrict,
    disallowComments: isStrict,
  });
  const [error] = errors;
  if (error) {
    const lines = text.slice(0, error.offset).split(/\r\n?|\n/);
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw UserError.at(
      { file: label, line: lines.length, column: lines.at(-1)!.length + 1 },
      `invalid JSON: ${cause.toLowerCase()}.`,
    );
  }
  const value: unknown = tree ? getNodeValue(tree) : {};
  if (!isJsonObject(value)) throw new UserError(`${label}: must hold a JSON object.`);
  return value;
}
