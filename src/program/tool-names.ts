import type { Analysis } from './analysis.js';
import { findProperty, literalText } from './syntax.js';
import { ts } from './typescript.js';

/** The tool's name, as written beside a schema: the first argument of the call, or a `name` in the same object. */
export function nameBeside(analysis: Analysis, schema: ts.Node): string | undefined {
  const textOf = (node: ts.Expression | undefined): string | undefined => {
    const sources = node ? analysis.sources.seen(node) : [];
    const text = sources.length === 1 ? literalText(sources[0]) : undefined;
    // With a space in it, it is a description.
    return text?.includes(' ') ? undefined : text;
  };
  for (let node = schema.parent; !ts.isStatement(node) && !ts.isFunctionLike(node); node = node.parent) {
    const name = ts.isObjectLiteralExpression(node)
      ? findProperty(node, 'name')
      : ts.isCallExpression(node)
        ? node.arguments.find(textOf)
        : undefined;
    if (textOf(name) !== undefined) return textOf(name);
  }
  return undefined;
}
