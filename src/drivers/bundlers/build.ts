// What a plugin needs from one run of the pipeline. Nothing here knows any bundler's API.
import path from 'node:path';
import type MagicString from 'magic-string';
import { packageName, REPLACED, replacedBy } from '../../adapters/index.js';
import { everyNeed, importableModules } from '../../project/generated/stand-ins.js';
import type { Modules } from '../../compiler/5-emit/index.js';
import { type Compilation, type PackageAnalyzer, replanFile } from '../../compiler/index.js';
import type { FilePlan } from '../../model/plan.js';
import type { RunOptions } from '../../model/result.js';
import { inMemoryTexts } from '../../project/generated/module-text.js';
import { FOLDER_NAME, isGeneratedText, libraryBehind, standInName } from '../../project/generated/names.js';
import { installedPackage, type ModuleFormat } from '../../project/packages.js';
import { isDependency, isFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { hashOfText, readTextFile } from '../../project/text-file.js';
import { rewriteFile } from '../../rewrite/index.js';

/** A generated module, as one of its importers must get it. */
export interface VirtualModule {
  /** An absolute path, at which there need be no file. */
  id: string;
  name: string;
  syntax: ModuleFormat;
}

export class PluginBuild {
  readonly project: Project;
  readonly compilation: Compilation;
  private readonly options: RunOptions;
  private readonly modules: Modules;
  private readonly plans: Map<string, FilePlan>;

  private constructor(project: Project, compilation: Compilation, options: RunOptions) {
    this.project = project;
    this.compilation = compilation;
    this.options = options;
    const { names, needs } = compilation.facts;
    // A dependency in the bundle may import a stand-in that the project's own code does not.
    const importable = importableModules(project.config.batch.limit, {
      ...everyNeed(names),
      usesElicitation: needs.usesElicitation,
    });
    this.modules = { ...compilation.modules, ...importable };
    this.plans = new Map(compilation.plan.files.map(plan => [plan.file, plan]));
  }

  static async start(analyzer: PackageAnalyzer, project: Project, options: RunOptions): Promise<PluginBuild> {
    const all = { ...options, assumeWired: true, defers: true };
    return new PluginBuild(project, await analyzer.compile(project, all), all);
  }

  /** What should answer an import, whether of the generated folder or of a library that it stands in for. */
  moduleFor(specifier: string, importer: string, syntax: ModuleFormat): VirtualModule | undefined {
    const { project } = this;
    const name = this.nameFor(specifier, importer);
    if (name === undefined) return undefined;
    const replaced = libraryBehind(this.compilation.facts.names, name);
    if (!replaced) return this.sibling(`./${name}.js`);
    // A stand-in must wrap the very copy and build of the library that its importer would have loaded.
    const copyFrom = (folder: string): string | undefined =>
      installedPackage(packageName(REPLACED[replaced]!), folder)?.folder;
    const folder =
      copyFrom(path.dirname(importer)) === copyFrom(project.outDir)
        ? project.outDir
        : path.join(path.dirname(importer), FOLDER_NAME);
    return { id: path.join(folder, name + (syntax === 'cjs' ? '.cjs' : '.js')), name, syntax };
  }

  /** Among themselves, the generated modules share one runtime. Their other imports are the real libraries. */
  sibling(specifier: string): VirtualModule | undefined {
    const name = /^\.\/([\w-]+)\.js$/.exec(specifier)?.[1];
    return name === undefined ? undefined : { id: path.join(this.project.outDir, `${name}.js`), name, syntax: 'esm' };
  }

  moduleText({ name, syntax }: VirtualModule): string {
    return inMemoryTexts({ [name]: this.modules[name]! }, syntax)[name]!;
  }

  needsEdits(file: string): boolean {
    return this.plans.has(file);
  }

  /** Edits the code that the bundler has for a file, which another plugin may have changed or compiled already. */
  edit(file: string, code: string): MagicString | undefined {
    let plan = this.plans.get(file);
    let { project } = this;
    if (plan && plan.hash !== hashOfText(code)) {
      project = project.draft();
      project.edited.set(file, code);
      plan = replanFile(project, file, this.compilation, this.options);
    }
    const edited = plan && rewriteFile(project, this.compilation.facts.names, plan, '.js');
    return edited?.hasChanged() ? edited : undefined;
  }

  private nameFor(specifier: string, importer: string): string | undefined {
    const { project, compilation } = this;
    const { needs, names, sites } = compilation.facts;
    const replaced = replacedBy(specifier);
    // A linked package that `init` has set up keeps its own runtime, with its own batch caps, and borrows our table.
    if (replaced && isFile(importer) && isGeneratedText(readTextFile(importer)!.text)) return undefined;
    if (replaced) {
      // The SDK converts through zod-to-json-schema itself, on a miss. And the runtime has only the parts in use.
      const isServer = replaced === 'v1' || replaced === 'v2';
      const isUsed = needs.replaced.includes(replaced) || sites.some(({ sdk }) => sdk === replaced);
      return isUsed && (isServer || !isDependency(importer)) ? standInName(names, replaced) : undefined;
    }
    const target = isDependency(importer) ? undefined : project.resolve(specifier, importer);
    if (target?.kind !== 'generated' || target.isForeign) return undefined;
    const onDisk = ['.ts', '.js']
      .map(extension => readTextFile(path.join(project.outDir, target.name + extension)))
      .find(Boolean);
    return !onDisk || isGeneratedText(onDisk.text) ? target.name : undefined;
  }
}
