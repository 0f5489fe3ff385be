// SDK v1 passes zod-to-json-schema few options, so some projects change that library's defaults. No fingerprint can
// see them, and the JSON of a zod 3 schema is then neither generated nor remembered.
import { replacedBy } from '../adapters/index.js';
import type { Catalog, SchemaRecord } from '../model/catalog.js';
import type { Analysis } from '../program/analysis.js';
import { isAccess, isReference, walkValues } from '../program/syntax.js';

export function withConverterDefaults(catalog: Catalog, analysis: Analysis): Catalog {
  const at = findDefaults(analysis);
  if (at === undefined) return catalog;
  const distrusted = (record: SchemaRecord): SchemaRecord =>
    record.facts?.library === 'zod3'
      ? { ...record, fingerprint: undefined, uncompiled: { code: 'converter-defaults', at } }
      : record;
  return {
    ...catalog,
    registrations: catalog.registrations.map(found => ({ ...found, schemas: found.schemas.map(distrusted) })),
  };
}

function findDefaults({ program }: Analysis): string | undefined {
  let place: string | undefined;
  for (const file of program.project.graph.filter(own => program.project.read(own).includes('defaultOptions'))) {
    walkValues(program.source(file), node => {
      const library = isReference(node) || isAccess(node) ? program.packageOf(node) : undefined;
      if (library && replacedBy(library.specifier) === 'zod-to-json-schema' && library.path.includes('defaultOptions'))
        place ??= program.where(node);
    });
  }
  return place;
}
