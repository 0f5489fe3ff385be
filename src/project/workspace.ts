// The packages of an npm, pnpm, Yarn or Bun workspace.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Tinyglobby from 'tinyglobby';
import type * as Yaml from 'yaml';
import { firstLine, messageOf, UserError } from '../model/errors.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { dependencyNames, manifestIn } from './manifests.js';
import { ancestors, relativePath } from './paths.js';
import type { Project } from './project.js';
import { readTextFile } from './text-file.js';

const PNPM_FILE = 'pnpm-workspace.yaml';
// Libraries are loaded on first use, since most projects are no workspace and `generate` should start fast.
const require = createRequire(import.meta.url);

export function isWorkspaceRoot(folder: string): boolean {
  return memberFolders(folder).length > 0;
}

/** The real folders of the packages that a workspace's root lists, without the root. Empty for any other folder. */
export function memberFolders(root: string): string[] {
  const globs = memberGlobs(root);
  if (!Array.isArray(globs)) return [];
  const { globSync } = require('tinyglobby') as typeof Tinyglobby;
  const patterns = globs.map(glob => `${String(glob).replace(/\/+$/, '')}/package.json`);
  const manifests = globSync(patterns, { cwd: root, absolute: true, ignore: ['**/node_modules/**'] });
  return manifests
    .map(file => fs.realpathSync(path.dirname(file)))
    .filter(folder => folder !== root)
    .sort();
}

function memberGlobs(root: string): unknown {
  const pnpm = readTextFile(path.join(root, PNPM_FILE));
  const listed = pnpm && parseYaml(pnpm.text)?.packages;
  if (listed || !readTextFile(path.join(root, 'package.json'))?.text.includes('"workspaces"')) return listed;
  const { workspaces } = manifestIn(root);
  return isJsonObject(workspaces) ? workspaces.packages : workspaces;
}

function parseYaml(text: string): JsonObject | null {
  try {
    return (require('yaml') as typeof Yaml).parse(text.replace(/^\uFEFF/, '')) as JsonObject | null;
  } catch (error) {
    throw new UserError(`${PNPM_FILE}: invalid YAML: ${firstLine(messageOf(error))}`);
  }
}

/** The root and the packages of the workspace that a package belongs to. */
export function workspaceAround(folder: string): { root: string; members: string[] } | undefined {
  for (const root of ancestors(folder)) {
    const members = memberFolders(root);
    if (members.includes(folder) || (root === folder && members.length > 0)) return { root, members };
  }
  return undefined;
}

/** The folders of the other packages in a package's workspace, with its root. */
export function siblingsOf(folder: string): string[] {
  const workspace = workspaceAround(folder);
  return (workspace ? [workspace.root, ...workspace.members] : []).filter(other => other !== folder);
}

/** The packages of its workspace that list this one as a dependency. */
export function dependentsOf(folder: string): string[] {
  const { name } = manifestIn(folder);
  const mentions = (other: string): boolean =>
    readTextFile(path.join(other, 'package.json'))?.text.includes(JSON.stringify(name)) ?? false;
  return siblingsOf(folder)
    .filter(mentions)
    .filter(other => dependencyNames(manifestIn(other, folder)).includes(String(name)));
}

export function hasDependents(folder: string): boolean {
  return dependentsOf(folder).length > 0;
}

/** Runs a step for one package, and makes its failure say which. */
export async function inPackage<Result>({ workspace, root }: Project, step: () => Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw workspace ? withPackageName(error, workspace, root) : error;
  }
}

export function withPackageName(error: unknown, root: string, folder: string): unknown {
  if (!(error instanceof UserError) || folder === root) return error;
  if (!error.located) return new UserError(`In ${relativePath(root, folder)}: ${error.message}`);
  const { place, text } = error.located;
  return UserError.at({ ...place, file: relativePath(root, path.resolve(folder, place.file)) }, text);
}
