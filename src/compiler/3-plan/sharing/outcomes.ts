// What came of each site's input schema, for `list`.
import type { SiteCall } from '../../../model/facts.js';
import type { Plan, SharingEdits, UnsharedSchema } from '../../../model/plan.js';
import type { Refusal } from '../../../model/refusals.js';
import type { Analysis } from '../../../program/analysis.js';
import { nameBeside, originsOf } from '../../../program/origins.js';
import { walkValues } from '../../../program/syntax.js';
import type { ts } from '../../../program/typescript.js';

/** `refusalOf` says why an expression that is built for each request has no cache. */
export function outcomesOf(
  analysis: Analysis,
  sites: SiteCall[],
  sharings: Map<string, SharingEdits>,
  deferred: Plan['deferred'],
  refusalOf: (node: ts.Node) => Refusal | undefined,
): Pick<Plan, 'sharing' | 'unshared'> {
  const { program, sources } = analysis;
  const hasCache = (node: ts.Node): boolean =>
    !!sharings
      .get(program.fileOf(node))
      ?.caches.some(({ expression }) => node.pos <= expression.start && expression.end <= node.end);
  /** The first refusal in it, or in a constant or a helper's result that it uses. */
  const unsharedIn = (origin: ts.Node): UnsharedSchema[] => {
    const pieces = new Set([origin]);
    let found: UnsharedSchema | undefined;
    for (const piece of pieces)
      walkValues(piece, node => {
        const refusal = found ? undefined : refusalOf(node);
        if (refusal) found = { location: program.locate(node), name: nameBeside(analysis, origin), refusal };
        if (!found && sources.isSchema(node)) for (const source of sources.of(node)) pieces.add(source);
        return !found;
      });
    return found ? [found] : [];
  };
  const isDeferred = new Set(deferred.filter(({ role }) => role === 'input').map(({ site }) => site));
  const outcomes: Pick<Plan, 'sharing' | 'unshared'> = { sharing: {}, unshared: {} };
  for (const { id, file, schemas } of sites) {
    const inputs = isDeferred.has(id) ? [] : schemas.filter(({ role }) => role === 'input');
    const origins = inputs.flatMap(({ argument, key }) =>
      originsOf(analysis, program.expressionAt(file, argument), key),
    );
    if (isDeferred.has(id) || origins.some(hasCache)) outcomes.sharing[id] = isDeferred.has(id) ? 'deferred' : 'cached';
    const unshared = origins.flatMap(unsharedIn);
    if (unshared.length > 0) outcomes.unshared[id] = unshared;
  }
  return outcomes;
}
