// An entry runs in an empty folder, so that what it writes is lost. What it reads there and does not find comes from
// the project, except for hidden files such as `.env`.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';

type Reader = (file: unknown, ...rest: unknown[]) => unknown;

const READERS = ['readFile', 'readdir', 'opendir', 'stat', 'lstat', 'access', 'exists', 'createReadStream'];
const { existsSync } = fs;

/** The project's file that stands for a missing one in the working folder. Any other path stays as it is. */
export function inProject(file: string, workingFolder: string, root: string): string {
  const absolute = path.resolve(workingFolder, file);
  const relative = path.relative(workingFolder, absolute);
  if (path.isAbsolute(relative) || relative.split(path.sep).some(part => part.startsWith('.')) || existsSync(absolute))
    return file;
  const own = path.join(root, relative);
  return existsSync(own) ? own : file;
}

export function readFromProject(root: string): void {
  const workingFolder = process.cwd();
  for (const owner of [fs, fs.promises] as unknown as Record<string, Reader | undefined>[]) {
    for (const name of READERS.flatMap(reader => [reader, `${reader}Sync`])) {
      const read = owner[name];
      if (!read) continue;
      owner[name] = new Proxy(read, {
        apply: (_, self, [file, ...rest]: unknown[]) =>
          read.call(self, typeof file === 'string' ? inProject(file, workingFolder, root) : file, ...rest),
      });
    }
  }
  syncBuiltinESMExports();
}
