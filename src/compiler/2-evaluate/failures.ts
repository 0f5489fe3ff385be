// Puts why a slice failed in the user's terms.
import type { Registration } from '../../model/catalog.js';
import type { Facts } from '../../model/facts.js';
import type { SliceResult } from './job.js';

/** The names that only a slice has, as an engine's message may quote them. */
const SLICE_NAME = /\b__(s\.\w+(\(\.\.\.\))?|v\b|whole\d+)/g;

export function explainFailures(sliced: SliceResult, { sites }: Facts): SliceResult {
  const bundles = new Map(sites.filter(({ bundled }) => bundled).map(site => [site.id, site]));
  const explain = (found: Registration): Registration => {
    const { unreached, site } = found;
    const bundle = unreached && bundles.get(site!);
    if (bundle) {
      const cause = { kind: 'bundled', libraries: bundle.bundled!, file: bundle.location.file } as const;
      return { ...found, unreached: { code: 'unresolved', cause } };
    }
    if (unreached?.code !== 'threw') return found;
    return { ...found, unreached: { ...unreached, message: unreached.message.replace(SLICE_NAME, '…') } };
  };
  return { ...sliced, registrations: sliced.registrations.map(explain) };
}
