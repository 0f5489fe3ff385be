// A temporary copy of a build's output, among enough of its project for it to run.
import fs from 'node:fs';
import path from 'node:path';
import { ancestors, isInside } from '../../project/paths.js';
import { cannotWrite, causeOf, createTemporaryFolder } from '../../project/temporary-folder.js';
import { type FileChange, writeFiles } from '../../project/write-files.js';

/** Plain and compiled take turns at one path, since a path may show in a list. */
export class Copy {
  private readonly top = createTemporaryFolder('mcp-aot-verify-');
  private readonly root: string;
  private readonly copied: string[];

  /** `copied` are the folders whose code must be loaded from the copy. The project's other folders are linked. */
  constructor(root: string, copied: string[]) {
    this.root = root;
    this.copied = copied;
  }

  pathOf(original: string): string {
    return path.join(this.top, original.replace(':', ''));
  }

  /** A message about the copy, as it would read about the project. */
  withOriginalPaths(text: string): string {
    return text.replaceAll(this.top, '');
  }

  /** Makes the copy anew, with these changes to the project's files. */
  reset(changes: FileChange[]): void {
    this.remove();
    try {
      this.mirror(this.root);
      for (const folder of ancestors(this.root).filter(above => above !== this.root))
        for (const name of ['node_modules', 'package.json']) this.place(path.join(folder, name));
    } catch (error) {
      throw cannotWrite(causeOf(error));
    }
    writeFiles(
      this.pathOf(this.root),
      changes.map(change => ({ ...change, file: this.pathOf(change.file) })),
    );
  }

  remove(): void {
    fs.rmSync(this.top, { recursive: true, force: true, maxRetries: 3 });
  }

  private mirror(folder: string): void {
    fs.mkdirSync(this.pathOf(folder), { recursive: true, mode: 0o700 });
    // An entry cannot read `.env` and its like anyway.
    for (const entry of fs.readdirSync(folder, { withFileTypes: true }))
      if (!entry.isFile() || !entry.name.startsWith('.env')) this.place(path.join(folder, entry.name));
  }

  private place(file: string): void {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats?.isFile()) fs.copyFileSync(file, this.pathOf(file), fs.constants.COPYFILE_FICLONE);
    if (!stats?.isDirectory()) return;
    const isOnTheWay = this.copied.some(folder => isInside(file, folder));
    const isOwn =
      this.copied.some(folder => isInside(folder, file)) && !/^(node_modules|\.git)$/.test(path.basename(file));
    if (isOnTheWay || (isOwn && !fs.lstatSync(file).isSymbolicLink())) this.mirror(file);
    // Windows lets any user make a junction. Other systems ignore the type.
    else fs.symlinkSync(file, this.pathOf(file), 'junction');
  }
}
