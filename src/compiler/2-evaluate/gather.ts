// Joins what each site gave, whether it was evaluated now or earlier.
import type { SiteId, SiteInfo } from '../../model/facts.js';
import { type Candidate, reconcile, withoutPaths } from './child/reconcile.js';
import type { SliceEffects, SliceResult } from './job.js';

export function isConverterSite({ kind }: SiteInfo): boolean {
  return kind === 'conversion' || kind === 'elicitation';
}

/** A converter that a tool's schema calls was evaluated with that tool, on the very arguments that it gets. */
export function coveredBy(candidates: Candidate[]): SiteId[] {
  return [...new Set(candidates.flatMap(({ conversions }) => conversions.flatMap(({ site }) => site ?? [])))];
}

/** `explored` is by the position of a site in `infos`. */
export function gather(
  infos: SiteInfo[],
  explored: ReadonlyMap<number, Candidate[]>,
  root: string,
): Omit<SliceResult, keyof SliceEffects> {
  const of = (isWanted: (info: SiteInfo) => boolean): Candidate[] =>
    infos.flatMap((info, site) => (isWanted(info) ? (explored.get(site) ?? []) : []));
  const registered = of(info => !isConverterSite(info));
  const covered = new Set(coveredBy(registered));
  const kept = reconcile([...registered, ...of(info => isConverterSite(info) && !covered.has(info.id))]);
  return {
    registrations: kept.flatMap(({ registration, conversions, usesPath }) =>
      [registration, ...conversions].map(found => (usesPath ? withoutPaths(found, root) : found)),
    ),
    sitesByShape: [...new Set(kept.flatMap(({ registration, isByShape }) => (isByShape ? [registration.site!] : [])))],
  };
}
