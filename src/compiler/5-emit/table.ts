import type { Catalog } from '../../model/catalog.js';
import { cappedFields, type Config } from '../../project/config.js';
import { literal, type ModuleSpec } from '../../project/generated/module-text.js';
import type { GeneratedSchema } from '../../runtime/build-time.js';

/** The schemas that can be found by fingerprint, in an order that does not depend on the sources. */
export function schemaTable({ registrations }: Catalog): GeneratedSchema[] {
  const rows = new Map<string, GeneratedSchema | undefined>();
  for (const { converter, fingerprint, json, varies } of registrations.flatMap(({ schemas }) => schemas)) {
    if (fingerprint === undefined || json === undefined || varies) continue;
    const key = `${converter}\n${fingerprint}`;
    // Two installed copies of a converter may disagree, and then neither answer can be trusted.
    rows.set(key, !rows.has(key) || rows.get(key)?.[2] === json ? [converter, fingerprint, json] : undefined);
  }
  return [...rows.keys()].sort().flatMap(key => (rows.get(key) ? [rows.get(key)!] : []));
}

export function schemasModule(catalog: Catalog, config: Config): ModuleSpec {
  const steady = catalog.registrations
    .flatMap(({ schemas }) => schemas)
    .flatMap(({ json, hasConstantDefaults, varies }) =>
      hasConstantDefaults && !varies && json?.includes('"default":') ? [json] : [],
    );
  const list = (items: string[]): string =>
    items.length > 0 ? `[\n${items.map(item => `    ${item},\n`).join('')}  ]` : '[]';
  const rows = schemaTable(catalog).map(row => `[\n      ${row.map(literal).join(',\n      ')},\n    ]`);
  const caps = cappedFields(config).map(([tool, fields]) => `[${literal(tool)}, [${fields.map(literal).join(', ')}]]`);
  const value = `createRuntime({
  onMiss: ${literal(config.onMiss)},
  batchLimit: MAX_BATCH_OPERATIONS,
  batchTools: ${list(caps)},
  steady: ${list([...new Set(steady)].sort().map(literal))},
  // The converter, the schema's fingerprint, and its JSON.
  schemas: ${list(rows)},
})`;
  const imports = [
    { name: 'MAX_BATCH_OPERATIONS', from: './limits' },
    { name: 'createRuntime', from: './runtime' },
  ];
  return { imports, constants: [{ name: 'aot', type: 'any', value }] };
}
