// A rough guess at what an expression gives. It serves to find and to locate schemas, and proves nothing.
import type { Sources } from './sources.js';
import { isFunction } from './syntax.js';
import { ts } from './typescript.js';

export class Values {
  private readonly sources: Sources;

  constructor(sources: Sources) {
    this.sources = sources;
  }

  /** `fixed` is a literal or a function. */
  of(expression: ts.Expression): 'fixed' | 'schema' | 'unknown' {
    if (this.sources.isSchema(expression)) return 'schema';
    return this.sources.of(expression).every(isFixed) ? 'fixed' : 'unknown';
  }
}

function isFixed(node: ts.Node): boolean {
  return (
    ts.isLiteralExpression(node) || ts.isTemplateExpression(node) || ts.isBinaryExpression(node) || isFunction(node)
  );
}
