// Gets a release, or the packages that a base needs, with the user's own npm. No script of theirs runs.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import validRange from 'semver/ranges/valid.js';
import { firstLine, UserError } from '../../model/errors.js';
import { findUp } from '../../project/paths.js';
import { linkAll } from './borrow-modules.js';

interface Folders {
  /** The user's own, whose .npmrc names the registry. */
  project: string;
  scratch: string;
  /** Where the result goes. */
  folder: string;
}

const PACKAGE_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
const TAG = /^(?!.*\.(tgz|tar|gz)$)[a-z][\w.-]*$/i;
const TIME_LIMIT_MS = 600_000;

/** npm would also take a folder or a git address, and build it. */
export function isFromRegistry(name: string, range: string): boolean {
  return PACKAGE_NAME.test(name) && (validRange(range) !== null || TAG.test(range));
}

/** Gives the cause of a failure. */
function run(command: string, args: string[], cwd: string): string | undefined {
  // On Windows npm is a batch file, which only a shell starts.
  const shell = process.platform === 'win32' && command === 'npm';
  const { error, status, stderr } = spawnSync(command, shell ? args.map(arg => `"${arg}"`) : args, {
    cwd,
    shell,
    encoding: 'utf8',
    timeout: TIME_LIMIT_MS,
    maxBuffer: Infinity,
  });
  if (error) return `${command} could not be run (${error.message})`;
  const lines = stderr.split('\n').map(line => line.replace(/^npm (error|ERR!) ?/, ''));
  const cause = lines.find(line => /\S/.test(line) && !/^(code|errno|syscall|npm warn) /i.test(line));
  return status === 0 ? undefined : firstLine(cause ?? `${command} exited with code ${status}`).replace(/\.$/, '');
}

/** A folder of its own keeps the base's .npmrc, lockfile and scripts out of it. */
function npm(args: string[], manifest: object, { project, scratch }: Folders): { cwd: string; cause?: string } {
  const cwd = fs.mkdtempSync(path.join(scratch, 'npm-'));
  fs.writeFileSync(path.join(cwd, 'package.json'), JSON.stringify({ private: true, ...manifest }));
  const settings = findUp(project, ['.npmrc']);
  if (settings) fs.copyFileSync(settings, path.join(cwd, '.npmrc'));
  // A dependency from git would be built, so npm is given no git.
  const flags = ['--ignore-scripts', `--git=${path.join(cwd, 'no-git')}`, `--prefix=${cwd}`, '--workspaces=false'];
  return { cwd, cause: run('npm', [...args, ...flags, '--fetch-retries=1', '--fetch-retry-mintimeout=500'], cwd) };
}

/** `release` is a tarball, or `npm:name@version`. */
export function unpackRelease(release: string, folders: Folders): void {
  const tarball = release.startsWith('npm:') ? download(release.slice('npm:'.length), folders) : path.resolve(release);
  const unpacked = fs.mkdtempSync(path.join(folders.scratch, 'tar-'));
  fs.copyFileSync(tarball, `${unpacked}.tgz`);
  // GNU tar would take a Windows drive for a host, so the path is a relative one.
  const cause = run('tar', ['-xzf', `../${path.basename(unpacked)}.tgz`, '--no-same-owner'], unpacked);
  if (cause !== undefined) throw new UserError(`it cannot be unpacked: ${cause}.`);
  const [first, ...others] = fs.readdirSync(unpacked, { withFileTypes: true });
  fs.mkdirSync(path.dirname(folders.folder), { recursive: true });
  fs.renameSync(
    first?.isDirectory() && others.length === 0 ? path.join(unpacked, first.name) : unpacked,
    folders.folder,
  );
}

function download(spec: string, folders: Folders): string {
  const at = spec.indexOf('@', 1);
  const [name, range] = at === -1 ? [spec, 'latest'] : [spec.slice(0, at), spec.slice(at + 1)];
  if (!isFromRegistry(name, range)) throw new UserError('write it as npm:name@version, or with a range or a tag.');
  const { cwd, cause } = npm(['pack', `${name}@${range}`], {}, folders);
  if (cause !== undefined) throw new UserError(`npm cannot get it: ${cause}.`);
  return path.join(
    cwd,
    fs.readdirSync(cwd).find(file => file.endsWith('.tgz'))!,
  );
}

/** Gives the cause of a failure, after which the folder has the packages that it had. */
export function installPackages(dependencies: Record<string, string>, folders: Folders): string | undefined {
  const flags = ['--no-audit', '--no-fund', '--no-package-lock', '--no-bin-links', '--prefer-offline', '--force'];
  const { cwd, cause } = npm(['install', ...flags], { dependencies }, folders);
  if (cause === undefined) linkAll(path.join(cwd, 'node_modules'), folders.folder);
  return cause;
}
