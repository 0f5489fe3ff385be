import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ancestors, isInside, relativePath } from './paths.js';
import { readTextFile } from './text-file.js';

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** The .gitignore files that bear on one project, each read once. */
export class GitIgnore {
  private readonly root: string;
  private readonly byFolder = new Map<string, IgnoreFile[]>();

  constructor(root: string) {
    this.root = root;
    const folders = ancestors(root);
    const repository = folders.findIndex(folder => fs.existsSync(path.join(folder, '.git')));
    const above = folders.slice(1, repository + 1).toReversed();
    // Rules that ignore the project itself say nothing about its files.
    const inherited = above.flatMap(readIgnoreFile).filter(file => !matches([file], root, true));
    this.byFolder.set(root, [...inherited, ...readIgnoreFile(root)]);
  }

  ignores(target: string, isFolder = false): boolean {
    if (target === this.root || !isInside(this.root, target)) return false;
    return matches(this.filesFor(path.dirname(target)), target, isFolder);
  }

  private filesFor(folder: string): IgnoreFile[] {
    if (!this.byFolder.has(folder))
      this.byFolder.set(folder, [...this.filesFor(path.dirname(folder)), ...readIgnoreFile(folder)]);
    return this.byFolder.get(folder)!;
  }
}

function readIgnoreFile(folder: string): IgnoreFile[] {
  const stored = readTextFile(path.join(folder, '.gitignore'));
  return stored ? [{ folder, rules: ignore().add(stored.text) }] : [];
}

function matches(files: IgnoreFile[], target: string, isFolder: boolean): boolean {
  return files.reduce((verdict, { folder, rules }) => {
    const { ignored, unignored } = rules.test(relativePath(folder, target) + (isFolder ? '/' : ''));
    return ignored || (verdict && !unignored);
  }, false);
}
