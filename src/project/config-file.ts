// Questions about the config file as it is written, not about the settings that result.
import path from 'node:path';
import type { Location } from '../model/location.js';
import { CONFIG_FILE } from './config.js';
import { readJsonFile } from './json-file.js';
import { readTextFile } from './text-file.js';

/** Where a text first stands in a project's config file, or else the file's start. */
export function placeInConfig(root: string, text: string): Location {
  const source = readTextFile(path.join(root, CONFIG_FILE))?.text ?? '';
  const lines = source.slice(0, Math.max(0, source.indexOf(text))).split('\n');
  return { file: CONFIG_FILE, line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** The keys that bear on one package. At a workspace's root, `exclude` also picks packages. */
export function packageSettings(root: string): string[] {
  const keys = Object.keys(readJsonFile(path.join(root, CONFIG_FILE), CONFIG_FILE) ?? {});
  return keys.filter(key => key !== '$schema' && key !== 'exclude');
}
