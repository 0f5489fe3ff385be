// Both sides run with the packages that are installed now. This tells where the base asked for others.
import path from 'node:path';
import type { Note } from '../../contract/report.js';
import { isJsonObject } from '../../model/json.js';
import { manifestIn } from '../../project/manifests.js';
import { installedPackage } from '../../project/packages.js';
import { findUp } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';

const LIBRARIES = ['zod', '@modelcontextprotocol/sdk', '@modelcontextprotocol/server', 'zod-to-json-schema'];
const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** `base` and `head` are the folders of one package on the two sides. */
export function otherVersions(base: string, head: string): Note[] {
  const [oldLock, newLock] = [base, head].map(lockfileText) as [string, string];
  return LIBRARIES.flatMap((name): Note[] => {
    const [range, locked] = [declared(base, name), lockedVersions(oldLock, name)];
    const used = installedPackage(name, head)?.version;
    const isLockedAlike =
      locked.length === 0 || locked.includes(used ?? '') || locked.join() === lockedVersions(newLock, name).join();
    const asked = locked.length === 1 || !range ? locked.join(' and ') : range;
    const isSame = range === declared(head, name) && isLockedAlike;
    return isSame || !asked || asked === used ? [] : [{ code: 'other-version', name, base: asked, used }];
  });
}

function declared(folder: string, name: string): string | undefined {
  const { dependencies, devDependencies, peerDependencies } = manifestIn(folder);
  const ranges = [dependencies, devDependencies, peerDependencies].filter(isJsonObject).map(group => group[name]);
  return ranges.find(range => typeof range === 'string');
}

function lockfileText(folder: string): string {
  const file = findUp(folder, LOCKFILES);
  return (file && readTextFile(file, path.basename(file))?.text) ?? '';
}

function lockedVersions(lockfile: string, name: string): string[] {
  const npm = `"node_modules/${name}": \\{\\s*"version": "([^"]+)"`;
  const yarn = `^"?${name}@.*:\\s+version:? "?([^"\\s]+)`;
  const pnpmOrBun = `(?:^  '?/?|\\[")${name}@(\\d[^\\s:'"(]*)`;
  const found = lockfile.matchAll(new RegExp([npm, yarn, pnpmOrBun].join('|'), 'gm'));
  return [...new Set(Array.from(found, match => match.slice(1).join('')))].sort();
}
