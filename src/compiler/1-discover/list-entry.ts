// A low-level server writes each entry of its list itself, around a converter call.
import type { Analysis } from '../../program/analysis.js';
import { keyText, rewrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';

/** The object with a `name` whose `inputSchema` is the call's result, as it is. */
export function listEntryOf({ references }: Analysis, call: ts.CallExpression): ts.ObjectLiteralExpression | undefined {
  const { parent: holder } = rewrap(call);
  // A variable that is mentioned twice may be edited on its way.
  const isNamed = ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name);
  const uses = isNamed ? references.to(holder) : [call];
  const property = uses.length === 1 ? rewrap(uses[0]!).parent : undefined;
  if (!property || !(ts.isPropertyAssignment(property) || ts.isShorthandPropertyAssignment(property))) return undefined;
  const entry = property.parent;
  const hasName = entry.properties.some(({ name }) => keyText(name) === 'name');
  return hasName && keyText(property.name) === 'inputSchema' ? entry : undefined;
}
