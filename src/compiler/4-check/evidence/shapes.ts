// Finds each `x.shape` that stands for a schema, and how `x` is built. The evaluated shape no longer shows that.
import type { SchemaRole } from '../../../model/catalog.js';
import type { SiteCall } from '../../../model/facts.js';
import { accessedName, excerpt, hasNode, isAccess, rewrap, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { rangeOf } from '../source/ranges.js';
import { isShapeAccess, type Sites } from './sites.js';
import type { ShapeUse } from './types.js';

const MOST_STEPS = 40;

export function shapeUses(sites: Sites, site: SiteCall, tool: string | undefined): ShapeUse[] {
  return site.schemas.flatMap(({ role, argument, key }) => {
    const origins = sites.origins(sites.at(site, argument), key, isShapeAccess);
    const values = [...sites.ownedBy(tool, site, origins), ...sites.commonAt(site, origins)];
    const describe = (node: ts.Expression, isSpread: boolean): ShapeUse[] => {
      const owners = isShapeAccess(node) ? ownersOf(sites, site, tool, node) : [];
      if (owners.length !== 1) return [];
      const isOnlyValue = values.length === 1;
      return [{ ...describeUse(sites, site, role, node, owners[0]!), isSpread, isOnlyValue }];
    };
    return values.flatMap(value => [
      ...describe(value, false),
      ...spreadsOf(value).flatMap(node => describe(node, true)),
    ]);
  });
}

function spreadsOf(value: ts.Expression): ts.Expression[] {
  const spreads = ts.isObjectLiteralExpression(value) ? value.properties.filter(ts.isSpreadAssignment) : [];
  return spreads.map(({ expression }) => unwrap(expression));
}

function ownersOf(sites: Sites, site: SiteCall, tool: string | undefined, use: ts.AccessExpression): ts.Expression[] {
  const owners = sites.origins(use.expression);
  // In a wrapper's own call, a lone origin may be that of the only tool that has a schema.
  const isInWrapper = sites.commonAt(site, [use]).length > 0;
  return isInWrapper || owners.length > 1 ? sites.ownedBy(tool, site, owners) : owners;
}

function describeUse(
  sites: Sites,
  site: SiteCall,
  role: SchemaRole,
  use: ts.Expression,
  owner: ts.Expression,
): Omit<ShapeUse, 'isSpread' | 'isOnlyValue'> {
  const { program, references } = sites.analysis;
  const { parent: holder } = rewrap(owner);
  const mentions = ts.isVariableDeclaration(holder) ? references.to(holder) : [];
  const call = sites.call(site);
  const parsesInCall = !!call && hasNode(call, node => /^(safeP|p)arse(Async)?$/.test(accessedName(node) ?? ''));
  return {
    role,
    location: rangeOf(program, sites.commonAt(site, [use]).length > 0 ? owner : use),
    code: excerpt(use),
    steps: stepsOf(sites, owner),
    isUsedWhole: parsesInCall || mentions.some(mention => !isShapeAccess(rewrap(mention).parent)),
  };
}

function stepsOf(sites: Sites, owner: ts.Expression): string[] {
  const steps: string[] = [];
  for (let node: ts.Expression | undefined = owner; node && ts.isCallExpression(node) && steps.length < MOST_STEPS;) {
    const callee = unwrap(node.expression);
    const library = sites.analysis.program.packageOf(callee);
    steps.push(library?.path.at(-1) ?? accessedName(callee) ?? '');
    const receivers: ts.Expression[] = isAccess(callee) && !library ? sites.origins(callee.expression) : [];
    node = receivers.length === 1 ? receivers[0] : undefined;
  }
  return steps;
}
