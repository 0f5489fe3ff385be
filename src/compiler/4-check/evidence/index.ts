import type { Catalog, Registration, SdkLine } from '../../../model/catalog.js';
import type { SiteCall } from '../../../model/facts.js';
import { isStdioOnly } from '../../../program/transports.js';
import type { ts } from '../../../program/typescript.js';
import { callHandlers, resultsByTool } from './call-handlers.js';
import { findDuplicates } from './duplicates.js';
import { handlerUse, literalResults } from './handlers.js';
import { findLate } from './late.js';
import { missingCall } from './missing-calls.js';
import { partialUses } from './partials.js';
import { SdkSchemas } from './sdk-schemas.js';
import { findServers } from './servers.js';
import { shapeUses } from './shapes.js';
import type { Sites } from './sites.js';
import type { Evidence } from './types.js';

/** In the order of the catalog's registrations. `mainLine` is the SDK line to assume for a low-level server. */
export function gatherEvidence(
  sites: Sites,
  catalog: Catalog,
  mainLine: SdkLine,
  isWanted: (registration: Registration) => boolean = () => true,
): Evidence[] {
  const { registrations, gaps = [] } = catalog;
  const { program } = sites.analysis;
  const sdkSchemas = new SdkSchemas(program.project.root);
  const serversOf = findServers(sites, registrations);
  const wanted = registrations.filter(isWanted);
  const names = new Set(wanted.map(({ name }) => name));
  const duplicates = findDuplicates(
    sites,
    registrations.filter(({ name }) => names.has(name)),
  );
  // Whether one is the first to be late depends on all the others.
  const someLate = findLate(sites, { ...catalog, registrations: wanted });
  const late = someLate.size > 0 && wanted.length < registrations.length ? findLate(sites, catalog) : someLate;
  const lowLevelResults = lowLevelResultsOf(sites, registrations);
  const ofProject = {
    isListEdited: gaps.some(({ code }) => code === 'list-replaced'),
    isPartOfServer: !!program.project.hosts || program.project.takesGuests,
    isStdioOnly: () => isStdioOnly(program),
    ownCallHandler: () => callHandlers(sites).map(handler => program.where(handler))[0],
  };
  return registrations.map(registration => {
    if (!isWanted(registration)) return { ...ofProject, ...serversOf(registration), isOutOfFocus: true };
    const site = sites.of(registration);
    // A resource's handler takes a URI, and has no schema.
    const takesArguments = registration.kind === 'tool' || registration.kind === 'prompt';
    const isRegistered = takesArguments && site?.sdk && !site.framework && !registration.unreached;
    const handler = isRegistered ? handlerUse(sites, site, registration.name) : undefined;
    const line = registration.sdk ?? mainLine;
    return {
      ...ofProject,
      ...serversOf(registration),
      method: site?.method,
      handler,
      results: handler?.results ?? literalResults(sites, lowLevelResults(registration)),
      shapes: isRegistered ? shapeUses(sites, site, registration.name) : undefined,
      hasScopeChallenge: isRegistered ? () => hasOption(sites, site, registration.name, 'scopeChallenge') : undefined,
      partials: partialUses(sites, registration),
      missingCall: missingCall(sites, registration),
      duplicateOf: duplicates.get(registration),
      late: late.get(registration),
      refusals: sdkSchemas.refusals(registration, line, site?.sdkFile),
      unmatchedUri: sdkSchemas.unmatchedUri(registration, site?.sdkFile),
    };
  });
}

/** Whether the config of a tool is seen to have that member. */
function hasOption(sites: Sites, site: SiteCall, tool: string | undefined, key: string): boolean {
  const config = site.method === 'registerTool' ? sites.call(site)?.arguments[1] : undefined;
  const values = config ? sites.origins(config, key) : [];
  return [...sites.ownedBy(tool, site, values), ...sites.commonAt(site, values)].length > 0;
}

function lowLevelResultsOf(sites: Sites, registrations: Registration[]): (tool: Registration) => ts.Expression[] {
  const tools = new Set(registrations.filter(({ listing, sdk, framework }) => listing && !sdk && !framework));
  const results = tools.size > 0 ? resultsByTool(sites) : undefined;
  const common = tools.size === 1 ? (results?.get(undefined) ?? []) : [];
  return tool => (tools.has(tool) && tool.name !== undefined ? [...(results?.get(tool.name) ?? []), ...common] : []);
}
