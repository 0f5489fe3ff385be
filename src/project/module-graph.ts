// Which file imports which.
import path from 'node:path';
import { type AskBundler, BundlerAnswers } from './bundler-answers.js';
import { isGeneratedText, isImportableName, MODULES } from './generated/names.js';
import { type FileImports, importsOf } from './imports.js';
import { listMatching } from './list-sources.js';
import { isInside, isRelative, isSourceFile, SOURCE_EXTENSION } from './paths.js';
import type { Project } from './project.js';
import type { Resolver, Target } from './resolve.js';

const NO_IMPORTS: FileImports = { imports: [], computed: [], hasModuleSyntax: false };

/** Holds what does not change with a project's edits, so each method takes the project whose texts it reads. */
export class ModuleGraph {
  answers: BundlerAnswers | undefined;
  private readonly resolver: Resolver;
  private readonly targets = new Map<string, Target>();
  private readonly matches = new Map<string, string[]>();

  constructor(resolver: Resolver) {
    this.resolver = resolver;
  }

  parsed(project: Project, file: string): FileImports {
    return isSourceFile(file) ? importsOf(file, project.read(file)) : NO_IMPORTS;
  }

  resolve(project: Project, specifier: string, importer: string): Target {
    const key = `${importer}\n${specifier}`;
    const target = this.targets.get(key) ?? this.find(project, specifier, importer);
    // A draft may yet supply a file that is missing.
    if (target.kind !== 'missing') this.targets.set(key, target);
    return target;
  }

  /** The sources that a file may load, or whose types it uses. */
  imports(project: Project, file: string, { withTypes = true } = {}): string[] {
    const named = this.parsed(project, file).imports.flatMap(({ specifier, kind }) => {
      const target = withTypes || kind !== 'type' ? this.resolve(project, specifier, file) : undefined;
      return target?.kind === 'source' ? [target.file, ...(target.alternatives ?? [])] : [];
    });
    return [...named, ...this.computedTargets(project, file)].filter(target => !project.isGenerated(target));
  }

  /** The files that fit a computed path which starts with a relative folder. Bundlers take them all in. */
  computedTargets(project: Project, file: string): string[] {
    return this.parsed(project, file).computed.flatMap(({ prefix, suffix }) => {
      if (!/^\.\.?\//.test(prefix)) return [];
      const start = path.join(path.dirname(file), prefix);
      const key = `${start}\n${suffix}`;
      if (!this.matches.has(key))
        this.matches.set(key, listMatching(project.root, start, path.normalize(`x${suffix}`).slice(1)));
      return this.matches.get(key)!;
    });
  }

  /** The given files and all that they import. */
  reach(project: Project, starts: string[], options?: { withTypes: boolean }): Set<string> {
    const files = new Set(starts);
    for (const file of files)
      for (const imported of this.imports(project, file, options)) if (isSourceFile(imported)) files.add(imported);
    return files;
  }

  /** Asks about each import that the given files reach, one level of the graph at a time. */
  async ask(project: Project, starts: string[], askBundler: AskBundler): Promise<void> {
    const answers = (this.answers = new BundlerAnswers());
    const seen = new Set(starts);
    for (let level = [...seen]; level.length > 0;) {
      const questions = level.flatMap(file =>
        this.parsed(project, file).imports.flatMap(({ specifier, kind }) =>
          kind === 'type' || this.generatedName(project, specifier, file) ? [] : [{ specifier, file, kind }],
        ),
      );
      const replies = await Promise.all(
        questions.map(({ specifier, file, kind }) => askBundler(specifier, file, kind)),
      );
      questions.forEach(({ specifier, file }, index) => answers.add(specifier, file, replies[index]));
      this.targets.clear();
      const imported = new Set(level.flatMap(file => this.imports(project, file)));
      level = [...imported].filter(file => isSourceFile(file) && !seen.has(file));
      for (const file of level) seen.add(file);
    }
  }

  private find(project: Project, specifier: string, importer: string): Target {
    const name = this.generatedName(project, specifier, importer);
    if (name) return { kind: 'generated', name };
    return (
      this.foreignModule(project, specifier, importer) ??
      this.answers?.target(specifier, importer) ??
      this.resolver.resolve(specifier, importer, project.format(importer))
    );
  }

  /** A module in `outDir` is known by name, whether or not it is on disk. */
  private generatedName(project: Project, specifier: string, importer: string): string | undefined {
    const name = this.resolver
      .intendedPaths(specifier, importer, project.format(importer))
      .filter(intended => path.dirname(intended) === project.outDir)
      .map(moduleName)
      .find(candidate => isImportableName(candidate) || candidate === MODULES.schemas);
    if (name !== MODULES.schemas) return name;
    // Users give this name to files of their own, too.
    const file = moduleFile(project, path.join(project.outDir, name));
    return !file || isGeneratedText(project.read(file)) ? name : undefined;
  }

  /** A generated module of a linked package is known by its mark. Its `limits` is read like any other source. */
  private foreignModule(project: Project, specifier: string, importer: string): Target | undefined {
    const name = moduleName(specifier);
    const isStandIn = (isImportableName(name) && name !== MODULES.limits) || name === MODULES.schemas;
    if (!isStandIn || !isRelative(specifier)) return undefined;
    const file = moduleFile(project, path.resolve(path.dirname(importer), path.dirname(specifier), name));
    if (!file || isInside(project.outDir, file) || !isGeneratedText(project.read(file))) return undefined;
    // Which SDK `server` stands for differs from one folder to the next.
    const isV1 = project.specifiers(file).some(text => text.startsWith('@modelcontextprotocol/sdk/'));
    return { kind: 'generated', name: name === 'server' ? `server-${isV1 ? 'v1' : 'v2'}` : name, isForeign: true };
  }
}

/** The `schemas` modules on disk of the linked packages that the project loads. Each makes a runtime, or lends a table. */
export function foreignTables(project: Project): string[] {
  const folders = project.graph.flatMap(file =>
    project.specifiers(file).flatMap(specifier => {
      const target = project.resolve(specifier, file);
      return target.kind === 'generated' && target.isForeign ? [path.resolve(file, '..', specifier, '..')] : [];
    }),
  );
  return [...new Set(folders)].flatMap(folder => moduleFile(project, path.join(folder, MODULES.schemas)) ?? []);
}

function moduleName(file: string): string {
  return path.basename(file).replace(SOURCE_EXTENSION, '');
}

function moduleFile(project: Project, stem: string): string | undefined {
  return ['.ts', '.js', '.mts', '.mjs', '.cts', '.cjs'].map(end => stem + end).find(file => project.has(file));
}
