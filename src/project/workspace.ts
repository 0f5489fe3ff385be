// The packages of an npm, pnpm, Yarn or Bun workspace.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Tools from '@manypkg/tools';
import { firstLine, messageOf, UserError } from '../model/errors.js';
import { dependencyNames, manifestIn } from './manifests.js';
import { ancestors, isFile, relativePath } from './paths.js';
import type { Project } from './project.js';
import { readTextFile } from './text-file.js';

export function isWorkspaceRoot(folder: string): boolean {
  return memberFolders(folder).length > 0;
}

/** The real folders of the packages that a workspace's root lists, without the root. Empty for any other folder. */
export function memberFolders(root: string): string[] {
  const isPnpm = isFile(path.join(root, 'pnpm-workspace.yaml'));
  if (!isPnpm && !readTextFile(path.join(root, 'package.json'))?.text.includes('"workspaces"')) return [];
  // Loaded only here, since most projects are no workspace and `generate` should start fast.
  const { PnpmTool, YarnTool } = createRequire(import.meta.url)('@manypkg/tools') as typeof Tools;
  try {
    // Yarn's reader takes both forms of "workspaces", and unlike the test for a root it asks for no lockfile.
    const tool =
      isPnpm && PnpmTool.isMonorepoRootSync(root) ? PnpmTool : manifestIn(root).workspaces ? YarnTool : undefined;
    const folders = tool?.getPackagesSync(root).packages.map(({ dir }) => fs.realpathSync(dir)) ?? [];
    return folders.filter(folder => folder !== root);
  } catch (error) {
    const file = isPnpm ? 'pnpm-workspace.yaml' : 'package.json';
    throw new UserError(`${file}: the workspace's packages cannot be listed: ${firstLine(messageOf(error))}`);
  }
}

/** The root and the packages of the workspace that a package belongs to. */
function workspaceAround(folder: string): { root: string; members: string[] } | undefined {
  for (const root of ancestors(folder)) {
    const members = memberFolders(root);
    if (members.includes(folder) || (root === folder && members.length > 0)) return { root, members };
  }
  return undefined;
}

/** Whether another package of its workspace lists this one as a dependency. */
export function hasDependents(folder: string): boolean {
  const workspace = workspaceAround(folder);
  const { name } = manifestIn(folder);
  return [...(workspace ? [workspace.root, ...workspace.members] : [])].some(
    other => other !== folder && dependencyNames(manifestIn(other, folder)).includes(String(name)),
  );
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
