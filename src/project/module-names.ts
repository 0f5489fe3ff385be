// Which generated module stands in for which library.
import path from 'node:path';
import type { SdkLine } from '../model/catalog.js';
import type { ModuleNames } from '../model/facts.js';
import { standInName } from './generated/names.js';
import { importsOf } from './imports.js';
import { dependencyNames, manifestIn } from './manifests.js';
import { installedPackage } from './packages.js';
import { isFile } from './paths.js';
import type { Project } from './project.js';
import { readTextFile } from './text-file.js';
import { REPLACED, replacedBy, SDK_PACKAGES } from '../adapters/index.js';
import { sdkHome } from './sdk-home.js';

const LINES = ['v2', 'v1'] as const;
const EXTENSIONS = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'];

export function findModuleNames(project: Project): ModuleNames {
  const specifiers = project.editable.flatMap(file => project.specifiers(file));
  const generated = importedModules(project);
  const lineOfServer = findLineOfServer(project, specifiers, generated);
  const used = LINES.filter(
    line =>
      generated.has(standInName({ lineOfServer }, line)) ||
      specifiers.some(specifier => replacedBy(specifier) === line),
  );
  return { lineOfServer, mainLine: used.length === 1 ? used[0]! : lineOfServer };
}

/** The names of the generated modules for an SDK that the sources import. */
function importedModules(project: Project): Set<string> {
  const targets = project.editable.flatMap(file =>
    project
      .specifiers(file)
      .filter(specifier => specifier.includes('server'))
      .map(specifier => project.resolve(specifier, file)),
  );
  return new Set(targets.flatMap(target => (target.kind === 'generated' ? [target.name] : [])));
}

/**
 * An import of `server` does not say its line, and the folder may not be there to say it. So the answer must be the same
 * before and after the rewrite, and the imports that the rewrite replaces are no evidence.
 */
function findLineOfServer(project: Project, specifiers: string[], imported: Set<string>): SdkLine {
  if (imported.has('server-v1')) return 'v2';
  if (imported.has('server-v2')) return 'v1';
  const home = sdkHome(project.root);
  const installed = LINES.filter(line => installedPackage(SDK_PACKAGES[line], home));
  const standIns = imported.has('server')
    ? EXTENSIONS.map(ending => path.join(project.outDir, `server.${ending}`))
    : [];
  const wrapped = standIns.filter(isFile).flatMap(file => importsOf(file, readTextFile(file)!.text).imports);
  const lasting = specifiers.filter(specifier => !replacedBy(specifier) && !specifier.includes('/client'));
  const declared = dependencyNames(manifestIn(project.root));
  return (
    installed.find(line => wrapped.some(({ specifier }) => specifier === REPLACED[line])) ??
    LINES.find(line => lasting.some(specifier => specifier.startsWith(`${SDK_PACKAGES[line]}/`))) ??
    LINES.find(line => declared.includes(SDK_PACKAGES[line])) ??
    installed[0] ??
    'v2'
  );
}
