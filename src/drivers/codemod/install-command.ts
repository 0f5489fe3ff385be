// How the user adds mcp-aot to a project.
import path from 'node:path';
import { isJsonObject } from '../../model/json.js';
import { readJsonFile } from '../../project/json-file.js';
import { ancestors, isFile, ownFile } from '../../project/paths.js';
import { isWorkspaceRoot } from '../../project/workspace.js';

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'package-lock.json': 'npm',
};

function packageManager(root: string): string {
  for (const folder of ancestors(root)) {
    const manifest = path.join(folder, 'package.json');
    const declared = readJsonFile(manifest, manifest)?.packageManager;
    if (typeof declared === 'string') return declared.split('@')[0]!;
    const found = Object.entries(LOCKFILES).find(([name]) => isFile(path.join(folder, name)));
    if (found) return found[1];
  }
  return 'npm';
}

/** The package is not on the registry, so the command names the place that this copy came from. */
export function installCommand(root: string): string {
  const own = ownFile('');
  const installer = path.basename(path.dirname(own)) === 'node_modules' ? path.resolve(own, '../..') : undefined;
  const { dependencies, devDependencies } =
    (installer && readJsonFile(path.join(installer, 'package.json'), 'package.json')) || {};
  const declared = [dependencies, devDependencies]
    .filter(isJsonObject)
    .map(group => group['mcp-aot'])
    .find(Boolean);
  const source =
    typeof declared !== 'string'
      ? `file:${path.resolve(own)}`
      : declared.startsWith('file:')
        ? `file:${path.resolve(installer!, declared.slice(5))}`
        : declared;
  const manager = packageManager(root);
  const spec = /[\s^]/.test(source) ? `"mcp-aot@${source}"` : `mcp-aot@${source}`;
  const atRoot = manager === 'pnpm' && isWorkspaceRoot(root) ? ' -w' : '';
  return `${manager} ${manager === 'npm' ? 'install' : 'add'} -D${atRoot} ${spec}`;
}

export function dependsOnMcpAot(root: string): boolean {
  return ancestors(root).some(folder => {
    const file = path.join(folder, 'package.json');
    const { dependencies, devDependencies } = readJsonFile(file, file) ?? {};
    return [dependencies, devDependencies].some(group => isJsonObject(group) && 'mcp-aot' in group);
  });
}
