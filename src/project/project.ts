import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/errors.js';
import { type Config, CONFIG_FILE, type ConfigInput, loadConfig } from './config.js';
import { FOLDER_NAME, isGeneratedText } from './generated/names.js';
import { readJsonFile } from './json-file.js';
import { listSources, pathMatcher } from './list-sources.js';
import { type ModuleFormat, refusePlugAndPlay } from './packages.js';
import { ancestors, findUp, isInside, isSourceFile, isTypeScript, relativePath } from './paths.js';
import { resolveImport, type Target } from './resolve.js';
import { readTextFile, type TextFile } from './text-file.js';
import { loadTsconfig, type Tsconfig } from './tsconfig.js';

/** Finds specifiers without parsing. It may also match in a comment, which only makes the graph larger. */
const SPECIFIER = /\b(?:from|import|require)\s*(?:\(\s*)?(?:\/\*.*?\*\/\s*)?(['"`])([^'"`\n]{1,300})\1/g;

export interface ProjectOptions extends ConfigInput {
  /** The project's folder. The default is the working folder. */
  root?: string;
}

/** A project's settings and files, read at most once each, with edits that are not yet on disk laid over them. */
export class Project {
  readonly root: string;
  readonly config: Config;
  readonly tsconfig: Tsconfig | undefined;
  readonly outDir: string;
  /** Every file read so far, as it is on disk. */
  readonly stored = new Map<string, TextFile>();
  readonly edited = new Map<string, string>();
  private readonly startingFiles: string[];
  private readonly targets = new Map<string, Target>();
  private readonly packageTypes = new Map<string, unknown>();
  private reachable: string[] | undefined;

  /** `entryPoints`, from a bundler, replace the default choice of sources. */
  constructor({ root = '.', ...overrides }: ProjectOptions = {}, entryPoints?: string[]) {
    this.root = realFolder(root);
    refusePlugAndPlay(this.root);
    this.config = loadConfig(this.root, overrides);
    this.tsconfig = loadTsconfig(this.root);
    // A batch cap may name a tool that is in another bundle.
    const needsListing = !entryPoints || this.config.include || Object.keys(this.config.batch.tools).length > 0;
    const listed = needsListing ? listSources(this.root, this.config, this.tsconfig) : [];
    this.startingFiles = [...listed, ...(entryPoints ?? [])];
    this.outDir = path.resolve(this.root, this.config.outDir?.replaceAll('\\', '/') ?? this.defaultOutDir());
    if (isInside(this.outDir, this.root)) throw new UserError(`${CONFIG_FILE}: "outDir" must be a folder of its own.`);
  }

  /** The files in which registrations are looked for, and which the codemod may edit. */
  get sources(): string[] {
    const { include, exclude } = this.config;
    const isIncluded = include ? pathMatcher(include) : () => true;
    const isExcluded = pathMatcher(exclude);
    const starting = new Set(this.startingFiles);
    return this.graph.filter(file => {
      const name = this.relative(file);
      return (starting.has(file) || (isInside(this.root, file) && isIncluded(name))) && !isExcluded(name);
    });
  }

  /** The starting files and all that they import, in a fixed order. */
  get graph(): string[] {
    if (this.reachable) return this.reachable;
    const files = new Set(this.startingFiles.filter(file => !this.isGenerated(file)));
    for (const file of files)
      for (const imported of this.imports(file)) if (isSourceFile(imported)) files.add(imported);
    return (this.reachable = [...files].sort());
  }

  /** Adds a file that need not be on disk. Call it before anything else is asked. */
  withSource(file: string, text: string): this {
    this.startingFiles.push(file);
    this.stored.set(file, { text, encoding: 'utf8' });
    return this;
  }

  /** A copy to lay edits over, which leaves this project as it is. What was read from disk is shared. */
  draft(): Project {
    return Object.assign(Object.create(Project.prototype) as Project, this, { edited: new Map(this.edited) });
  }

  read(file: string): string {
    return this.edited.get(file) ?? this.onDisk(file).text;
  }

  onDisk(file: string): TextFile {
    const stored = this.stored.get(file) ?? readTextFile(file, this.relative(file));
    if (!stored) throw new UserError(`${this.relative(file)}: no such file.`);
    this.stored.set(file, stored);
    return stored;
  }

  specifiers(file: string): string[] {
    return Array.from(this.read(file).matchAll(SPECIFIER), match => match[2]!);
  }

  imports(file: string): string[] {
    return this.specifiers(file).flatMap(specifier => {
      const target = this.resolve(specifier, file);
      return target.kind === 'source' && !this.isGenerated(target.file) ? [target.file] : [];
    });
  }

  resolve(specifier: string, importer: string): Target {
    const key = `${path.dirname(importer)}\n${specifier}`;
    if (!this.targets.has(key)) this.targets.set(key, resolveImport(specifier, importer, this.outDir, this.tsconfig));
    return this.targets.get(key)!;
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
    if (isTypeScript(file)) return /^(es|preserve)/i.test(this.tsconfig?.options.module ?? '') ? 'esm' : 'cjs';
    return /^\s*(import|export)\s/m.test(this.read(file)) ? 'esm' : 'cjs';
  }

  relative(file: string): string {
    return relativePath(this.root, file);
  }

  private isGenerated(file: string): boolean {
    return isInside(this.outDir, file) && isGeneratedText(this.read(file));
  }

  private defaultOutDir(): string {
    const rootDir = path.resolve(this.root, this.tsconfig?.options.rootDir ?? '.');
    if (rootDir !== this.root && isInside(this.root, rootDir)) return path.join(rootDir, FOLDER_NAME);
    const files = this.startingFiles.filter(file => path.basename(path.dirname(file)) !== FOLDER_NAME);
    const common = ancestors(path.dirname(files[0] ?? path.join(this.root, 'none'))).find(folder =>
      files.every(file => isInside(folder, file)),
    );
    const sourceFolder = path.join(this.root, 'src');
    // Moving tsc's common root would move every output file, so `src` is taken only if sources are there.
    if (files.some(file => isInside(sourceFolder, file))) return path.join(sourceFolder, FOLDER_NAME);
    return path.join(common && isInside(this.root, common) ? common : this.root, FOLDER_NAME);
  }
}

export function realFolder(folder: string): string {
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory()) throw new UserError(`${folder}: no such folder.`);
  return fs.realpathSync(folder);
}
