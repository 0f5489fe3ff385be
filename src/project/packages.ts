import fs from 'node:fs';
import { isBuiltin, createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { moduleResolve } from 'import-meta-resolve';
import coerce from 'semver/functions/coerce.js';
import gte from 'semver/functions/gte.js';
import { UserError } from '../model/errors.js';
import { readJsonFile } from './json-file.js';
import { isPackageFolder, manifestIn } from './manifests.js';
import { ancestors, findUp, relativePath } from './paths.js';

export type ModuleFormat = 'esm' | 'cjs';

export interface InstalledPackage {
  folder: string;
  version: string;
}

/** By the text of a manifest, since that of an SDK is long and is asked for many times on every edit. */
const versions = new Map<string, string>();

export function installedPackage(name: string, from: string): InstalledPackage | undefined {
  const manifest = findUp(from, [`node_modules/${name}/package.json`]);
  if (!manifest) return undefined;
  const text = fs.readFileSync(manifest, 'utf8');
  if (!versions.has(text)) versions.set(text, String(readJsonFile(manifest, manifest)?.version));
  return { folder: fs.realpathSync(path.dirname(manifest)), version: versions.get(text)! };
}

/** The package that holds a file. */
export function packageAround(file: string): InstalledPackage | undefined {
  const folder = packageFolders()(file);
  return folder === undefined ? undefined : { folder, version: String(manifestIn(folder).version) };
}

/** Gives a function from a file to the folder of its package, which remembers what it has read. */
export function packageFolders(): (file: string) => string | undefined {
  const known = new Map<string, string | undefined>();
  return function folderOf(file): string | undefined {
    const folder = path.dirname(file);
    if (folder === file) return undefined;
    if (!known.has(folder)) known.set(folder, isPackageFolder(folder) ? folder : folderOf(folder));
    return known.get(folder);
  };
}

/** Packages are found, and loaded by the child processes, through node_modules. Plug'n'Play has none. */
export function refusePlugAndPlay(root: string): void {
  const map = findUp(root, ['.pnp.cjs']);
  if (!map || ancestors(root).some(folder => fs.existsSync(path.join(folder, 'node_modules/@modelcontextprotocol'))))
    return;
  throw new UserError(
    `${relativePath(root, map)}: Yarn Plug'n'Play is not supported. Set "nodeLinker: node-modules" in .yarnrc.yml, and run "yarn install".`,
  );
}

/** The file that Node would load for a package specifier, or the name of a built-in module. */
export function resolvePackage(specifier: string, importer: string, format: ModuleFormat): string | undefined {
  if (isBuiltin(specifier)) return specifier;
  const byImport = (): string =>
    fileURLToPath(moduleResolve(specifier, pathToFileURL(importer), new Set(['node', 'import'])));
  const byRequire = (): string => createRequire(importer).resolve(specifier);
  // Bundlers accept what either would, such as a subpath with no extension.
  const withExtension = (): string => createRequire(importer).resolve(`${specifier}.js`);
  for (const attempt of format === 'esm' ? [byImport, byRequire, withExtension] : [byRequire, byImport]) {
    try {
      return attempt();
    } catch {
      continue;
    }
  }
  return undefined;
}

/** A prerelease counts as its release, and a package with no version, such as a checkout, as the newest. */
export function isVersionAtLeast(version: string, least: string): boolean {
  const known = coerce(version);
  return !known || gte(known, coerce(least)!);
}

/** The SDK and the schema libraries, which are never read as a project's own code, even where they are linked. */
export function isKnownLibrary(specifier: string): boolean {
  return /^(@modelcontextprotocol\/|zod($|\/)|zod-to-json-schema$)/.test(specifier);
}
