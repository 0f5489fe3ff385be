// What a bundler plugin needs from one run of the pipeline. Nothing here knows any bundler's API.
import path from 'node:path';
import remapping from '@jridgewell/remapping';
import MagicString from 'magic-string';
import { replacedBy } from '../../adapters/index.js';
import { everyNeed } from '../../adapters/stand-ins.js';
import { compiledModules } from '../../compiler/5-emit/index.js';
import { type Compilation, compileProject } from '../../compiler/index.js';
import { inMemoryTexts } from '../../project/generated/module-text.js';
import { isGeneratedText, standInName } from '../../project/generated/names.js';
import type { ModuleFormat } from '../../project/packages.js';
import { isFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { wire, wireOptions } from '../../rewrite/wire.js';
import { Deferral } from './deferral.js';

export class PluginBuild {
  readonly project: Project;
  readonly compilation: Compilation;
  readonly deferral: Deferral;
  private readonly modules: Partial<Record<ModuleFormat, Record<string, string>>> = {};

  private constructor(project: Project, compilation: Compilation, entryPoints: string[]) {
    this.project = project;
    this.compilation = compilation;
    this.deferral = new Deferral(project, compilation, entryPoints);
  }

  static async start(project: Project, entryPoints: string[], strict?: boolean): Promise<PluginBuild> {
    return new PluginBuild(
      project,
      await compileProject(project, { strict, assumeWired: true, defers: true }),
      entryPoints,
    );
  }

  /** The generated module that should answer an import, whether of the generated folder or of the SDK itself. */
  moduleFor(specifier: string, importer: string): string | undefined {
    const { project } = this;
    const isDependency = importer.split(path.sep).includes('node_modules');
    const replaced = replacedBy(specifier);
    // The SDK converts through zod-to-json-schema itself, on a miss.
    if (replaced)
      return isDependency && replaced !== 'v1' && replaced !== 'v2'
        ? undefined
        : standInName(this.compilation.facts.names, replaced);
    const target = isDependency ? undefined : project.resolve(specifier, importer);
    if (target?.kind !== 'generated') return undefined;
    const onDisk = ['.ts', '.js']
      .map(extension => readTextFile(path.join(project.outDir, target.name + extension)))
      .find(Boolean);
    return !onDisk || isGeneratedText(onDisk.text) ? target.name : undefined;
  }

  moduleText(name: string, syntax: ModuleFormat): string {
    const { facts, catalog } = this.compilation;
    return (this.modules[syntax] ??= inMemoryTexts(
      compiledModules(this.project, catalog, everyNeed(facts.names)),
      syntax,
    ))[name]!;
  }

  /** The file with the plugin's edits and a source map, or undefined if it needs none. */
  transform(file: string): string | undefined {
    const { project } = this;
    const { wiring, names } = this.compilation.facts;
    const stored = project.stored.get(file);
    if (stored?.encoding !== 'utf8') return undefined;
    const code = new MagicString(stored.text);
    const own = wiring.files.find(candidate => candidate.file === file);
    // Where another plugin marks the SDK as external, the redirection never sees its imports.
    if (own) wire(code, own, wireOptions(project, names, own, '.js', true));
    this.deferral.edit(code, file);
    return code.hasChanged() ? withSourceMap(code, file) : undefined;
  }
}

function withSourceMap(code: MagicString, file: string): string {
  const own = code.generateMap({ source: path.basename(file), includeContent: true, hires: 'boundary' }).toString();
  const earlier = earlierMap(code.original, file);
  const map = earlier ? remapping([own, earlier], () => null).toString() : own;
  return `${code.toString()}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}\n`;
}

/** The map of a file that is itself compiled, if it is inline or lies beside the file. */
function earlierMap(text: string, file: string): string | undefined {
  const url = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(text)?.[1];
  if (url?.startsWith('data:'))
    return url.includes(';base64,') ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString() : undefined;
  const beside = url && !url.includes('/') && path.join(path.dirname(file), url);
  return beside && isFile(beside) ? readTextFile(beside)?.text : undefined;
}
