// Whether an evaluation would give the same again, as far as the packages that it loaded show.
import { adaptersOf } from '../../adapters/index.js';
import { isKnownLibrary } from '../../project/packages.js';
import type { SliceEffects } from './job.js';

export function isPure({ packages, readsOutside }: SliceEffects): boolean {
  return !readsOutside && Object.keys(packages).every(isPurePackage);
}

/** Any other, such as `node:fs`, may read anything. */
export function isPurePackage(name: string): boolean {
  return isKnownLibrary(name) || adaptersOf(name).length > 0 || /^((node:)?path|valibot|@valibot\/.*)$/.test(name);
}
