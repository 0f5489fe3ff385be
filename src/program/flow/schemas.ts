// Tells the values that are sure to be zod schemas, and the calls that are sure to be zod's.
import { isZodSpecifier } from '../../adapters/index.js';
import type { Analysis } from '../analysis.js';
import { TrailCache } from '../cached.js';
import type { Builder } from '../libraries.js';
import { accessedName, isAccess, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { zodFunction, zodMethod } from '../zod-api.js';

export class Schemas {
  private readonly analysis: Analysis;
  private readonly known = new TrailCache<ts.Node, boolean>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** Whether the value is sure to be a zod schema, unless it is missing altogether. */
  isSchema(node: ts.Node): boolean {
    return this.known.answer(node, false, () => {
      const sources = this.analysis.sources.of(node);
      return sources.length > 0 && sources.every(source => this.isMadeByZod(source));
    });
  }

  /** What the call does, if it is sure to be one of zod's functions, a method of a schema, or a library's builder. */
  signatureOf(call: ts.CallExpression): Builder | undefined {
    const { program, libraries } = this.analysis;
    const callee = unwrap(call.expression);
    const library = program.packageOf(callee);
    if (library) {
      const { specifier, path } = library;
      return isZodSpecifier(specifier) ? zodFunction(path) : libraries.builderOf(specifier, path);
    }
    const method = zodMethod(accessedName(callee) ?? '');
    return method && isAccess(callee) && this.isSchema(callee.expression) ? method : undefined;
  }

  private isMadeByZod(source: ts.Node): boolean {
    if (ts.isCallExpression(source)) return (this.signatureOf(source)?.gives ?? 'data') !== 'data';
    const owner = isAccess(source) ? unwrap(source.expression) : undefined;
    return !!owner && isAccess(owner) && accessedName(owner) === 'shape' && this.isSchema(owner.expression);
  }
}
