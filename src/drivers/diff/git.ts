// Writes the files of a commit into a folder. The repository, its index and its work tree are only read.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { firstLine, UserError } from '../../model/errors.js';

interface GitResult {
  isDone: boolean;
  stdout: string;
  stderr: string;
}

const SUBMODULE = /^160000 (\w+) \d\t(.+)$/s;

function git(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): GitResult {
  // A hook that runs us has these set for its own repository, some as relative paths.
  const unset = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const { error, status, stdout, stderr } = spawnSync('git', args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...unset, GIT_LFS_SKIP_SMUDGE: '1', ...env },
    maxBuffer: Infinity,
  });
  if (error)
    throw new UserError(`git could not be run (${error.message}). Install it, or give --base a saved tool list.`);
  return { isDone: status === 0, stdout: stdout.replace(/\n$/, ''), stderr };
}

export function repositoryOf(dir: string, ref: string): string {
  const { isDone, stdout, stderr } = git(dir, ['rev-parse', '--show-toplevel']);
  if (isDone) return fs.realpathSync(stdout);
  throw new UserError(`--base ${ref} is no file, and git finds no repository to look it up in: ${firstLine(stderr)}`);
}

export function isCommit(dir: string, ref: string): boolean {
  try {
    return git(dir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]).isDone;
  } catch {
    // Without git, nothing is.
    return false;
  }
}

export function resolveCommit(repository: string, ref: string): string {
  const lookUp = (name: string): GitResult =>
    git(repository, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  const found = lookUp(ref);
  if (found.isDone) return found.stdout;
  const remotes = git(repository, ['remote']).stdout.split('\n').filter(Boolean);
  const tracked = remotes.map(remote => `${remote}/${ref}`).find(name => lookUp(name).isDone);
  if (tracked) throw new UserError(`--base ${ref} is no file and no git ref. Did you mean ${tracked}?`);
  if (git(repository, ['rev-parse', '--is-shallow-repository']).stdout !== 'true')
    throw new UserError(`--base ${ref} is no file and no git ref.`);
  throw new UserError(`--base ${ref} is not in this shallow clone. Fetch it first: ${fetchCommand(ref, remotes)}`);
}

function fetchCommand(ref: string, remotes: string[]): string {
  const prefix = remotes.find(name => ref.startsWith(`${name}/`));
  const remote = prefix ?? (remotes.includes('origin') ? 'origin' : remotes[0]) ?? 'origin';
  const name = prefix ? ref.slice(prefix.length + 1) : ref;
  if (/^[\da-f]{40,}$/.test(ref)) return `git fetch --depth=1 ${remote} ${ref}`;
  // An ancestor, or a shortened hash, cannot be asked for by name.
  if (/^[\da-f]{7,}$|^-|[^\w./-]/.test(name)) return `git fetch --unshallow ${remote}`;
  if (prefix) return `git fetch --depth=1 ${remote} ${name}:refs/remotes/${ref}`;
  return `git fetch --depth=1 ${remote} ${/^v?\d+\.\d/.test(name) ? `tag ${name}` : `${name}:${name}`}`;
}

export interface Checkout {
  /** Relative to the folder, with forward slashes. */
  files: string[];
  /** The files and submodules that git could not write whole. */
  missing: string[];
}

export function checkOut(repository: string, commit: string, folder: string): Checkout {
  // The marker also tells the compiler up to where .gitignore files count.
  const scratch = path.join(folder, '.git');
  fs.mkdirSync(scratch, { recursive: true });
  const settings = ['core.splitIndex=false', 'core.fsmonitor=false', `core.hooksPath=${scratch}`, 'index.sparse=false'];
  const isSparse = git(repository, ['config', '--bool', 'core.sparseCheckout']).stdout === 'true';
  const gitDir = git(repository, ['rev-parse', '--absolute-git-dir']).stdout;
  const run = (...args: string[]): GitResult =>
    git(folder, [...settings.flatMap(setting => ['-c', setting]), ...args], {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: folder,
      GIT_INDEX_FILE: path.join(scratch, 'index'),
    });
  const listed = (option: string): string[] => run('ls-files', '-z', option).stdout.split('\0').filter(Boolean);

  const write = (...args: string[]): GitResult => {
    const result = run(...args);
    // git does not say when the disk is full, but a write of our own does, by throwing.
    if (!result.isDone) fs.writeFileSync(path.join(scratch, 'room'), Buffer.alloc(4096));
    return result;
  };

  // A sparse clone has chosen its files, and may have to download any other. Only an update follows its patterns.
  const read = write('read-tree', '--no-recurse-submodules', ...(isSparse ? ['-m', '-u'] : []), commit);
  if (!read.isDone) throw new UserError(`git cannot read the commit ${commit}: ${firstLine(read.stderr)}`);
  // Beside the absent files, `--modified` lists those that were cut short.
  const missing = isSparse || write('checkout-index', '--all').isDone ? [] : listed('--modified');
  const files = listed('-t').flatMap(line => (line.startsWith('S ') ? [] : line.slice(2)));
  const checkout = { files, missing };
  const written = new Set(files);
  for (const [, recorded, name] of listed('--stage').flatMap(line => [SUBMODULE.exec(line) ?? []])) {
    if (!recorded || !name || !written.has(name)) continue;
    const module = path.join(repository, name);
    const isThere = fs.existsSync(path.join(module, '.git')) && git(module, ['cat-file', '-e', recorded]).isDone;
    const inner = isThere ? checkOut(module, recorded, path.join(folder, name)) : undefined;
    for (const key of ['files', 'missing'] as const)
      checkout[key] = checkout[key].concat(inner?.[key].map(file => `${name}/${file}`) ?? name);
  }
  return checkout;
}
