// Reads one side of a comparison, as `check` and `list` would.
import fs from 'node:fs';
import type { Side } from '../../contract/changes.js';
import type { Note } from '../../contract/report.js';
import { refuseMalformed } from '../../contract/saved-contract.js';
import { UserError } from '../../model/errors.js';
import type { RunOptions } from '../../model/result.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import { readSavedList } from '../sources/file.js';
import { readContracts, type Reading } from '../sources/index.js';

export type ReadOptions = SourceFlags & Pick<RunOptions, 'onProgress'>;

export type BaseKind = 'file' | 'ref' | 'folder' | 'tarball' | 'npm';

export interface Read {
  reading: Reading;
  notes: Note[];
  /** Where its files are. Absent for a saved list. */
  folder?: string;
}

/** A name that is both a folder and a git ref means the ref, and `./name` the folder. */
export async function baseKindOf(base: string, dir: string): Promise<BaseKind> {
  if (base === '') throw new UserError('--base is empty. Give it a git ref, a release or a saved tool list.');
  if (base.startsWith('npm:')) return 'npm';
  if (fs.existsSync(base) && fs.statSync(base).isDirectory())
    return (await import('./git.js')).isCommit(dir, base) ? 'ref' : 'folder';
  if (/\.(tgz|tar\.gz)$/.test(base)) return 'tarball';
  return base.endsWith('.json') || fs.existsSync(base) ? 'file' : 'ref';
}

/** `file` is as the user named it, and its places are given from `root`. */
export function readSaved(file: string, root: string): Read {
  const reading = readSavedList(file, root);
  refuseMalformed(reading.parts[0]!.contract, file);
  return { reading, notes: [] };
}

/** Throws if nothing at all is known, since having no changes would prove nothing. */
export async function readFolder(folder: string, side: Side, { onProgress, ...flags }: ReadOptions): Promise<Read> {
  const reading = await readContracts(folder, flags, {
    onProgress: onProgress && (step => onProgress(`${step} of the ${side}`)),
    command: 'diff',
  });
  if (reading.whyEmpty !== undefined) throw new UserError(reading.whyEmpty);
  if (side === 'head') for (const remark of reading.remarks ?? []) console.error(remark);
  return { reading, notes: [], folder };
}
