// The project as an entry sees it: wired in memory, with the recorder behind the generated modules.
import path from 'node:path';
import MagicString from 'magic-string';
import { everyNeed, importableModules } from '../../project/generated/stand-ins.js';
import { WORKERD_MODULES } from '../../adapters/workerd.js';
import type { Outline } from '../../model/facts.js';
import { inMemoryTexts, type ModuleSpec } from '../../project/generated/module-text.js';
import { MODULES } from '../../project/generated/names.js';
import { foreignTables } from '../../project/module-graph.js';
import { resolvePackage } from '../../project/packages.js';
import { isRelative, isTypeScript } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { needsWiring, wire, wireOptions } from '../../rewrite/wire.js';
import { type Overlay, RECORDER_KEY } from './job.js';

export function overlayFor(project: Project, { wiring, names }: Pick<Outline, 'wiring' | 'names'>): Overlay {
  const sources = Object.fromEntries(project.edited);
  for (const file of wiring.files.filter(needsWiring)) {
    const code = new MagicString(project.read(file.file));
    wire(code, file, wireOptions(project, names, file, '.js', true));
    sources[file.file] = code.toString();
  }
  const aliases = project.graph.flatMap(file =>
    project.specifiers(file).flatMap(specifier => {
      const target =
        specifier.startsWith('.') || path.isAbsolute(specifier) ? undefined : project.resolve(specifier, file);
      return target?.kind === 'generated' ? [[specifier, target.name] as const] : [];
    }),
  );
  const recorder = { name: 'aot', type: 'any', value: `globalThis[Symbol.for('${RECORDER_KEY}')].runtime` };
  const modules = {
    ...importableModules(project.config.batch.limit, everyNeed(names)),
    [MODULES.schemas]: { constants: [recorder] },
    ...Object.fromEntries(
      Object.entries(WORKERD_MODULES).map(([specifier, exports]) => [stubName(specifier), stub(exports)]),
    ),
  };
  // A linked package's own runtime would answer in place of the recorder.
  for (const file of foreignTables(project)) {
    const syntax = isTypeScript(file) ? 'esm' : project.format(file);
    sources[file] = inMemoryTexts({ table: { constants: [recorder] } }, syntax).table!;
  }
  return {
    root: project.root,
    outDir: project.outDir,
    mainLine: names.mainLine,
    sources,
    aliases: Object.fromEntries([
      ...aliases,
      ...Object.keys(WORKERD_MODULES).map(specifier => [specifier, stubName(specifier)] as const),
    ]),
    unbuilt: Object.fromEntries(project.graph.map(file => [file, unbuiltImports(project, file)])),
    generated: { esm: inMemoryTexts(modules, 'esm'), cjs: inMemoryTexts(modules, 'cjs') },
  };
}

/** A build that exists is preferred, since its source may depend on what only that build does, such as a `define`. */
function unbuiltImports(project: Project, importer: string): Record<string, string> {
  const entries = project.specifiers(importer).flatMap(specifier => {
    const target = isRelative(specifier) ? undefined : project.resolve(specifier, importer);
    const isUnbuilt = target?.kind === 'source' && !resolvePackage(specifier, importer, project.format(importer));
    return isUnbuilt ? [[specifier, target.file] as const] : [];
  });
  return Object.fromEntries(entries);
}

function stubName(specifier: string): string {
  return specifier.replace(':', '-');
}

function stub(exports: Record<string, string>): ModuleSpec {
  return { constants: Object.entries(exports).map(([name, value]) => ({ name, type: 'any', value })) };
}
