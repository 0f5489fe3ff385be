// The one way in which commands learn what a server offers. Each source is loaded only when it is used.
import fs from 'node:fs';
import { UserError } from '../../model/errors.js';
import type { RunOptions } from '../../model/result.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import type { Reading } from './reading.js';

export type { Part, Reading } from './reading.js';

/** `target` is a project's folder or a saved list, as the user named it. */
export async function readContracts(target: string, flags: SourceFlags, options: RunOptions = {}): Promise<Reading> {
  if (flags.header && flags.url === undefined) throw new UserError('--header needs --url <address>.');
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (stats ? !stats.isDirectory() : target.endsWith('.json')) {
    const flag = (['run', 'server', 'url', 'entry', 'env', 'arg'] as const).find(name => flags[name] !== undefined);
    if (flag) throw new UserError(`--${flag} takes a project's folder, and ${target} is a file.`);
    return (await import('./file.js')).readSavedList(target);
  }
  if (!stats) throw new UserError(`${target}: no such folder.`);
  if ((flags.server ?? flags.url) === undefined) return (await import('./code.js')).readCode(target, flags, options);
  return (await import('./server.js')).askServer(fs.realpathSync(target), flags, options);
}
