// The small typed modules that the project imports. Each passes a library's own exports on, and replaces one or two.
import type { ModuleNames, Replaced } from '../model/facts.js';
import type { Needs } from '../model/wiring.js';
import type { ModuleSpec } from '../project/generated/module-text.js';
import { MODULES, standInName } from '../project/generated/names.js';
import { REPLACED } from './index.js';

const RUNTIME = { name: 'aot', from: `./${MODULES.schemas}` };
const PRECOMPILE = { name: 'precompile', type: '<Server>(server: Server) => Server', value: 'aot.precompile' };

const HELPERS: ModuleSpec = {
  imports: [RUNTIME],
  constants: [
    PRECOMPILE,
    { name: 'precompiled', type: '<Target>(target: Target) => Target', value: 'aot.precompiled' },
  ],
};

function standIn(replaced: Replaced, usesElicitation: boolean): ModuleSpec {
  const from = REPLACED[replaced];
  const spec = {
    imports: [RUNTIME] as NonNullable<ModuleSpec['imports']>,
    passesOn: from,
    constants: [] as ModuleSpec['constants'],
  };
  const replace = (name: string, wrap: (original: string) => string, traits = {}): void => {
    const local = `plain${name[0]!.toUpperCase()}${name.slice(1)}`;
    spec.imports.unshift({ name, local, from });
    spec.constants.push({ name, type: `typeof ${local}`, value: wrap(local), ...traits });
  };
  if (replaced === 'v1' || replaced === 'v2') {
    replace('McpServer', original => `aot.serverClass(${original})`, { instanceOf: 'plainMcpServer' });
    if (replaced === 'v2' && usesElicitation) replace('inputRequired', original => `aot.inputRequired(${original})`);
    spec.constants.push(PRECOMPILE);
  } else {
    const name = replaced === 'zod-to-json-schema' ? 'zodToJsonSchema' : 'toJsonSchemaCompat';
    replace(name, original => `aot.converter('${name}', ${original})`, { isAlsoDefault: name === 'zodToJsonSchema' });
  }
  return spec;
}

function limitsModule(limit: number): ModuleSpec {
  return { constants: [{ name: 'MAX_BATCH_OPERATIONS', type: 'number', value: String(limit) }] };
}

/** The modules that a project imports, by name. */
export function importableModules(
  batchLimit: number,
  { names, replaced, usesElicitation, usesHelpers }: Needs,
): Record<string, ModuleSpec> {
  return {
    [MODULES.limits]: limitsModule(batchLimit),
    ...Object.fromEntries(replaced.map(library => [standInName(names, library), standIn(library, usesElicitation)])),
    ...(usesHelpers && { [MODULES.helpers]: HELPERS }),
  };
}

/** For a loader that serves modules from memory, and cannot know beforehand which will be asked for. */
export function everyNeed(names: ModuleNames): Needs {
  return { names, replaced: Object.keys(REPLACED) as Replaced[], usesElicitation: true, usesHelpers: true };
}
