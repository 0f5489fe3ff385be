// Turns `--run` into entries.
import path from 'node:path';
import { openProgram, outline } from '../../compiler/1-discover/index.js';
import { findEntries, programsOf } from '../../compiler/2-evaluate/find-entry/index.js';
import type { Overlay } from '../../compiler/2-evaluate/job.js';
import { overlayFor } from '../../compiler/2-evaluate/overlay.js';
import { UserError } from '../../model/errors.js';
import type { Entry } from '../../project/config.js';
import { relativePath } from '../../project/paths.js';
import { type Project, realFolder } from '../../project/project.js';
import { inPackage } from '../../project/workspace.js';
import { plain } from '../../report/terminal.js';
import { entriesOf } from '../cli/open-project.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import { openUnapplied, withoutSources } from './projects.js';

const NO_PROGRAM =
  '--run found no program: package.json has no "bin", "main" or "start" script that leads to a file. Build the project, or name the program with --entry <file> or --server "<command>".';

/** The flags for `openProjects`, with `found` set under `--run`. With `--entry`, only the settings are looked for. */
export async function resolveRun<Flags extends SourceFlags>(
  dir: string,
  flags: Flags,
  onProgress?: (step: string) => void,
  choose = (programs: Entry[]): Entry[] => programs,
): Promise<Flags> {
  if (!flags.run || flags.found) return flags;
  const root = realFolder(dir);
  const named = entriesOf(dir, { entry: flags.entry });
  const given = { args: flags.arg ?? [], env: flags.env ?? {} };
  const found: Entry[] = [];
  const failures: unknown[] = [];
  for (const project of openUnapplied(dir, { entry: flags.entry })) {
    const fromRoot = (entry: Entry): Entry => ({
      ...entry,
      file: relativePath(root, path.resolve(project.root, entry.file)),
    });
    const isNamed = (entry: Entry): boolean => named.some(({ file }) => file === fromRoot(entry).file);
    const searches =
      named.length > 0 ? project.config.entries.filter(isNamed).map(one => [one]) : [choose(programsOf(project))];
    for (const programs of searches.filter(({ length }) => length > 0)) {
      const overlay = overlayOf(project);
      await inPackage(project, () => findEntries(programs, { project, overlay, given, onProgress })).then(
        entries => found.push(...entries.map(fromRoot)),
        // Not every package of a workspace is a program.
        error => failures.push(error),
      );
    }
  }
  const fault = failures.find(error => !(error instanceof UserError) || named.length > 0);
  if (fault || found.length === 0) throw fault ?? failures[0] ?? new UserError(NO_PROGRAM);
  return { ...flags, found };
}

function overlayOf(project: Project): Overlay {
  const overlayAs = (read: Project): Overlay => overlayFor(read, outline(openProgram(read)));
  try {
    return overlayAs(project);
  } catch (error) {
    if (error instanceof UserError) return overlayAs(withoutSources(project));
    throw error;
  }
}

/** What `--run` ran, as the config would hold it. The values of `--env` are left out, since they may be real. */
export function describeRun({ found = [], env: given = {} }: SourceFlags): string[] {
  if (found.length === 0) return [];
  const entries = found.map(({ file, export: name, args, env }) => ({
    file,
    export: name,
    args: args.length > 0 ? args : undefined,
    env:
      Object.keys(env).length > 0
        ? { ...env, ...Object.fromEntries(Object.keys(given).map(key => [key, '…'])) }
        : undefined,
  }));
  return [
    plain(
      `Ran ${[...new Set(found.map(({ file }) => file))].join(' and ')}. To do so without --run, put this in mcp-aot.config.json:`,
    ),
    plain(`  "entries": ${JSON.stringify(entries)}`),
  ];
}
