// Folders under the system's temporary one, and what to say when that cannot be written.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf, UserError } from '../model/errors.js';
import { IS_WINDOWS } from './platform.js';

const FULL = 'it is full';
const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it is not a folder',
  ENOSPC: FULL,
  EDQUOT: FULL,
  EACCES: 'it is not writable',
  EROFS: 'it is not writable',
};

/** Gives a real path, which is what a child process sees as its working folder. */
export function createTemporaryFolder(prefix: string): string {
  try {
    return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), prefix)));
  } catch (error) {
    throw cannotWrite(causeOf(error));
  }
}

export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

export function isDiskFull(error: unknown): boolean {
  return causeOf(error) === FULL;
}

export function cannotWrite(cause: string): UserError {
  const variable = IS_WINDOWS ? 'TEMP' : 'TMPDIR';
  return new UserError(
    `${os.tmpdir()}: cannot write to the temporary folder, as ${cause}. Set ${variable} to another one.`,
  );
}
