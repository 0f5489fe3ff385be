import fs from 'node:fs';
import { importableModules } from '../../adapters/stand-ins.js';
import type { Catalog } from '../../model/catalog.js';
import type { Needs } from '../../model/wiring.js';
import type { Dialect } from '../../project/generated/dialect.js';
import { type ModuleSpec, moduleText } from '../../project/generated/module-text.js';
import { MODULES, TOOLS_FILE } from '../../project/generated/names.js';
import { toolConfigs } from '../../project/generated/tool-configs.js';
import { ownFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { schemasModule } from './table.js';
import { toolsJson } from './tools-json.js';

/** The generated folder's files, by name. */
export function emit(project: Project, catalog: Catalog, needs: Needs, dialect: Dialect): Record<string, string> {
  const modules = Object.entries(compiledModules(project, catalog, needs));
  return {
    ...Object.fromEntries(modules.map(([name, spec]) => [name + dialect.extension, moduleText(spec, dialect)])),
    ...(project.config.toolsJson && { [TOOLS_FILE]: toolsJson(catalog, project.config) }),
    ...toolConfigs(project),
  };
}

export function compiledModules({ config }: Project, catalog: Catalog, needs: Needs): Record<string, ModuleSpec> {
  return {
    [MODULES.runtime]: runtimeModule(),
    [MODULES.schemas]: schemasModule(catalog, config),
    ...importableModules(config.batch.limit, needs),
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
