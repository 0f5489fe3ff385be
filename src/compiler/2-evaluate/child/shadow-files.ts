// Keeps evaluated code from changing the user's files, and from reading their `.env`.
//
// A write goes to a copy in the job's folder, and later reads of that path see the copy. So a server that opens a log,
// takes a lock or makes a folder starts as it always does, and all of it is gone with the job.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { MEGABYTE } from '../../../model/limits.js';
import { isInside } from '../../../project/paths.js';

/** What a function does to the path at each of its first positions. */
type Role = 'reads' | 'writes' | 'removes' | 'opens' | 'links';

const ROLES: [names: string, roles: Role[]][] = [
  ['access exists lstat opendir readdir readFile readlink realpath stat', ['reads']],
  [
    'appendFile chmod chown lchmod lchown lutimes mkdir mkdtemp mkdtempDisposable truncate utimes writeFile',
    ['writes'],
  ],
  ['rm rmdir unlink', ['removes']],
  ['open', ['opens']],
  ['copyFile cp', ['reads', 'writes']],
  ['link', ['writes', 'writes']],
  ['symlink', ['links', 'writes']],
  ['rename', ['removes', 'writes']],
];

/** `.env.example` and its like are published, and hold no secret. */
const SECRETS = /^(\.env(rc)?|\.env\.(?!example$|sample$|template$).+|.+\.env|\.dev\.vars(\..+)?)$/;
/** A longer file is most likely a log, and its copy starts empty. */
const LARGEST_COPY = 16 * MEGABYTE;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;

// Kept now, since they are about to be replaced.
const { chmodSync, closeSync, copyFileSync, existsSync, mkdirSync, openSync, statSync } = fs;

export function shadowFiles(jobFolder: string): void {
  const shadow = new Shadow(jobFolder);
  for (const [names, roles] of ROLES) {
    for (const name of names.split(' ')) {
      const redirect = (args: unknown[]): unknown[] =>
        args.map((given, index) => (roles[index] ? shadow.redirect(given, roles[index], args) : given));
      for (const [owner, key] of [
        [fs, name],
        [fs, `${name}Sync`],
        [fs.promises, name],
      ] as const)
        interceptArguments(owner, key, redirect);
    }
  }
  process.loadEnvFile = () => {};
}

/** Replaces a function, if there is one, and keeps its properties. */
export function interceptArguments(owner: object, key: string, change: (args: unknown[]) => unknown[]): void {
  const original: unknown = Reflect.get(owner, key);
  if (typeof original !== 'function') return;
  Reflect.set(
    owner,
    key,
    new Proxy(original, { apply: (target, self, args) => Reflect.apply(target, self, change(args)) }),
  );
}

class Shadow {
  private readonly jobFolder: string;
  private readonly folder: string;
  /** The real paths for which the copy now stands, whether it exists or has been removed. */
  private readonly replaced = new Set<string>();

  constructor(jobFolder: string) {
    this.jobFolder = jobFolder;
    this.folder = path.join(jobFolder, 'shadow');
  }

  redirect(given: unknown, role: Role, args: unknown[]): unknown {
    const text = pathIn(given);
    if (text === undefined) return given;
    // A link's target is relative to the link, and writing through the link must not reach the real one.
    const file = role === 'links' ? path.resolve(path.dirname(pathIn(args[1]) ?? '.'), text) : path.resolve(text);
    if (isInside(this.jobFolder, file) || isDevice(text)) return given;
    const onlyReads = role === 'reads' || (role === 'opens' && !opensToWrite(args[1]));
    if (!onlyReads || isSecret(file)) return this.replace(file);
    if (this.replaced.has(file) && !isFolder(file)) return this.copyOf(file);
    return this.replaced.size > 0 && !existsSync(file) && existsSync(this.copyOf(file)) ? this.copyOf(file) : given;
  }

  private copyOf(file: string): string {
    return path.join(this.folder, file.replace(':', ''));
  }

  private replace(file: string): string {
    const copy = this.copyOf(file);
    mkdirSync(path.dirname(copy), { recursive: true });
    const real = this.replaced.has(file) || existsSync(copy) ? undefined : statOf(file);
    this.replaced.add(file);
    if (real?.isDirectory()) mkdirSync(copy);
    else if (real?.isFile() && real.size <= LARGEST_COPY && !isSecret(file)) {
      copyFileSync(file, copy);
      chmodSync(copy, 0o600);
    } else if (real) closeSync(openSync(copy, 'w'));
    return copy;
  }
}

function pathIn(given: unknown): string | undefined {
  if (given instanceof URL) return fileURLToPath(given);
  return typeof given === 'string' ? given : Buffer.isBuffer(given) ? given.toString() : undefined;
}

function opensToWrite(flags: unknown): boolean {
  if (typeof flags === 'number') return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0;
  return typeof flags === 'string' && /[wa+]/.test(flags);
}

function statOf(file: string): fs.Stats | undefined {
  return existsSync(file) ? statSync(file) : undefined;
}

function isFolder(file: string): boolean {
  return statOf(file)?.isDirectory() ?? false;
}

function isSecret(file: string): boolean {
  return SECRETS.test(path.basename(file)) && (statOf(file)?.isFile() ?? false);
}

function isDevice(file: string): boolean {
  return file === os.devNull || /^\/dev\/(stdout|stderr|tty|fd\/\d+)$/.test(file);
}
