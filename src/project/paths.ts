import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const SOURCE_EXTENSION = /\.[cm]?[jt]sx?$/;

export function isSourceFile(file: string): boolean {
  return SOURCE_EXTENSION.test(file) && !/\.d\.[cm]?ts$/.test(file);
}

export function isTypeScript(file: string): boolean {
  return /\.[cm]?tsx?$/.test(file);
}

export function relativePath(from: string, to: string): string {
  return path.relative(from, to).replaceAll(path.sep, '/');
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

export function isFile(file: string): boolean {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** The folder and each one above it. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export function findUp(folder: string, names: string[]): string | undefined {
  return ancestors(folder)
    .flatMap(above => names.map(name => path.join(above, name)))
    .find(isFile);
}

/** A file of mcp-aot's own package. */
export function ownFile(name: string): string {
  // The build moves this code into a chunk, at another depth.
  return path.join(findUp(path.dirname(fileURLToPath(import.meta.url)), ['package.json'])!, '..', name);
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier) || path.isAbsolute(specifier);
}

export function isDependency(file: string): boolean {
  return file.split(path.sep).includes('node_modules');
}
