import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/errors.js';
import { relativePath } from './paths.js';
import { encode, readTextFile, systemCause, type TextFile } from './text-file.js';

export interface FileChange {
  file: string;
  /** Absent for a new file. */
  before?: TextFile;
  /** Absent for a file to delete. */
  after?: string;
}

const STAGED_NAME = /^\..+\.mcp-aot-(\d+)\.tmp$/;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes every new text beside its file first, and only then renames them into place, in order. So each file is always
 * wholly old or wholly new, and a full disk or a read-only folder changes none.
 */
export function writeFiles(root: string, changes: FileChange[]): void {
  const staged = new Map<FileChange, { temporary: string; target: string }>();
  const createdFolders: string[] = [];
  const done: string[] = [];
  let current = root;
  // With a listener in place, a signal cannot end the process in the middle of this synchronous function.
  const hold = (): void => {};
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    clearStaged(changes.map(({ file }) => path.dirname(file)));
    for (const change of changes) {
      current = change.file;
      refuseIfChanged(change);
      if (change.after === undefined) continue;
      const created = fs.mkdirSync(path.dirname(change.file), { recursive: true });
      if (created) createdFolders.push(path.dirname(change.file));
      const target = change.before ? fs.realpathSync(change.file) : change.file;
      const temporary = path.join(path.dirname(target), `.${path.basename(target)}.mcp-aot-${process.pid}.tmp`);
      staged.set(change, { temporary, target });
      fs.writeFileSync(temporary, encode({ text: change.after, encoding: change.before?.encoding ?? 'utf8' }));
      if (change.before) copyAccess(target, temporary);
    }
    for (const change of changes) {
      current = change.file;
      const paths = staged.get(change);
      if (paths) fs.renameSync(paths.temporary, paths.target);
      else fs.rmSync(change.file, { force: true });
      done.push(relativePath(root, change.file));
    }
  } catch (error) {
    for (const { temporary } of staged.values()) if (fs.existsSync(temporary)) fs.rmSync(temporary);
    for (const folder of createdFolders) removeIfEmpty(folder);
    const outcome =
      done.length > 0 ? `These files are new, and all others as before: ${done.join(', ')}.` : 'No file was changed.';
    throw new UserError(`${relativePath(root, current)}: cannot be written: ${systemCause(error)}. ${outcome}`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
}

/** Deletes what a killed run staged in these folders. The files of a run that is still going are left to it. */
export function clearStaged(folders: string[]): void {
  for (const folder of new Set(folders)) {
    try {
      for (const name of fs.readdirSync(folder)) {
        const owner = STAGED_NAME.exec(name)?.[1];
        if (owner && !isOtherProcess(Number(owner))) fs.rmSync(path.join(folder, name));
      }
    } catch {
      // A folder that is missing or read-only gets its error if something must be written there.
    }
  }
}

/** In a container, each run may well have the same id. */
function isOtherProcess(id: number): boolean {
  try {
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function copyAccess(from: string, to: string): void {
  const { mode, uid, gid } = fs.statSync(from);
  try {
    fs.chownSync(to, uid, gid);
  } catch {
    // Only root may give a file away. Anyone else keeps it, as after saving it in an editor.
  }
  fs.chmodSync(to, mode);
}

/** Another run that has just written the same text is no conflict. */
function refuseIfChanged({ file, before, after }: FileChange): void {
  const now = readTextFile(file)?.text;
  if (now !== before?.text && now !== after) throw new Error('it was changed while mcp-aot was running');
}

export function removeIfEmpty(folder: string): void {
  if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
