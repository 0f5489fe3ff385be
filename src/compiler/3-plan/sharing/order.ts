// A cache evaluates all the holes before any of zod's calls. That must not show.
//
//   z.enum(versions).default(versions.pop())     // plain, zod reads `versions` before the `pop`
import type { Analysis } from '../../../program/analysis.js';
import { constantValue } from '../../../program/grammar/literals.js';
import type { HoleNode } from '../../../program/grammar/skeleton.js';
import { isFunction, isPlainFunction, isWritten, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

/** The first hole that could change the value of an earlier one, which zod would have read by then. */
export function holeOutOfOrder(analysis: Analysis, holes: HoleNode[]): ts.Node | undefined {
  const first = holes.findIndex(({ node }) => !ts.isTemplateExpression(unwrap(node)) && !constantValue(analysis, node));
  return first === -1 ? undefined : holes.slice(first + 1).find(({ node }) => mayHaveEffect(analysis, node))?.node;
}

/** Whether it writes, waits, or runs anything but zod's builders and functions of the project that do the same. */
function mayHaveEffect({ sources, schemas }: Analysis, start: ts.Node): boolean {
  const roots = new Set([start]);
  let hasEffect = false;
  for (const root of roots) {
    walkValues(root, node => {
      if (ts.isCallExpression(node) && schemas.signatureOf(node)?.gives !== 'new') {
        const callees = sources.of(node.expression);
        hasEffect ||= !callees.every(isPlainFunction);
        for (const callee of callees.filter(isPlainFunction)) roots.add(callee);
      }
      hasEffect ||= ts.isAwaitExpression(node) || ts.isYieldExpression(node) || ts.isNewExpression(node);
      hasEffect ||= ts.isTaggedTemplateExpression(node) || (ts.isExpression(node) && isWritten(node));
      return !hasEffect && (node === root || !isFunction(node));
    });
  }
  return hasEffect;
}
