// The small typed modules that the project imports. Each passes a library's own exports on, and replaces one or two.
import { REPLACED, type Replaced } from './index.js';
import type { ModuleSpec } from '../project/generated/module-text.js';

const RUNTIME = { name: 'aot', from: './schemas' };
const PRECOMPILE = { name: 'precompile', type: '<Server>(server: Server) => Server', value: 'aot.precompile' };

export const HELPERS: ModuleSpec = {
  imports: [RUNTIME],
  constants: [
    PRECOMPILE,
    { name: 'precompiled', type: '<Target>(target: Target) => Target', value: 'aot.precompiled' },
  ],
};

export function facade(replaced: Replaced, usesElicitation: boolean): ModuleSpec {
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

export function limitsModule(limit: number): ModuleSpec {
  return { constants: [{ name: 'MAX_BATCH_OPERATIONS', type: 'number', value: String(limit) }] };
}
