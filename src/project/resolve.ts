// Resolves imports as TypeScript and bundlers do, and leads from a package's build output back to its sources.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { moduleResolve } from 'import-meta-resolve';
import type { JsonObject } from '../model/json.js';
import { conditionsOf, manifestIn } from './manifests.js';
import { ModuleFiles } from './module-files.js';
import { isKnownLibrary, type ModuleFormat, packageFolders } from './packages.js';
import { findUp, isDependency, isInside, isRelative, isSourceFile, ownFile } from './paths.js';
import { folderOption, type Tsconfigs } from './tsconfig.js';

export type Target =
  | {
      kind: 'source';
      file: string;
      /** Set where conditions that only the user's tools know may pick another module: those that are sources. */
      alternatives?: string[];
    }
  /** `isForeign` is set for the generated folder of a linked package. */
  | { kind: 'generated'; name: string; isForeign?: boolean }
  | { kind: 'package' }
  | { kind: 'missing' };

export const BUILD_FOLDERS = ['dist', 'build', 'out'];

/** A package whose own manifest decides where a specifier leads: a linked one, or the importer's. */
interface OwningPackage {
  folder: string;
  manifest: JsonObject;
  /** What follows the package's name in the specifier. */
  subpath: string;
}

export class Resolver {
  private readonly tsconfigs: Tsconfigs;
  private readonly prefersSources: boolean;
  private readonly files = new ModuleFiles();
  private readonly owners = new Map<string, OwningPackage | undefined>();
  private readonly packageOf = packageFolders();

  /** With `prefersSources`, a package's entry in its build output stands for the source that it is built from. */
  constructor(tsconfigs: Tsconfigs, prefersSources: boolean) {
    this.tsconfigs = tsconfigs;
    this.prefersSources = prefersSources;
  }

  resolve(specifier: string, importer: string, format: ModuleFormat): Target {
    if (isRelative(specifier)) {
      const file = this.files.relativeTo(importer, specifier);
      return file ? { kind: 'source', file } : { kind: 'missing' };
    }
    if (isBuiltin(specifier)) return { kind: 'package' };
    const aliases = this.tsconfigs.of(importer)?.candidates(specifier) ?? [];
    const owner = this.ownerOf(specifier, importer);
    if (!owner && aliases.length === 0) return { kind: 'package' };

    const aliased = aliases.map(name => this.files.relativeTo(importer, name)).find(Boolean);
    const answers = this.conditionSets(importer, format, owner).flatMap(conditions => {
      const declared = owner && declaredPath(owner, specifier, conditions);
      // With no `exports`, a package's folder is searched like any other.
      const isPlain = owner && !owner.manifest.exports && !specifier.startsWith('#');
      const named = isPlain ? path.join(owner.folder, owner.subpath || path.sep) : declared;
      const found = aliased ?? (named && this.files.relativeTo(importer, named));
      return (owner && this.inSources(owner, found ?? declared)) ?? found ?? [];
    });
    const [file, ...others] = new Set(answers);
    const isSource = (name: string): boolean => !isDependency(name) && (isSourceFile(name) || name.endsWith('.json'));
    if (!file || !isSource(file) || (!owner && isLibraryFile(specifier, file))) return { kind: 'package' };
    return { kind: 'source', file, ...(others.length > 0 && { alternatives: others.filter(isSource) }) };
  }

  /** The paths that a specifier may mean, whether or not a file is there. */
  intendedPaths(specifier: string, importer: string, format: ModuleFormat): string[] {
    if (isRelative(specifier)) return [path.resolve(path.dirname(importer), specifier)];
    const aliased = (this.tsconfigs.of(importer)?.candidates(specifier) ?? []).map(name => path.resolve(name));
    const owner = specifier.startsWith('#') ? this.ownerOf(specifier, importer) : undefined;
    const sets = owner ? this.conditionSets(importer, format, owner) : [];
    return [...aliased, ...sets.flatMap(conditions => declaredPath(owner!, specifier, conditions) ?? [])];
  }

  /** What Node and tsconfig give comes first. Each other set has a condition more or less, as a bundler may. */
  private conditionSets(importer: string, format: ModuleFormat, owner: OwningPackage | undefined): string[][] {
    const custom = this.tsconfigs.of(importer)?.options.customConditions ?? [];
    const loading = format === 'esm' ? 'import' : 'require';
    const known = ['node', loading, ...custom];
    const mentioned = new Set(conditionsOf([owner?.manifest.imports, owner?.manifest.exports]));
    const open = [...mentioned].filter(name => !known.includes(name) && !/^(default$|types)/.test(name));
    if (mentioned.size === 0) return [known];
    return [known, ['node', loading], [loading], ...open.flatMap(name => [[name, ...known], [name, loading], [name]])];
  }

  private ownerOf(specifier: string, importer: string): OwningPackage | undefined {
    const from = this.packageOf(importer) ?? path.dirname(importer);
    const key = `${specifier.startsWith('#') ? path.dirname(importer) : from}\n${specifier}`;
    if (!this.owners.has(key)) this.owners.set(key, findOwner(specifier, path.dirname(importer)));
    return this.owners.get(key);
  }

  /** The source from which the package's entry is, or will be, built. */
  private inSources(owner: OwningPackage, built: string | undefined): string | undefined {
    if (!built || !this.prefersSources) return undefined;
    const { folder } = owner;
    const guess = [path.join(folder, 'src'), folder];
    const layouts = [
      ...this.tsconfigs.near(folder).map(config => ({
        output: folderOption(config, 'outDir'),
        inputs: [folderOption(config, 'rootDir') ?? [], guess].flat(),
      })),
      ...BUILD_FOLDERS.map(name => ({ output: path.join(folder, name), inputs: guess })),
    ];
    const stems = layouts.flatMap(({ output, inputs }) => {
      if (!output || output === folder || !isInside(output, built)) return [];
      const stem = path.relative(output, built).replace(/\.[cm]?jsx?$/, '');
      return inputs.flatMap(input => [stem, stem.replace(/^(esm?|cjs|mjs)[\\/]/, '')].map(s => path.join(input, s)));
    });
    return stems.map(stem => this.files.relativeTo(path.join(folder, 'index.ts'), stem)).find(Boolean);
  }
}

function findOwner(specifier: string, from: string): OwningPackage | undefined {
  if (isKnownLibrary(specifier)) return undefined;
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(specifier) ?? [];
  const nearest = findUp(from, ['package.json']);
  const own = nearest ? manifestIn(path.dirname(nearest)) : {};
  if (nearest && (specifier.startsWith('#') || (own.name === name && own.exports)))
    return { folder: path.dirname(nearest), manifest: own, subpath };
  const installed = findUp(from, [`node_modules/${name}/package.json`]);
  const folder = installed && fs.realpathSync(path.dirname(installed));
  // A build script imports mcp-aot, which may be linked too, and is never part of a server.
  const isLinked = folder && !isDependency(folder) && folder !== ownFile('');
  return isLinked ? { folder, manifest: manifestIn(folder, from), subpath } : undefined;
}

/** Where the manifest sends a specifier. Node's algorithm names the file even when it is not there. */
function declaredPath(
  { folder, manifest, subpath }: OwningPackage,
  specifier: string,
  conditions: string[],
): string | undefined {
  const isInternal = specifier.startsWith('#');
  if (!isInternal && !manifest.exports) {
    const main = subpath || manifest.main || manifest.module;
    return typeof main === 'string' ? path.join(folder, main) : undefined;
  }
  try {
    const request = isInternal ? specifier : `${String(manifest.name)}${subpath}`;
    return fileURLToPath(moduleResolve(request, pathToFileURL(path.join(folder, 'package.json')), new Set(conditions)));
  } catch (error) {
    const { url } = error as { url?: string };
    return url?.startsWith('file:') ? fileURLToPath(url) : undefined;
  }
}

/** Whether a file outside node_modules belongs to a linked copy of the SDK or of a schema library. */
export function isLibraryFile(specifier: string, file: string): boolean {
  const manifest = isKnownLibrary(specifier) && findUp(path.dirname(file), ['package.json']);
  if (!manifest) return false;
  const { name } = manifestIn(path.dirname(manifest));
  // A library's build folders have a package.json with no name.
  return typeof name !== 'string' || isKnownLibrary(name);
}
