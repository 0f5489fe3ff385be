// The one way in which commands learn what a server offers. Each source is loaded only when it is used.
import type { RunOptions } from '../../model/result.js';
import { isFile } from '../../project/paths.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import type { Reading } from './reading.js';

export type { Part, Reading } from './reading.js';

/** `target` is a project's folder or a saved list, as the user named it. */
export async function readContracts(target: string, flags: SourceFlags, options: RunOptions = {}): Promise<Reading> {
  if (isFile(target) || target.endsWith('.json')) return (await import('./file.js')).readSavedList(target);
  return (await import('./code.js')).readCode(target, flags, options);
}
