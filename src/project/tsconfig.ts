import path from 'node:path';
import { createFilesMatcher, createPathsMatcher, parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';
import { messageOf, UserError } from '../model/errors.js';
import { readJsonFile } from './json-file.js';

export interface Tsconfig {
  file: string;
  options: NonNullable<TsConfigJsonResolved['compilerOptions']>;
  includes(file: string): boolean;
  /** Where `paths` and `baseUrl` send a specifier. */
  candidates(specifier: string): string[];
}

export function loadTsconfig(root: string): Tsconfig | undefined {
  const file = path.join(root, 'tsconfig.json');
  // The library accepts broken JSON in silence.
  if (!readJsonFile(file, 'tsconfig.json')) return undefined;
  try {
    const result = { path: file, config: parseTsconfig(file) };
    const matchFile = createFilesMatcher(result);
    const matchPath = createPathsMatcher(result);
    return {
      file,
      options: result.config.compilerOptions ?? {},
      includes: source => matchFile(source) !== undefined,
      candidates: specifier => matchPath?.(specifier) ?? [],
    };
  } catch (error) {
    throw new UserError(`tsconfig.json: ${messageOf(error)}`);
  }
}
