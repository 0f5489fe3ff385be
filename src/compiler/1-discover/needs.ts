import type { ModuleNames, SiteInfo } from '../../model/facts.js';
import type { Needs, Wiring } from '../../model/wiring.js';

export function needsOf(
  { replaced, usesElicitation, usesHelpers, isGuest, lendsTable, hasGuests }: Wiring,
  names: ModuleNames,
  sites: SiteInfo[],
): Needs {
  // Where a framework builds the server, `server` is still the place to get `precompile` from.
  const lines = usesHelpers || isGuest || lendsTable ? [] : sites.flatMap(({ sdk }) => sdk ?? []);
  return {
    names,
    usesElicitation,
    usesHelpers,
    isGuest,
    lendsTable,
    hasGuests,
    replaced: [...new Set([...replaced, ...lines])],
  };
}
