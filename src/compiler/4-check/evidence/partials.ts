// Finds the fields with a default that reach a tool's input through `.partial()`.
import type { Registration } from '../../../model/catalog.js';
import { isJsonObject } from '../../../model/json.js';
import { accessedName, findProperty, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { Code } from '../source/code.js';
import { rangeOf } from '../source/ranges.js';
import type { Sites } from './sites.js';
import type { PartialUse } from './types.js';

export function partialUses(sites: Sites, registration: Registration): PartialUse[] {
  const filled = registration.schemas.find(({ role }) => role === 'input')?.facts?.filledOptionals ?? [];
  const uses = new Map<ts.CallExpression, string[]>();
  for (const fields of isJsonObject(registration.listing) ? filled : []) {
    const { found } = new Code(sites, registration, { role: 'input', at: { fields, pointer: [] } });
    const call = found.isExact ? found.calls.findLast(one => makesOptional(one, fields.at(-1)!)) : undefined;
    if (call) uses.set(call, [...(uses.get(call) ?? []), fields.join('.')]);
  }
  return [...uses].map(([call, fields]) => {
    const callee = unwrap(call.expression);
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    return { location: rangeOf(sites.analysis.program, name), fields };
  });
}

function makesOptional({ expression, arguments: [mask] }: ts.CallExpression, field: string): boolean {
  if (accessedName(unwrap(expression)) !== 'partial') return false;
  return !mask || (ts.isObjectLiteralExpression(mask) && findProperty(mask, field) !== undefined);
}
