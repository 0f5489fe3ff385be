import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { UserError } from '../model/errors.js';
import { type Config, CONFIG_FILE } from './config.js';
import type { GitIgnore } from './git-ignore.js';
import { isPackageFolder } from './manifests.js';
import { isFile, isSourceFile, relativePath, SOURCE_EXTENSION } from './paths.js';
import { systemCause } from './text-file.js';
import type { Tsconfig } from './tsconfig.js';

const TEST_PATH = /(^|\/)(tests?|e2e|__tests__|__mocks__|__fixtures__|__testfixtures__)\/|\.(test|spec)\.[^./]+$/;
const SIDELINE_PATH = /^(examples?|samples?|demos?|scripts?|bench(marks?)?|docs?|templates?|playgrounds?)\//;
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
export function listSources(root: string, config: Config, tsconfigs: Tsconfig[], git: GitIgnore): string[] {
  if (config.include) return [...new Set(config.include.flatMap(pattern => listIncluded(root, pattern)))];
  const hasSourceFolder = ['src', 'lib', 'app'].some(name => fs.existsSync(path.join(root, name)));
  const isSkipped = (target: string, isFolder: boolean): boolean =>
    git.ignores(target, isFolder) ||
    (isFolder && ((hasSourceFolder && BUILD_FOLDERS.has(relativePath(root, target))) || isPackageFolder(target)));
  const files = walk(root, root, isSkipped).filter(file => !isTest(root, file));
  const compiled = files.filter(file => tsconfigs.some(tsconfig => tsconfig.includes(file)));
  return compiled.length > 0 ? compiled : files;
}

/** The source files whose path starts with `prefix` and ends with `suffix`, as they are or once compiled. */
export function listMatching(root: string, prefix: string, suffix: string): string[] {
  const folder = prefix.endsWith(path.sep) ? prefix.slice(0, -1) : path.dirname(prefix);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = (file: string): string[] => [file, file.replace(/ts(x?)$/, 'js$1'), file.replace(SOURCE_EXTENSION, '')];
  const isSkipped = (target: string, isFolder: boolean): boolean =>
    isFolder && (isPackageFolder(target) || BUILD_FOLDERS.has(path.basename(target)));
  return walk(root, folder, isSkipped).filter(
    file => file.startsWith(prefix) && !isTest(folder, file) && names(file).some(name => name.endsWith(suffix)),
  );
}

/** Whether a path, relative to a project or a workspace, is that of an example, a script or the like. */
export function isSideline(relative: string): boolean {
  return SIDELINE_PATH.test(relative);
}

function listIncluded(root: string, pattern: string): string[] {
  const name = normalizePattern(pattern);
  const base = path.resolve(root, fs.existsSync(path.resolve(root, name)) ? name : picomatch.scan(name).base);
  if (isFile(base)) return [base];
  if (!fs.existsSync(base)) throw new UserError(`${CONFIG_FILE}: "include" names ${pattern}, which does not exist.`);
  const matches = pathMatcher([relativePath(root, path.resolve(root, name)) || '.']);
  return walk(root, base, () => false).filter(file => matches(relativePath(root, file)) && !isTest(base, file));
}

function isTest(base: string, file: string): boolean {
  return TEST_PATH.test(relativePath(base, file));
}

/** Symbolic links are not followed, so a loop of them is harmless. */
function walk(root: string, folder: string, isSkipped: (target: string, isFolder: boolean) => boolean): string[] {
  let entries: fs.Dirent[];
  try {
    entries = fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new UserError(`${relativePath(root, folder) || '.'}: cannot be read: ${systemCause(error)}.`);
  }
  return entries.flatMap(entry => {
    const file = path.join(folder, entry.name);
    if (entry.name === 'node_modules' || entry.name.startsWith('.')) return [];
    if (!entry.isDirectory() && !(entry.isFile() && isSourceFile(file))) return [];
    if (isSkipped(file, entry.isDirectory())) return [];
    return entry.isFile() ? [file] : walk(root, file, isSkipped);
  });
}
