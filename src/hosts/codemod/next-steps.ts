// What `init` leaves for the user to do.
import path from 'node:path';
import { isJsonObject } from '../../model/json.js';
import { readJsonFile } from '../../project/json-file.js';
import { pathMatcher } from '../../project/list-sources.js';
import { ancestors, findUp, isFile, isTypeScript, ownFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';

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
function installCommand(root: string): string {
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
  return `${manager} ${manager === 'npm' ? 'install' : 'add'} -D ${spec}`;
}

export function dependsOnMcpAot(root: string): boolean {
  return ancestors(root).some(folder => {
    const file = path.join(folder, 'package.json');
    const { dependencies, devDependencies } = readJsonFile(file, file) ?? {};
    return [dependencies, devDependencies].some(group => isJsonObject(group) && 'mcp-aot' in group);
  });
}

export function nextSteps(
  project: Project,
  script: string | undefined,
  generated: string[],
  incompatible: string[],
): string[] {
  const { root } = project;
  const outDir = project.relative(project.outDir);
  const published = readJsonFile(path.join(root, 'package.json'), 'package.json')?.files;
  const isUnpublished =
    Array.isArray(published) &&
    !generated.some(isTypeScript) &&
    !pathMatcher(published.map(String).filter(name => name && !name.startsWith('!')))(`${outDir}/runtime.js`);
  const biomeConfig = findUp(root, ['biome.json', 'biome.jsonc']);
  return [
    !dependsOnMcpAot(root) && `Add mcp-aot as a dev dependency: ${installCommand(root)}`,
    script === undefined &&
      'There is no package.json here, so run "mcp-aot generate" yourself after changing a schema.',
    script !== undefined && script !== 'build' && `Run the "${script}" script after changing a schema.`,
    isUnpublished && `Add "${outDir}" to "files" in package.json, or the published package will lack it.`,
    biomeConfig &&
      !generated.includes('biome.jsonc') &&
      `Add "${outDir}" to "files.ignore" in ${project.relative(biomeConfig)}.`,
    ...incompatible.map(
      file => `${project.relative(file)} was left alone: it is in another module format or language than ${outDir}.`,
    ),
    `Commit ${outDir}, and run "mcp-aot generate --check" in CI.`,
  ].filter(step => typeof step === 'string');
}
