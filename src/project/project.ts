import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/errors.js';
import type { AskBundler } from './bundler-answers.js';
import { type Config, CONFIG_FILE, loadConfig, type ProjectOptions } from './config.js';
import { packageSettings } from './config-file.js';
import { defaultOutDir } from './generated/default-out-dir.js';
import { isGeneratedText } from './generated/names.js';
import { GitIgnore } from './git-ignore.js';
import { mentions } from './imports.js';
import { readJsonFile } from './json-file.js';
import { listSources } from './list-sources.js';
import { ModuleGraph } from './module-graph.js';
import {
  type InstalledPackage,
  installedPackage,
  type ModuleFormat,
  packageAround,
  packageFolders,
  refusePlugAndPlay,
  resolvePackage,
} from './packages.js';
import { findUp, isFile, isInside, isSourceFile, isTypeScript, relativePath } from './paths.js';
import { Resolver, type Target } from './resolve.js';
import { type FileSets, fileSets, SERVER_WORD, withoutSidelines } from './file-sets.js';
import { readTextFile, type TextFile } from './text-file.js';
import { type Tsconfig, Tsconfigs } from './tsconfig.js';

/** A build's output, to be read and edited in place of the project's sources. Paths are absolute and real. */
export interface BuildOutput {
  files: string[];
  /** Takes the place of the config's. */
  outDir: string;
  /** Texts to read in place of what is on disk. */
  texts?: ReadonlyMap<string, TextFile>;
}

/** A linked package that builds the servers of another. */
export interface Host {
  root: string;
  config: Config;
  serverFiles: string[];
  takesGuests: boolean;
}

/** A project's settings and files, read at most once each, with edits that are not yet on disk laid over them. */
export class Project {
  readonly root: string;
  readonly config: Config;
  /** The config that compiles the project's server. */
  readonly tsconfig: Tsconfig | undefined;
  readonly outDir: string;
  /** What is read: the files of a repository, those that a bundler reaches, or a build's output. */
  readonly kind: 'repository' | 'bundle' | 'output';
  /** The root of the workspace, where a command that was run there opened this package. */
  readonly workspace?: string;
  /** Set for a package whose servers are all built by linked packages. */
  readonly hosts?: Host[];
  /** Whether other packages of its workspace depend on this one, and so may add tools to its servers. */
  readonly takesGuests?: boolean;
  readonly git: GitIgnore;
  /** Every file read so far, as it is on disk. */
  readonly stored = new Map<string, TextFile>();
  readonly edited = new Map<string, string>();
  /** What the same run is about to write into other packages. */
  readonly pending: ReadonlyMap<string, string> = new Map();
  private readonly tsconfigs: Tsconfigs;
  private readonly modules: ModuleGraph;
  private readonly startingFiles: string[];
  private readonly packageTypes = new Map<string, unknown>();
  private readonly packageFiles = new Map<string, string | undefined>();
  private readonly relativeNames = new Map<string, string>();
  private sets: FileSets | undefined;

  /** A bundler's entry points, or a build's output, replace the default choice of sources. */
  constructor({ root = '.', ...overrides }: ProjectOptions = {}, from?: string[] | BuildOutput) {
    const [entryPoints, output] = Array.isArray(from) ? [from] : [undefined, from];
    this.kind = output ? 'output' : entryPoints ? 'bundle' : 'repository';
    this.root = realFolder(root);
    refusePlugAndPlay(this.root);
    this.config = { ...loadConfig(this.root, overrides), ...(output && { include: undefined, outDir: output.outDir }) };
    this.git = new GitIgnore(this.root);
    this.tsconfigs = new Tsconfigs(this.root);
    this.modules = new ModuleGraph(new Resolver(this.tsconfigs, !output));
    for (const [file, text] of output?.texts ?? []) this.stored.set(file, text);

    // A batch cap may name a tool that is in another bundle.
    const needsListing = !entryPoints || this.config.include || Object.keys(this.config.batch.tools).length > 0;
    const listed =
      output?.files ?? (needsListing ? listSources(this.root, this.config, this.tsconfigs.own, this.git) : []);
    this.startingFiles = [
      ...(output || this.config.include ? listed : withoutSidelines(this, listed)),
      ...(entryPoints ?? []),
    ];
    const server = this.startingFiles.find(file => isFile(file) && this.mentions(file, SERVER_WORD));
    this.tsconfig = (server && this.tsconfigs.building(server)) || this.tsconfigs.own[0];
    const outDir = this.config.outDir?.replaceAll('\\', '/');
    this.outDir = path.resolve(
      this.root,
      outDir ??
        defaultOutDir(
          this.root,
          listed.length > 0 && !entryPoints ? listed : this.startingFiles,
          server,
          this.tsconfig,
          server ? this.tsconfigs.emitting(server) : [],
        ),
    );
    if (isInside(this.outDir, this.root)) throw new UserError(`${CONFIG_FILE}: "outDir" must be a folder of its own.`);
  }

  /** The starting files and all that they import, in a fixed order. */
  get graph(): string[] {
    return this.files.graph;
  }

  /** The files in which registrations are looked for. Those of linked packages are among them. */
  get sources(): string[] {
    return this.files.sources;
  }

  /** The sources that may be edited. In a repository, none is git-ignored or belongs to another package. */
  get editable(): string[] {
    return this.files.editable;
  }

  isEditable(file: string): boolean {
    return this.files.editableSet.has(file);
  }

  /** Whether the user has set this package up, or has named an entry in it. */
  get isConfigured(): boolean {
    const hasConfig =
      this.root === this.workspace ? packageSettings(this.root).length > 0 : isFile(path.join(this.root, CONFIG_FILE));
    return hasConfig || this.config.entries.length > 0;
  }

  /** Adds a file that need not be on disk. Call it before anything else is asked. */
  withSource(file: string, text: string): this {
    this.startingFiles.push(file);
    this.stored.set(file, { text, encoding: 'utf8' });
    return this;
  }

  /** From now on, imports lead where the bundler says. Call it before anything else is asked. */
  async resolveWith(askBundler: AskBundler): Promise<void> {
    this.sets = undefined;
    await this.modules.ask(
      this,
      this.startingFiles.filter(file => !this.isGenerated(file)),
      askBundler,
    );
  }

  /** A copy to lay edits over, which leaves this project as it is. What was read from disk is shared. */
  draft(
    changes: Partial<Pick<Project, 'root' | 'config' | 'workspace' | 'hosts' | 'takesGuests' | 'pending'>> = {},
  ): Project {
    const copy = Object.create(Project.prototype) as Project;
    return Object.assign(copy, this, { edited: new Map(this.edited) }, changes);
  }

  /** The project as it would be with these texts on disk. Their paths are absolute, and they may import other files. */
  withTexts(texts: ReadonlyMap<string, string>): Project {
    const packageOf = packageFolders();
    const added = [...texts].filter(([file]) => isSourceFile(file) && !this.has(file));
    const own = added.map(([file]) => file).filter(file => (packageOf(file) ?? this.root) === this.root);
    return Object.assign(this.draft({ pending: new Map([...this.pending, ...added]) }), {
      edited: new Map([...this.edited, ...texts]),
      startingFiles: [...this.startingFiles, ...own],
      sets: undefined,
    });
  }

  has(file: string): boolean {
    return this.stored.has(file) || this.pending.has(file) || isFile(file);
  }

  read(file: string): string {
    return this.edited.get(file) ?? this.pending.get(file) ?? this.onDisk(file).text;
  }

  onDisk(file: string): TextFile {
    const stored = this.stored.get(file) ?? readTextFile(file, this.relative(file));
    if (!stored) throw new UserError(`${this.relative(file)}: no such file.`);
    this.stored.set(file, stored);
    return stored;
  }

  specifiers(file: string): string[] {
    return this.modules.parsed(this, file).imports.map(({ specifier }) => specifier);
  }

  mentions(file: string, pattern: RegExp): boolean {
    return mentions(file, this.read(file), pattern);
  }

  /** The sources that a file imports, under any condition, with those that fit a computed relative path. */
  imports(file: string, options?: { withTypes: boolean }): string[] {
    return this.modules.imports(this, file, options);
  }

  importsOwnFolder(file: string): boolean {
    return this.specifiers(file).some(specifier => {
      const target = this.resolve(specifier, file);
      return target.kind === 'generated' && !target.isForeign;
    });
  }

  /** The given files and all that they load at run time. */
  loadedBy(files: string[]): Set<string> {
    return this.modules.reach(this, files, { withTypes: false });
  }

  /** The given files, and all of the graph that import one of them, at any depth. */
  importing(files: string[]): Set<string> {
    const importers = new Map<string, string[]>();
    for (const importer of files.length > 0 ? this.graph : [])
      for (const file of this.imports(importer))
        if (!importers.get(file)?.push(importer)) importers.set(file, [importer]);
    const found = new Set(files);
    for (const file of found) for (const importer of importers.get(file) ?? []) found.add(importer);
    return found;
  }

  /** Whether a computed `import()` or `require` may load the file, and so get at its exports unseen. */
  mayBeLoadedByPath(file: string): boolean {
    return this.files.loadedByPath.has(file) || this.loadersOfAnyPath.length > 0;
  }

  /** The files with a computed `import()` or `require` that may load any file, even one outside the graph. */
  get loadersOfAnyPath(): string[] {
    return this.files.loadersOfAnyPath;
  }

  resolve(specifier: string, importer: string): Target {
    return this.modules.resolve(this, specifier, importer);
  }

  /** The file that a package specifier loads, or the name of a built-in module. */
  packageFile(specifier: string, importer: string): string | undefined {
    const format = this.format(importer);
    const key = `${format} ${path.dirname(importer)}\n${specifier}`;
    if (!this.packageFiles.has(key)) this.packageFiles.set(key, resolvePackage(specifier, importer, format));
    return this.modules.answers?.packageFile(specifier, importer) ?? this.packageFiles.get(key);
  }

  /** The copy of a package that a file gets, which a bundler's alias may have replaced. */
  installed(name: string, importer: string): InstalledPackage | undefined {
    const specifier = this.specifiers(importer).find(text => `${text}/`.startsWith(`${name}/`)) ?? name;
    const file = this.modules.answers?.packageFile(specifier, importer);
    return file ? packageAround(file) : installedPackage(name, path.dirname(importer));
  }

  /** The config that governs a file, which may be a nested or a referenced one. */
  tsconfigOf(file: string): Tsconfig | undefined {
    return this.tsconfigs.of(file);
  }

  /** How the file's imports are loaded once it is compiled, which picks a package's ESM or CommonJS build. */
  format(file: string): ModuleFormat {
    if (/\.m[jt]s$/.test(file)) return 'esm';
    if (/\.c[jt]s$/.test(file)) return 'cjs';
    const folder = path.dirname(file);
    if (!this.packageTypes.has(folder)) {
      const manifest = findUp(folder, ['package.json']);
      this.packageTypes.set(folder, manifest && readJsonFile(manifest, this.relative(manifest))?.type);
    }
    if (this.packageTypes.get(folder) === 'module') return 'esm';
    if (isTypeScript(file)) return /^(es|preserve)/i.test(this.tsconfigOf(file)?.options.module ?? '') ? 'esm' : 'cjs';
    return this.has(file) && this.modules.parsed(this, file).hasModuleSyntax ? 'esm' : 'cjs';
  }

  relative(file: string): string {
    // Every place in a file is spelled through here.
    const key = `${this.root}\n${file}`;
    if (!this.relativeNames.has(key)) this.relativeNames.set(key, relativePath(this.root, file));
    return this.relativeNames.get(key)!;
  }

  isGenerated(file: string): boolean {
    return isInside(this.outDir, file) && isGeneratedText(this.read(file));
  }

  private get files(): FileSets {
    return (this.sets ??= fileSets(this, this.modules, this.startingFiles));
  }
}

export function realFolder(folder: string): string {
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory()) throw new UserError(`${folder}: no such folder.`);
  return fs.realpathSync(folder);
}
