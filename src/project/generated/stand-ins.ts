// The small typed modules that the project imports. Each passes a library's own exports on, and replaces one or two.
import type { ModuleNames, Replaced } from '../../model/facts.js';
import type { Needs } from '../../model/wiring.js';
import type { ModuleSpec } from './module-text.js';
import { MODULES, standInName } from './names.js';
import { REPLACED, STAND_INS } from '../../adapters/index.js';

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
  const { specifier: from, replacements, offersPrecompile } = STAND_INS[replaced]!;
  const used = replacements.filter(({ isForElicitation }) => usesElicitation || !isForElicitation);
  const localOf = (name: string): string => `plain${name[0]!.toUpperCase()}${name.slice(1)}`;
  const constants = used.map(({ name, wrap, isServerClass, isAlsoDefault, typeParameters }) => ({
    name,
    type: `typeof ${localOf(name)}`,
    value: wrap(localOf(name)),
    instanceOf: isServerClass ? localOf(name) : undefined,
    isAlsoDefault,
    typeParameters,
  }));
  return {
    imports: [...used.toReversed().map(({ name }) => ({ name, local: localOf(name), from })), RUNTIME],
    passesOn: from,
    constants: offersPrecompile ? [...constants, PRECOMPILE] : constants,
  };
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
  return { names, replaced: Object.keys(REPLACED), usesElicitation: true, usesHelpers: true };
}
