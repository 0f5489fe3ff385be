// What came of each site's input schema, for `list`.
import type { SiteCall } from '../../../model/facts.js';
import type { Plan, SharingEdits, UnsharedSchema } from '../../../model/plan.js';
import type { Refusal } from '../../../model/refusals.js';
import type { Analysis } from '../../../program/analysis.js';
import { nameBeside } from '../../../program/tool-names.js';
import { walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { runsAgain } from './caches.js';

/** `refusalOf` says why an expression that is built for each request has no cache. */
export function outcomesOf(
  analysis: Analysis,
  sites: SiteCall[],
  sharings: Map<string, SharingEdits>,
  deferred: Plan['deferred'],
  refusalOf: (node: ts.Node) => Refusal | undefined,
): Pick<Plan, 'sharing' | 'unshared'> {
  const { program } = analysis;
  const hasCache = (node: ts.Node): boolean =>
    !!sharings
      .get(program.fileOf(node))
      ?.caches.some(({ expression }) => node.pos <= expression.start && expression.end <= node.end);
  const unsharedIn = ([piece, name]: [ts.Node, string | undefined]): UnsharedSchema[] => {
    const found: UnsharedSchema[] = [];
    walkValues(piece, node => {
      const refusal = found.length === 0 && refusalOf(node);
      if (refusal) found.push({ location: program.locate(node), name, refusal });
      return found.length === 0;
    });
    return found;
  };
  const isDeferred = new Set(deferred.filter(({ role }) => role === 'input').map(({ site }) => site));
  const outcomes: Pick<Plan, 'sharing' | 'unshared'> = { sharing: {}, unshared: {} };
  for (const site of sites) {
    const pieces = isDeferred.has(site.id) ? [] : [...piecesOf(analysis, site)];
    if (isDeferred.has(site.id)) outcomes.sharing[site.id] = 'deferred';
    else if (pieces.some(([piece]) => hasCache(piece))) outcomes.sharing[site.id] = 'cached';
    const unshared = pieces.flatMap(unsharedIn);
    if (unshared.length > 0) outcomes.unshared[site.id] = unshared;
  }
  return outcomes;
}

/** The expressions in functions that build a site's input schema or fill its holes, each with its tool's name. */
function piecesOf(analysis: Analysis, { file, schemas }: SiteCall): Map<ts.Expression, string | undefined> {
  const { program, grammar, sources } = analysis;
  const pieces = new Map<ts.Expression, string | undefined>();
  const add = (nodes: ts.Node[], name?: string): void => {
    for (const node of nodes.filter(ts.isExpression))
      if (runsAgain(node) && !pieces.has(node)) pieces.set(node, nameBeside(analysis, node) ?? name);
  };
  for (const { argument, key, role } of schemas)
    if (role === 'input') add(sources.seen(program.expressionAt(file, argument), key));
  for (const [piece, name] of pieces) {
    const holes = grammar.ofSchema(piece).holes.filter(({ takes }) => takes !== 'primitive' && takes !== 'callback');
    for (const { node } of holes) add([...sources.seen(node), ...sources.of(node)], name);
  }
  return pieces;
}
