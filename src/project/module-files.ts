// From a path as an import spells it to the file that TypeScript or a bundler would take.
import fs from 'node:fs';
import path from 'node:path';
import { manifestIn } from './manifests.js';
import { isFile, isTypeScript } from './paths.js';

const TYPED = ['.ts', '.tsx', '.mts', '.cts'];
const PLAIN = ['.js', '.jsx', '.mjs', '.cjs', '.json'];
const COMPILED_FROM: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.jsx'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
};

export class ModuleFiles {
  private readonly found = new Map<string, string | undefined>();

  /** A real path. Where both are there, TypeScript takes a source and JavaScript the compiled file. */
  relativeTo(importer: string, specifier: string): string | undefined {
    const target = path.resolve(path.dirname(importer), specifier);
    const isTyped = isTypeScript(importer);
    const namesFolder = /(^|[\\/])\.{0,2}$/.test(specifier);
    const key = `${isTyped} ${namesFolder} ${target}`;
    if (!this.found.has(key)) {
      const file = (namesFolder ? undefined : asFile(target, isTyped)) ?? asFolder(target, isTyped);
      this.found.set(key, file && fs.realpathSync(file));
    }
    return this.found.get(key);
  }
}

function asFile(target: string, isTyped: boolean): string | undefined {
  const extension = path.extname(target);
  const sources = (COMPILED_FROM[extension] ?? []).map(other => target.slice(0, -extension.length) + other);
  const completed = (isTyped ? [...TYPED, ...PLAIN] : [...PLAIN, ...TYPED]).map(end => target + end);
  return [...(isTyped ? [...sources, target] : [target, ...sources]), ...completed].find(isFile);
}

function asFolder(folder: string, isTyped: boolean): string | undefined {
  const { main, module } = isFile(path.join(folder, 'package.json')) ? manifestIn(folder) : {};
  const entries = [main, module].flatMap(name => (typeof name === 'string' ? [path.join(folder, name)] : []));
  return [...entries.flatMap(entry => [entry, path.join(entry, 'index')]), path.join(folder, 'index')]
    .map(target => asFile(target, isTyped))
    .find(Boolean);
}
