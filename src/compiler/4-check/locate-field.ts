// Finds where a field of a schema is written, for a report other than a finding.
import type { SchemaRole } from '../../model/catalog.js';
import type { SiteCall } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import type { Sites } from './evidence/sites.js';
import { FieldSearch } from './source/fields.js';

/** The deepest field of `path` that can be found. */
export function locateField(
  sites: Sites,
  site: SiteCall,
  role: SchemaRole,
  tool: string | undefined,
  path: string[],
): Location | undefined {
  const search = new FieldSearch(sites, tool);
  const pointer = path.flatMap(field => ['properties', field]);
  const { member } = search.json(search.narrow(sites.schemas(site, role)), pointer, path);
  return member && sites.analysis.program.locate(member);
}
