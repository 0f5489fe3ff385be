import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../model/errors.js';
import { type Entry, loadConfig } from '../../project/config.js';
import { isFile, relativePath } from '../../project/paths.js';
import { Project, realFolder } from '../../project/project.js';
import { coversPackages, workspaceProjects } from '../../project/workspace-projects.js';
import type { EntryFlags } from './usage/entries.js';

export type { EntryFlags };

/**
 * The projects that a command covers: the one in `dir`, or the packages of the workspace whose root it is, each after
 * those that it imports. The entries of `--entry` are added to those of the config.
 */
export function openProjects(dir: string, flags: EntryFlags): Project[] {
  const entries = entriesOf(dir, flags);
  const root = realFolder(dir);
  const inWorkspace = (folder: string, own: Entry[]): Project => withEntries(folder, own).draft({ workspace: root });
  const packages = coversPackages(root) ? workspaceProjects(root, entries, inWorkspace) : [];
  return packages.some(project => project.root !== root) ? packages : [withEntries(root, entries)];
}

/** What a report's paths are relative to: the one project, or a stand-in with no sources at the workspace's root. */
export function baseOf([first]: Project[]): Project {
  return first!.workspace ? new Project({ root: first!.workspace }, []) : first!;
}

function withEntries(root: string, given: Entry[]): Project {
  if (given.length === 0) return new Project({ root });
  const { entries } = loadConfig(root);
  const added = given.filter(entry => !entries.some(known => covers(known, entry)));
  return new Project({ root, entries: [...entries, ...added] });
}

/** The entries of the command line, with their files relative to `dir`. */
export function entriesOf(dir: string, { entry: given = [], env, arg, found }: EntryFlags): Entry[] {
  if (found) return found;
  if (given.length === 0 && (env || arg))
    throw new UserError(`${env ? '--env' : '--arg'} sets up an entry, so it needs --entry <file> or --run.`);
  return [...new Set(given)].map(text => ({ ...parseEntry(dir, text), args: arg ?? [], env: env ?? {} }));
}

/** A file named with no settings means the entry that the config has for it. With others, it is one more run. */
export function covers(known: Entry, { file, export: name, args, env }: Entry): boolean {
  if (path.normalize(known.file) !== path.normalize(file) || known.export !== name) return false;
  const isBare = args.length === 0 && Object.keys(env).length === 0;
  return isBare || isDeepStrictEqual([[...known.args], { ...known.env }], [args, env]);
}

/** The file is relative to the project, or failing that to the working folder, where a shell completes it. */
function parseEntry(dir: string, text: string): Pick<Entry, 'file' | 'export'> {
  const [, name = text, exported] = /^(.+)#([\w$]+)$/.exec(text) ?? [];
  const file = [path.resolve(dir, name), path.resolve(name)].find(isFile) ?? path.resolve(dir, name);
  return { file: relativePath(path.resolve(dir), file), export: exported };
}

/** The start of a command to suggest, which names the folder again if the user did. */
export function commandFor(name: string, dir: string): string {
  if (path.resolve(dir) === process.cwd()) return name;
  return `${name} ${/^[\w./-]+$/.test(dir) ? dir : `"${dir}"`}`;
}
