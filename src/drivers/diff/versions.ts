// Which packages a base needs, other than those that it can borrow from the work tree.
import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import validRange from 'semver/ranges/valid.js';
import { parse as parseYaml } from 'yaml';
import { ADAPTERS } from '../../adapters/index.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { readJsonFile } from '../../project/json-file.js';
import { manifestIn } from '../../project/manifests.js';
import { installedPackage } from '../../project/packages.js';
import { findUp, isDependency } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';
import { isFromRegistry } from './npm.js';

/** These decide what a schema lists and accepts, so even a patch of one may show. */
const LIBRARIES = new Set(ADAPTERS.flatMap(({ packages }) => packages));

const objectIn = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
const textOf = (file: string): string => readTextFile(file, path.basename(file))?.text ?? '';
const packagesIn = (file: string): JsonObject => objectIn(readJsonFile(file, path.basename(file))?.packages);

/** Each gives `name@version` for every package in the file. */
const LOCKFILES: Record<string, (file: string) => string[]> = {
  'package-lock.json': file =>
    Object.entries(packagesIn(file)).map(
      ([key, one]) => `${key.split('node_modules/').at(-1)}@${String(objectIn(one).version)}`,
    ),
  'pnpm-lock.yaml': file =>
    Object.keys(objectIn(objectIn(parseYaml(textOf(file))).packages)).map(key => key.replace(/^\/|\(.*/g, '')),
  'bun.lock': file => Object.values(packagesIn(file)).map(one => String([one].flat()[0])),
  // Yarn 1 writes no YAML, but in every version an entry is a line of names with its members indented below.
  'yarn.lock': file =>
    textOf(file)
      .split(/\r?\n(?=\S)/)
      .map(entry => `${/^"?(@?[^@]+)/.exec(entry)?.[1]}@${/^ {2}version:? "?([^"\s]+)/m.exec(entry)?.[1]}`),
};

/** What it needs to run, and the schema libraries, which a project that bundles has among its devDependencies. */
function rangesIn(folder: string): Map<string, string> {
  const { dependencies, devDependencies, peerDependencies } = manifestIn(folder);
  const libraries = [peerDependencies, devDependencies].flatMap(group => Object.entries(objectIn(group)));
  const entries = [...libraries.filter(([name]) => LIBRARIES.has(name)), ...Object.entries(objectIn(dependencies))];
  return new Map(entries.map(([name, range]) => [name, String(range)]));
}

function fits(name: string, range: string, folder: string): boolean {
  const found = installedPackage(name, folder);
  // A package of the workspace is linked, whatever its version.
  return (
    !!found &&
    (!isDependency(found.folder) ||
      validRange(range) === null ||
      satisfies(found.version, range, { includePrerelease: true }))
  );
}

/** Whether a folder can be read where it is. */
export function hasItsPackages(folder: string): boolean {
  const ranges = [...rangesIn(folder)];
  const hasModules = (): boolean => [...LIBRARIES].some(name => installedPackage(name, folder));
  return ranges.length > 0 ? ranges.every(([name, range]) => fits(name, range, folder)) : hasModules();
}

function lockedVersions(folder: string): (name: string, range?: string) => string | undefined {
  const file = findUp(folder, Object.keys(LOCKFILES));
  let locked: string[] = [];
  try {
    if (file) locked = LOCKFILES[path.basename(file)]!(file);
  } catch {
    // The ranges of package.json still hold.
  }
  return (name, range = '*') => {
    const versions = locked.flatMap(one => (one.startsWith(`${name}@`) ? one.slice(name.length + 1) : []));
    return maxSatisfying(versions, validRange(range) ?? '*') ?? undefined;
  };
}

/**
 * `base` and `head` are the folders of one package on the two sides, and the base has borrowed what it could. Another
 * version of a package matters only if building the lists `mayLoad` it.
 */
export function neededPackages(
  base: string,
  head: string,
  mayLoad = (_name: string): boolean => true,
): Record<string, string> {
  const [old, now] = [rangesIn(base), rangesIn(head)];
  const installed = (name: string): string | undefined => installedPackage(name, base)?.version;
  const isUnfit = (name: string, range: string): boolean =>
    !fits(name, range, base) &&
    (now.get(name) !== range || fits(name, range, head)) &&
    (LIBRARIES.has(name) || installed(name) === undefined || mayLoad(name));
  const [baseLock, headLock] = [base, head].map(folder => findUp(folder, Object.keys(LOCKFILES)));
  const isLockedAlike = !baseLock || (!!headLock && textOf(baseLock) === textOf(headLock));
  if (isLockedAlike && ![...old].some(([name, range]) => isUnfit(name, range))) return {};
  const [lockedThen, lockedNow] = [lockedVersions(base), lockedVersions(head)];
  const isNeeded = (name: string, range: string): boolean => {
    if (isUnfit(name, range)) return true;
    const locked = LIBRARIES.has(name) ? lockedThen(name, range) : undefined;
    return locked !== undefined && locked !== installed(name) && locked !== lockedNow(name, now.get(name));
  };
  const needed = [...old].filter(([name, range]) => isNeeded(name, range));
  // The SDK must find the very zod that the project has, so they are installed together.
  const hasLibrary = needed.some(([name]) => LIBRARIES.has(name));
  const wanted = [...needed, ...[...old].filter(([name]) => hasLibrary && LIBRARIES.has(name))];
  const pinned = wanted.map(([name, range]) => {
    const version = lockedThen(name, range) ?? (fits(name, range, base) ? installed(name) : undefined);
    return [name, version ?? range] as const;
  });
  return Object.fromEntries(pinned.filter(([name, range]) => isFromRegistry(name, range)));
}
