// The phase that writes the generated modules, as data first and then in the dialect of the files that import them.
import { importableModules } from '../../project/generated/stand-ins.js';
import type { Catalog } from '../../model/catalog.js';
import type { Plan } from '../../model/plan.js';
import type { RunOptions } from '../../model/result.js';
import type { Needs } from '../../model/wiring.js';
import type { Dialect } from '../../project/generated/dialect.js';
import { type ModuleSpec, moduleText } from '../../project/generated/module-text.js';
import { MODULES, TOOLS_FILE } from '../../project/generated/names.js';
import { toolConfigs } from '../../project/generated/tool-configs.js';
import type { Project } from '../../project/project.js';
import { partsFor, runtimeModule } from './runtime.js';
import { guestModule, schemasModule, tableEntries } from './table.js';
import { toolsJson } from './tools-json.js';

export type Modules = Record<string, ModuleSpec>;

export async function emit(
  catalog: Catalog,
  plan: Plan,
  needs: Needs,
  project: Project,
  { defers }: RunOptions,
): Promise<Modules> {
  const { config } = project;
  // A plugin that knows no entry point reads the whole repository.
  const kind = defers && project.kind === 'repository' ? 'bundle' : project.kind;
  const entries = tableEntries(catalog, plan, config);
  if (needs.isGuest) {
    const { limits } = importableModules(config.batch.limit, needs);
    return { [MODULES.limits]: limits!, [MODULES.schemas]: guestModule(entries) };
  }
  // A bundle or a build's output may hold a linked package's own runtime.
  const lendsTable = needs.lendsTable || kind !== 'repository';
  const parts = partsFor(catalog, plan, needs, config);
  return {
    [MODULES.runtime]: await runtimeModule(parts),
    [MODULES.schemas]: schemasModule(entries, catalog, { ...needs, lendsTable }, parts, { config, kind }),
    ...importableModules(config.batch.limit, needs),
  };
}

/** The generated folder's files, by name. */
export function folderFiles(
  project: Project,
  modules: Modules,
  catalog: Catalog,
  dialect: Dialect,
): Record<string, string> {
  return {
    ...Object.fromEntries(
      Object.entries(modules).map(([name, spec]) => [name + dialect.extension, moduleText(spec, dialect)]),
    ),
    ...(project.config.toolsJson && { [TOOLS_FILE]: toolsJson(catalog, project.config) }),
    ...toolConfigs(project),
  };
}
