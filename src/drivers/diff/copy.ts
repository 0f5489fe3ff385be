// Reads the base in a temporary copy that has the packages which it needs. Nothing of the user's is written to.
import fs from 'node:fs';
import path from 'node:path';
import { onExit } from 'signal-exit';
import type { Side } from '../../contract/changes.js';
import type { Note } from '../../contract/report.js';
import { firstLine, UserError } from '../../model/errors.js';
import { isJsonObject } from '../../model/json.js';
import { CONFIG_FILE } from '../../project/config.js';
import { readJsonFile } from '../../project/json-file.js';
import { isDependency, isFile, isSourceFile, relativePath } from '../../project/paths.js';
import { cannotWrite, causeOf, createTemporaryFolder, isDiskFull } from '../../project/temporary-folder.js';
import { memberFolders } from '../../project/workspace.js';
import { noteText } from '../../report/diff/notes.js';
import { PLAIN_QUOTING } from '../../report/diff/quoting.js';
import { entriesOf } from '../cli/open-project.js';
import { borrowModules, borrowOwnModules } from './borrow-modules.js';
import { checkOut, repositoryOf, resolveCommit } from './git.js';
import { installPackages, unpackRelease } from './npm.js';
import { type BaseKind, type Read, readFolder, type ReadOptions } from './sides.js';
import { hasItsPackages, neededPackages } from './versions.js';

interface Base {
  kind: Exclude<BaseKind, 'file'>;
  /** As the user wrote it. */
  name: string;
}

interface Copy {
  temporary: string;
  /** The counterpart of a path in the project or above it. */
  of(original: string): string;
  notes: Note[];
}

const ADVICE =
  'Only its committed files are used. If it needs a build step, give --base a release or a tool list saved from it.';

/** The base can be used only until `use` has ended. `root` is a real path. */
export async function withBase<Result>(
  root: string,
  base: Base,
  options: ReadOptions,
  readHead: () => Promise<Read>,
  use: (sides: Record<Side, Read>) => Promise<Result>,
): Promise<Result> {
  const fill = fillerFor(root, base);
  const temporary = createTemporaryFolder('mcp-aot-base-');
  const cleanUp = (): void => fs.rmSync(temporary, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(cleanUp);
  // The whole path is kept, so that packages installed above the project have their place too.
  const of = (original: string): string =>
    path.join(temporary, 'files', original.slice(path.parse(original).root.length));
  const copy: Copy = { temporary, of, notes: [] };

  async function read(head: Read): Promise<Read> {
    options.onProgress?.(`Getting ${base.name}`);
    const folder = fill(copy);
    if (folder === of(root)) {
      lendConfig(root, folder);
      copy.notes.push(...providePackages(root, copy, head, options));
    }
    const found = await readRunning(folder, flagsFor(root, folder, base, options));
    return { ...found, notes: [...copy.notes, ...found.notes] };
  }

  function explain(error: unknown): never {
    if (isDiskFull(error)) throw cannotWrite(causeOf(error));
    if (!(error instanceof UserError)) throw error;
    const cause = error.message.replaceAll(of(root) + path.sep, '').replaceAll(of(path.parse(root).root), '');
    const advice = base.kind === 'ref' ? [ADVICE] : [];
    const lines = [...copy.notes.map(note => noteText(note, PLAIN_QUOTING)), ...advice];
    throw new UserError([`The base, ${base.name}, could not be evaluated: ${cause}`, ...lines].join('\n'));
  }

  try {
    const head = await readHead();
    return await use({ base: await read(head).catch(explain), head });
  } finally {
    forget();
    cleanUp();
  }
}

/** The function that it gives puts the base's files in place, and returns their folder. */
function fillerFor(root: string, { kind, name }: Base): (copy: Copy) => string {
  if (kind === 'ref') {
    const repository = repositoryOf(root, name);
    const commit = resolveCommit(repository, name);
    return copy => checkedOut(root, repository, commit, copy);
  }
  if (kind === 'tarball' && !isFile(name)) throw new UserError(`${name}: no such file.`);
  return copy => {
    const [own, folder] = [kind === 'folder' ? fs.realpathSync(name) : undefined, copy.of(root)];
    if (own && !isDependency(own) && hasItsPackages(own)) return own;
    const filter = (file: string): boolean => file === own || !/^(node_modules|\.git)$/.test(path.basename(file));
    if (own) fs.cpSync(own, folder, { recursive: true, verbatimSymlinks: true, filter });
    else unpackRelease(name, { project: root, scratch: copy.temporary, folder });
    // Up to this marker, .gitignore files count. A package's own would hide the output that it ships.
    fs.mkdirSync(path.join(folder, '.git'), { recursive: true });
    if (!own || isDependency(own)) fs.rmSync(path.join(folder, '.gitignore'), { force: true });
    const manifests = [folder, ...memberFolders(folder)].map(one =>
      relativePath(folder, path.join(one, 'package.json')),
    );
    borrowModules(root, manifests, copy.of);
    if (own) borrowOwnModules(own, folder);
    return folder;
  };
}

function checkedOut(root: string, repository: string, commit: string, { of, notes }: Copy): string {
  const { files, missing } = checkOut(repository, commit, of(repository));
  if (missing.some(isSourceFile)) throw new UserError(`git cannot give the file ${missing.find(isSourceFile)}.`);
  if (missing.length > 0) notes.push({ code: 'files-missing', files: missing });
  if (!fs.existsSync(of(root))) throw new UserError(`it has no folder ${path.relative(repository, root)}.`);
  borrowModules(repository, files, of);
  return of(root);
}

function providePackages(root: string, { of, temporary }: Copy, head: Read, { onProgress }: ReadOptions): Note[] {
  // What the head's lists do without, the base's are taken to do without as well.
  const mayLoad = (name: string): boolean =>
    head.reading.parts.some(({ code }) => !code?.result.catalog.packages || name in code.result.catalog.packages);
  return [of(root), ...memberFolders(of(root))].flatMap(folder => {
    const needed = neededPackages(folder, path.join(root, path.relative(of(root), folder)), mayLoad);
    const packages = Object.entries(needed).map(([name, range]) => `${name}@${range}`);
    if (packages.length === 0) return [];
    onProgress?.('Installing the packages of the base');
    const cause = installPackages(needed, { project: root, scratch: temporary, folder });
    return cause === undefined ? { code: 'installed', packages } : { code: 'not-installed', packages, cause };
  });
}

/** A base from before the config is read as the head is. What changes the list, such as a batch cap, is not lent. */
function lendConfig(head: string, base: string): void {
  const config = readJsonFile(path.join(head, CONFIG_FILE), CONFIG_FILE);
  const file = path.join(base, CONFIG_FILE);
  if (!config || fs.lstatSync(file, { throwIfNoEntry: false })) return;
  // A release has its build output, and not the sources that the config names.
  const isThere = (name: unknown): boolean => fs.existsSync(path.join(base, String(name).replace(/[^/]*[*?{].*/s, '')));
  const present = (list: unknown, nameOf: (item: unknown) => unknown): unknown[] | undefined => {
    const items = Array.isArray(list) ? list.filter(item => isThere(nameOf(item))) : [];
    return items.length > 0 ? items : undefined;
  };
  const include = present(config.include, name => name);
  const entries = present(config.entries, entry => (isJsonObject(entry) ? entry.file : entry));
  const text = JSON.stringify({
    include,
    exclude: config.exclude,
    entries,
    evaluationSeconds: config.evaluationSeconds,
  });
  if (text !== '{}') fs.writeFileSync(file, text);
}

/** The flags with their files in the base. An address can only be the head's. */
function flagsFor(root: string, folder: string, { kind }: Base, options: ReadOptions): ReadOptions {
  const named = entriesOf(root, { entry: options.entry }).map(one => ({
    ...one,
    file: path.resolve(folder, one.file),
  }));
  const entries = named.filter(({ file }) => kind === 'ref' || isFile(file));
  const entry = entries.map(({ file, export: name }) => (name ? `${file}#${name}` : file));
  return {
    ...options,
    entry: entry.length > 0 ? entry : undefined,
    // The user lets the head run, and a release has its program under another name.
    run: options.run ?? (entries.length < named.length || undefined),
    server: options.server?.replaceAll(root, folder),
    url: undefined,
    header: undefined,
  };
}

/** A base that cannot be run is still read. */
async function readRunning(folder: string, options: ReadOptions): Promise<Read> {
  try {
    const read = await readFolder(folder, 'base', options);
    return options.server === undefined ? read : { ...read, notes: [{ code: 'same-command' }] };
  } catch (error) {
    if (!(error instanceof UserError) || (!options.run && options.server === undefined)) throw error;
    const read = await readFolder(folder, 'base', { onProgress: options.onProgress }).catch(() =>
      Promise.reject(error),
    );
    return { ...read, notes: [{ code: 'not-run', cause: firstLine(error.message).replaceAll(folder + path.sep, '') }] };
  }
}
