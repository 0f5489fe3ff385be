import { cached } from '../../program/cached.js';
import { isFunction } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';

const hasDirective = new WeakMap<ts.SourceFile, boolean>();

/** Whether `// mcp-aot-ignore` stands above the node, or above anything around it up to its statement. */
export function isIgnored(start: ts.Node): boolean {
  const source = start.getSourceFile();
  const { text } = source;
  if (!cached(hasDirective, source, () => text.includes('mcp-aot-ignore'))) return false;
  for (let node = start; !ts.isSourceFile(node); node = node.parent) {
    const comments = ts.getLeadingCommentRanges(text, node.pos) ?? [];
    const onOpeningLine = ts.isCallExpression(node) ? /^.*/.exec(text.slice(node.getStart()))![0] : '';
    if (comments.some(({ pos, end }) => text.slice(pos, end).includes('mcp-aot-ignore'))) return true;
    if (/\/[/*]\s*mcp-aot-ignore\b/.test(onOpeningLine)) return true;
    if (ts.isStatement(node) || isFunction(node)) return false;
  }
  return false;
}
