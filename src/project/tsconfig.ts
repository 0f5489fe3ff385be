import path from 'node:path';
import { createFilesMatcher, createPathsMatcher, parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';
import { globSync } from 'tinyglobby';
import { messageOf, UserError } from '../model/errors.js';
import { readJsonFile } from './json-file.js';
import { scriptsIn } from './manifests.js';
import { isFile, isInside } from './paths.js';
import { isWorkspaceRoot } from './workspace.js';

export interface Tsconfig {
  file: string;
  options: NonNullable<TsConfigJsonResolved['compilerOptions']>;
  /** The files of the configs that it names in `references`. */
  references: string[];
  includes(file: string): boolean;
  /** Where `paths` and `baseUrl` send a specifier. */
  candidates(specifier: string): string[];
}

/** The tsconfig and jsconfig files that a project meets, each read once. */
export class Tsconfigs {
  /** The project's own config, and all that it refers to. */
  readonly own: Tsconfig[];
  private readonly root: string;
  private readonly byFolder = new Map<string, Tsconfig[]>();

  constructor(root: string) {
    this.root = root;
    const file = configIn(root);
    const [valid] = file ? loadIfValid(file) : [];
    // Nothing builds with the config at the root of many a workspace, so its faults go unnoticed there.
    const first = valid ?? (file && !isWorkspaceRoot(root) ? load(file, path.basename(file)) : undefined);
    this.own = first ? withReferences(first) : [];
    this.byFolder.set(root, this.own);
  }

  /** The config that governs a file: the nearest one in its package, or the reference of that one which lists it. */
  of(file: string): Tsconfig | undefined {
    const configs = this.near(path.dirname(file));
    return (configs.length > 1 && configs.findLast(config => config.includes(file))) || configs[0];
  }

  /** The config that compiles a file, which the build script may name. */
  building(file: string): Tsconfig | undefined {
    const script = scriptsIn(this.root).build ?? '';
    const named = Array.from(script.matchAll(/(?:\s(?:-p|-b|--project|--build|--tsconfig)[\s=]+)(\S+\.json)\b/g));
    const configs = named.flatMap(([, name]) => loadIfValid(path.resolve(this.root, name!)).flatMap(withReferences));
    return configs.findLast(config => config.includes(file)) ?? this.of(file);
  }

  /** Every config at the root that writes output for a file. Any script, or a person, may build with one of them. */
  emitting(file: string): Tsconfig[] {
    return globSync('tsconfig*.json', { cwd: this.root })
      .flatMap(name => loadIfValid(path.join(this.root, name)))
      .filter(config => !config.options.noEmit && config.includes(file));
  }

  near(folder: string): Tsconfig[] {
    if (!this.byFolder.has(folder)) {
      const file = configIn(folder);
      const isLast = path.dirname(folder) === folder || isFile(path.join(folder, 'package.json'));
      const above = (): Tsconfig[] => (isLast && !isInside(this.root, folder) ? [] : this.near(path.dirname(folder)));
      this.byFolder.set(folder, file ? loadIfValid(file).flatMap(withReferences) : above());
    }
    return this.byFolder.get(folder)!;
  }
}

function configIn(folder: string): string | undefined {
  return ['tsconfig.json', 'jsconfig.json'].map(name => path.join(folder, name)).find(isFile);
}

function withReferences(first: Tsconfig): Tsconfig[] {
  const configs = new Map([[first.file, first]]);
  for (const { references } of configs.values()) {
    for (const config of references.filter(file => !configs.has(file)).flatMap(loadIfValid))
      configs.set(config.file, config);
  }
  return [...configs.values()];
}

/** A broken config of a template, a test or another package must not stop a project that builds. */
function loadIfValid(file: string): Tsconfig[] {
  try {
    return [load(file, file)];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

function load(file: string, label: string): Tsconfig {
  // The library accepts broken JSON in silence.
  readJsonFile(file, label);
  try {
    const config = parseTsconfig(file);
    if (path.basename(file) === 'jsconfig.json') config.compilerOptions = { allowJs: true, ...config.compilerOptions };
    const matchFile = createFilesMatcher({ path: file, config });
    const matchPath = createPathsMatcher({ path: file, config });
    const referenced = (config.references ?? []).map(reference => path.resolve(path.dirname(file), reference.path));
    return {
      file,
      options: config.compilerOptions ?? {},
      references: referenced.map(name => (isFile(name) ? name : path.join(name, 'tsconfig.json'))),
      includes: source => matchFile(source) !== undefined,
      candidates: specifier => matchPath?.(specifier) ?? [],
    };
  } catch (error) {
    throw new UserError(`${label}: ${messageOf(error)}`);
  }
}

/** The absolute path in an option such as `rootDir`. */
export function folderOption({ file, options }: Tsconfig, name: 'rootDir' | 'outDir'): string | undefined {
  return options[name] === undefined ? undefined : path.resolve(path.dirname(file), options[name]);
}
