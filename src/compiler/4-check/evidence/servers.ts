// Which server each registration is on.
import type { Registration } from '../../../model/catalog.js';
import { dottedName, returnedExpressions } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { cached } from '../../../program/cached.js';
import type { Sites } from './sites.js';
import type { Evidence } from './types.js';

const INPUT_LIMIT = 'maxToolInputElements';
const MOST_FACTORIES = 4;

export function findServers(
  sites: Sites,
  registrations: Registration[],
): (registration: Registration) => Pick<Evidence, 'servers' | 'hasInputLimit'> {
  const { program } = sites.analysis;
  const bySite = new Map<string | undefined, ts.NewExpression[]>();
  const constructionsOf = (registration: Registration): ts.NewExpression[] =>
    cached(bySite, registration.site, () => {
      const site = sites.of(registration);
      return site?.receiver ? constructions(sites, sites.at(site, site.receiver)) : [];
    });
  const hasSeveral = new Set(registrations.flatMap(constructionsOf)).size > 1;
  const mentionsLimit = sites.analysis.members.found(INPUT_LIMIT).definitions.length > 0;
  const setsLimit = ({ arguments: args }: ts.NewExpression): boolean =>
    !args?.[1]
      ? false
      : sites.origins(args[1], INPUT_LIMIT).some(value => !/^(Infinity|undefined)$/.test(dottedName(value) ?? ''));

  return registration => {
    const built = constructionsOf(registration);
    return {
      servers: hasSeveral && built.length > 0 ? built.map(node => program.where(node)) : undefined,
      hasInputLimit: mentionsLimit && !!registration.sdk && built.every(setsLimit),
    };
  };
}

export function constructions(sites: Sites, server: ts.Expression, depth = 0): ts.NewExpression[] {
  return sites.origins(server).flatMap(origin => {
    if (ts.isNewExpression(origin)) return [origin];
    const call = ts.isAwaitExpression(origin) ? origin.expression : origin;
    const factory =
      ts.isCallExpression(call) && depth < MOST_FACTORIES && sites.analysis.calls.soleCalleeOf(call.expression);
    return factory ? returnedExpressions(factory).flatMap(returned => constructions(sites, returned, depth + 1)) : [];
  });
}
