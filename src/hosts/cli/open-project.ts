import fs from 'node:fs';
import path from 'node:path';
import { type Entry, loadConfig } from '../../project/config.js';
import { isFile, relativePath } from '../../project/paths.js';
import { Project } from '../../project/project.js';

export interface EntryFlags {
  entry?: string[];
}

/** The project, with the entries of `--entry` added to those of its config. */
export function openProject(dir: string, { entry: given = [] }: EntryFlags): { project: Project; newEntries: Entry[] } {
  if (given.length === 0 || !fs.existsSync(dir)) return { project: new Project({ root: dir }), newEntries: [] };
  const { entries } = loadConfig(dir);
  const isKnown = (entry: Entry): boolean =>
    entries.some(known => path.normalize(known.file) === path.normalize(entry.file) && known.export === entry.export);
  const newEntries = [...new Set(given)].map(text => parseEntry(dir, text)).filter(entry => !isKnown(entry));
  return { project: new Project({ root: dir, entries: [...entries, ...newEntries] }), newEntries };
}

/** The file is relative to the project, or failing that to the working folder, where a shell completes it. */
function parseEntry(dir: string, text: string): Entry {
  const [, name = text, exported] = /^(.+)#([\w$]+)$/.exec(text) ?? [];
  const file = [path.resolve(dir, name), path.resolve(name)].find(isFile) ?? path.resolve(dir, name);
  return { file: relativePath(path.resolve(dir), file), export: exported, args: [], env: {} };
}
