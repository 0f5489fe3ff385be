// Questions that a package.json answers.
import path from 'node:path';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { readJsonFile } from './json-file.js';
import { relativePath } from './paths.js';
import { readTextFile } from './text-file.js';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

/** Empty where the folder has none. An error names the file as seen from `base`. */
export function manifestIn(folder: string, base = folder): JsonObject {
  const file = path.join(folder, 'package.json');
  return readJsonFile(file, relativePath(base, file)) ?? {};
}

/** A package.json with no name only sets the module format of a folder. */
export function isPackageFolder(folder: string): boolean {
  return readTextFile(path.join(folder, 'package.json'))?.text.includes('"name"') ?? false;
}

export function scriptsIn(folder: string): Record<string, string> {
  const { scripts } = manifestIn(folder);
  return Object.fromEntries(Object.entries(isJsonObject(scripts) ? scripts : {}).map(([k, v]) => [k, String(v)]));
}

export function dependencyNames(manifest: JsonObject): string[] {
  return DEPENDENCY_FIELDS.flatMap(field => (isJsonObject(manifest[field]) ? Object.keys(manifest[field]) : []));
}

/** Every string in a field such as `bin` or `exports`. */
export function leavesOf(field: unknown): string[] {
  return typeof field === 'string' ? [field] : Object.values(field ?? {}).flatMap(leavesOf);
}

/** The conditions that a field such as `imports` or `exports` mentions. */
export function conditionsOf(field: unknown): string[] {
  if (Array.isArray(field)) return field.flatMap(conditionsOf);
  if (!isJsonObject(field)) return [];
  return Object.entries(field).flatMap(([key, value]) => [...(/^[.#]/.test(key) ? [] : [key]), ...conditionsOf(value)]);
}
