// The project as an entry sees it: wired in memory, with the recorder behind the generated modules.
import path from 'node:path';
import MagicString from 'magic-string';
import type { Discovery } from '../1-discover/index.js';
import type { FileWiring } from '../../model/facts.js';
import { emitInMemory } from '../5-emit/index.js';
import { type Overlay, RECORDER_KEY } from './index.js';
import { specifierFor } from '../../project/generated/dialect.js';
import type { ModuleNames } from '../../adapters/module-names.js';
import type { Project } from '../../project/project.js';
import { needsWiring, wire, type WireOptions } from '../../rewrite/wire.js';

/** Options that point a file at the generated modules. */
export function wireOptions(
  project: Project,
  names: ModuleNames,
  { file }: FileWiring,
  suffix: string,
  keepsLines = false,
): WireOptions {
  return {
    keepsLines,
    specifier: module => specifierFor(project, suffix, file, module === 'helpers' ? 'precompile' : names.of(module)),
  };
}

export function overlayFor(project: Project, { wiring, names }: Discovery): Overlay {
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
  const behind = { runtime: `globalThis[Symbol.for('${RECORDER_KEY}')].runtime` };
  return {
    outDir: project.outDir,
    mainLine: names.mainLine,
    sources,
    aliases: Object.fromEntries(aliases),
    generated: { esm: emitInMemory(project, names, 'esm', behind), cjs: emitInMemory(project, names, 'cjs', behind) },
  };
}
