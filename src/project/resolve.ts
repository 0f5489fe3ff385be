import fs from 'node:fs';
import path from 'node:path';
import { isJsonObject } from '../model/json.js';
import { isImportableName } from './generated/names.js';
import { readJsonFile } from './json-file.js';
import { isKnownLibrary, resolvePackage } from './packages.js';
import { findUp, isFile, isSourceFile, SOURCE_EXTENSION } from './paths.js';
import type { Tsconfig } from './tsconfig.js';

export type Target =
  { kind: 'source'; file: string } | { kind: 'generated'; name: string } | { kind: 'package' } | { kind: 'missing' };

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

/** Resolves as TypeScript and bundlers do. A module in `outDir` is known by name, whether or not it is on disk. */
export function resolveImport(specifier: string, importer: string, outDir: string, tsconfig?: Tsconfig): Target {
  const isRelative = /^\.\.?(\/|$)/.test(specifier) || path.isAbsolute(specifier);
  const bases = isRelative
    ? [path.resolve(path.dirname(importer), specifier)]
    : [...(tsconfig?.candidates(specifier) ?? []), ...subpathImports(specifier, importer)];
  for (const base of bases.map(candidate => path.resolve(candidate))) {
    const name = path.basename(base).replace(SOURCE_EXTENSION, '');
    if (path.dirname(base) === outDir && isImportableName(name)) return { kind: 'generated', name };
    const file = findModule(base);
    if (file && (isRelative || !isDependency(file))) return { kind: 'source', file: fs.realpathSync(file) };
  }
  if (isRelative) return { kind: 'missing' };
  // A workspace package is linked, not installed, and is read like the project's own code.
  const linked = isKnownLibrary(specifier) ? undefined : resolvePackage(specifier, importer, 'esm');
  const isLinked = linked && path.isAbsolute(linked) && !isDependency(linked) && isSourceFile(linked);
  return isLinked ? { kind: 'source', file: linked } : { kind: 'package' };
}

function isDependency(file: string): boolean {
  return file.split(path.sep).includes('node_modules');
}

function findModule(base: string): string | undefined {
  const typescript = base.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
  const suffixes = [...EXTENSIONS, ...EXTENSIONS.map(extension => `${path.sep}index${extension}`)];
  return [typescript, base, `${typescript}x`, ...suffixes.map(suffix => base + suffix)].find(isFile);
}

/** The targets of a `#name` in package.json's `imports`, under any condition. */
function subpathImports(specifier: string, importer: string): string[] {
  const manifest = specifier.startsWith('#') && findUp(path.dirname(importer), ['package.json']);
  const imports = manifest && readJsonFile(manifest, manifest)?.imports;
  if (!manifest || !isJsonObject(imports)) return [];
  const leaves = (target: unknown): string[] =>
    typeof target === 'string' ? [target] : Object.values(target ?? {}).flatMap(leaves);
  return Object.entries(imports).flatMap(([pattern, target]) => {
    const [prefix = '', suffix] = pattern.split('*');
    const matches =
      suffix === undefined ? specifier === prefix : specifier.startsWith(prefix) && specifier.endsWith(suffix);
    const star = specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0));
    return matches ? leaves(target).map(leaf => path.join(path.dirname(manifest), leaf.replaceAll('*', star))) : [];
  });
}
