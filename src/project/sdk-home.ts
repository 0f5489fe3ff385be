// A library of tools may have no SDK of its own, and where packages are not hoisted it cannot resolve another's.
import { dependencyNames, manifestIn } from './manifests.js';
import { installedPackage } from './packages.js';
import { dependentsOf, siblingsOf } from './workspace.js';
import { SDK_PACKAGES } from '../adapters/index.js';

/** The package whose SDK counts for the one at `root`: itself, one that uses it, or else another of its workspace. */
export function sdkHome(root: string): string {
  const names = Object.values<string>(SDK_PACKAGES);
  const hasSdk = (folder: string): boolean => names.some(name => installedPackage(name, folder));
  if (hasSdk(root) || dependencyNames(manifestIn(root)).some(name => names.includes(name))) return root;
  return dependentsOf(root).find(hasSdk) ?? siblingsOf(root).find(hasSdk) ?? root;
}
