import type { Catalog, SdkLine } from '../../../model/catalog.js';
import { findDuplicates } from './duplicates.js';
import { handlerUse } from './handlers.js';
import { SdkSchemas } from './sdk-schemas.js';
import { findServers } from './servers.js';
import { shapeUses } from './shapes.js';
import type { Sites } from './sites.js';
import type { Evidence } from './types.js';

/** In the order of the catalog's registrations. `mainLine` is the SDK line to assume for a low-level server. */
export function gatherEvidence(sites: Sites, { registrations, gaps = [] }: Catalog, mainLine: SdkLine): Evidence[] {
  const sdkSchemas = new SdkSchemas(sites.analysis.program.project.root);
  const serversOf = findServers(sites, registrations);
  const duplicates = findDuplicates(sites, registrations);
  const isListEdited = gaps.some(({ code }) => code === 'list-replaced');
  return registrations.map(registration => {
    const site = sites.of(registration);
    const isRegistered = site?.sdk && !site.framework && !registration.unreached;
    return {
      method: site?.method,
      isListEdited,
      ...serversOf(registration),
      handler: isRegistered ? handlerUse(sites, site, registration.name) : undefined,
      shapes: isRegistered ? shapeUses(sites, site, registration.name) : undefined,
      duplicateOf: duplicates.get(registration),
      refusals: sdkSchemas.refusals(registration, registration.sdk ?? mainLine, site?.sdkFile),
    };
  });
}
