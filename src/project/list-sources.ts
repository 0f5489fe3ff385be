import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import { UserError } from '../model/errors.js';
import { type Config, CONFIG_FILE } from './config.js';
import { ancestors, isFile, isSourceFile, relativePath } from './paths.js';
import { readTextFile, systemCause } from './text-file.js';
import type { Tsconfig } from './tsconfig.js';

const TEST_PATH = /(^|\/)(tests?|e2e|__tests__|__mocks__|__fixtures__|__testfixtures__)\/|\.(test|spec)\.[^./]+$/;
const BUILD_FOLDERS = new Set(['dist', 'build', 'out', 'coverage']);

/** Matches project-relative paths against globs, files and folders. */
export function pathMatcher(patterns: string[]): (relative: string) => boolean {
  const cleaned = patterns.map(normalizePattern);
  const matchesGlob = picomatch(
    cleaned.flatMap(pattern => [pattern, `${pattern}/**`]),
    { dot: true },
  );
  // A folder such as `app/[transport]` is a name, though it reads like a glob.
  return relative =>
    cleaned.some(name => name === '.' || `${relative}/`.startsWith(`${name}/`)) || matchesGlob(relative);
}

function normalizePattern(pattern: string): string {
  return path.posix.normalize(pattern.replaceAll('\\', '/')).replace(/\/$/, '');
}

/** The files to start from. Whatever they import counts as a source too. */
export function listSources(root: string, config: Config, tsconfig: Tsconfig | undefined): string[] {
  if (config.include) return [...new Set(config.include.flatMap(pattern => listIncluded(root, pattern)))];
  const hasSourceFolder = ['src', 'lib', 'app'].some(name => fs.existsSync(path.join(root, name)));
  const isSkipped = (folder: string): boolean =>
    (hasSourceFolder && BUILD_FOLDERS.has(relativePath(root, folder))) || isOwnPackage(folder);
  const files = walk(root, root, inheritedIgnores(root), isSkipped).filter(file => !isTest(root, file));
  const compiled = files.filter(file => tsconfig?.includes(file));
  return compiled.length > 0 ? compiled : files;
}

function listIncluded(root: string, pattern: string): string[] {
  const name = normalizePattern(pattern);
  const base = path.resolve(root, fs.existsSync(path.resolve(root, name)) ? name : picomatch.scan(name).base);
  if (isFile(base)) return [base];
  if (!fs.existsSync(base)) throw new UserError(`${CONFIG_FILE}: "include" names ${pattern}, which does not exist.`);
  const matches = pathMatcher([relativePath(root, path.resolve(root, name)) || '.']);
  return walk(root, base, undefined, () => false).filter(
    file => matches(relativePath(root, file)) && !isTest(base, file),
  );
}

function isTest(base: string, file: string): boolean {
  return TEST_PATH.test(relativePath(base, file));
}

function isOwnPackage(folder: string): boolean {
  return readTextFile(path.join(folder, 'package.json'))?.text.includes('"name"') ?? false;
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

function readIgnoreFile(folder: string): IgnoreFile[] {
  const stored = readTextFile(path.join(folder, '.gitignore'));
  return stored ? [{ folder, rules: ignore().add(stored.text) }] : [];
}

function inheritedIgnores(root: string): IgnoreFile[] {
  const folders = ancestors(root);
  const repository = folders.findIndex(folder => fs.existsSync(path.join(folder, '.git')));
  const above = folders.slice(1, repository + 1).toReversed();
  // Rules that ignore the project itself say nothing about its files.
  return above.flatMap(readIgnoreFile).filter(file => !isIgnored([file], root, true));
}

function isIgnored(files: IgnoreFile[], target: string, isFolder: boolean): boolean {
  return files.reduce((verdict, { folder, rules }) => {
    const { ignored, unignored } = rules.test(relativePath(folder, target) + (isFolder ? '/' : ''));
    return ignored || (verdict && !unignored);
  }, false);
}

/** Symbolic links are not followed, so a loop of them is harmless. */
function walk(
  root: string,
  folder: string,
  inherited: IgnoreFile[] | undefined,
  isSkipped: (folder: string) => boolean,
): string[] {
  let entries: fs.Dirent[];
  try {
    entries = fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new UserError(`${relativePath(root, folder) || '.'}: cannot be read: ${systemCause(error)}.`);
  }
  const ignores = inherited && [...inherited, ...readIgnoreFile(folder)];
  return entries.flatMap(entry => {
    const file = path.join(folder, entry.name);
    if (entry.name === 'node_modules' || entry.name.startsWith('.')) return [];
    if (!entry.isDirectory() && !(entry.isFile() && isSourceFile(file))) return [];
    if (ignores && isIgnored(ignores, file, entry.isDirectory())) return [];
    if (entry.isFile()) return [file];
    return isSkipped(file) ? [] : walk(root, file, ignores, isSkipped);
  });
}
