import fs from 'node:fs';
import type { Catalog } from '../../model/catalog.js';
import type { Dialect } from '../../project/generated/dialect.js';
import { REPLACED, type Replaced } from '../../adapters/index.js';
import type { ModuleNames } from '../../adapters/module-names.js';
import type { ModuleFormat } from '../../project/packages.js';
import { ownFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { facade, HELPERS, limitsModule } from '../../adapters/stand-ins.js';
import { type ModuleSpec, moduleText } from '../../project/generated/module-text.js';
import { schemasModule } from './table.js';
import { toolConfigs } from '../../project/generated/tool-configs.js';
import { toolsJson } from './tools-json.js';

export { schemaTable } from './table.js';

/** Which of the modules that a project can import are needed. Unused ones would trip a dead-code check. */
export interface Needs {
  names: ModuleNames;
  replaced: Iterable<Replaced>;
  usesElicitation: boolean;
  usesHelpers: boolean;
}

/** The generated folder's files, by name. */
export function emit(project: Project, catalog: Catalog, needs: Needs, dialect: Dialect): Record<string, string> {
  const modules = Object.entries(compiledModules(project, catalog, needs));
  return {
    ...Object.fromEntries(modules.map(([name, spec]) => [name + dialect.extension, moduleText(spec, dialect)])),
    'tools.json': toolsJson(catalog, project.config),
    ...toolConfigs(project),
  };
}

/** Every module there can be, as JavaScript, for a loader that serves them from memory. */
export function emitInMemory(
  project: Project,
  names: ModuleNames,
  syntax: ModuleFormat,
  behind: Catalog | { runtime: string },
): Record<string, string> {
  const needs = { names, replaced: Object.keys(REPLACED) as Replaced[], usesElicitation: true, usesHelpers: true };
  const modules =
    'runtime' in behind
      ? { ...importable(project, needs), schemas: { constants: [{ name: 'aot', type: 'any', value: behind.runtime }] } }
      : compiledModules(project, behind, needs);
  const dialect = { extension: '.js', suffix: '.js', isTypeScript: false, syntax };
  return Object.fromEntries(Object.entries(modules).map(([name, spec]) => [name, moduleText(spec, dialect)]));
}

function compiledModules(project: Project, catalog: Catalog, needs: Needs): Record<string, ModuleSpec> {
  return { runtime: runtimeModule(), schemas: schemasModule(catalog, project.config), ...importable(project, needs) };
}

function importable(
  { config }: Project,
  { names, replaced, usesElicitation, usesHelpers }: Needs,
): Record<string, ModuleSpec> {
  return {
    limits: limitsModule(config.batch.limit),
    ...Object.fromEntries([...replaced].map(library => [names.of(library), facade(library, usesElicitation)])),
    ...(usesHelpers && { precompile: HELPERS }),
  };
}

/** The bundle is plain JavaScript. Inside a function, none of it shows in the project's declaration files. */
function runtimeModule(): ModuleSpec {
  const bundle = fs.readFileSync(ownFile('dist/runtime.bundle.txt'), 'utf8');
  const body = bundle.slice(0, bundle.lastIndexOf('export {'));
  return {
    constants: [
      { name: 'createRuntime', type: 'any', value: `(() => {\n'use strict';\n${body}return createRuntime;\n})()` },
    ],
  };
}
