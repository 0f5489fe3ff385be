// An error usually means that there is no server. One that is caught on the way only leaves some tools out.
import type { Analysis } from '../../../program/analysis.js';
import { cached, cachedRecursively } from '../../../program/cached.js';
import { constructorAmong, ownLineageOf } from '../../../program/classes.js';
import { callOf, contains, excerpt, hasNode, isFunction, keyText, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { catches, type Guard, stopOf } from './guards.js';
import type { Liveness } from './liveness.js';
import { type Unit, unitOf } from './units.js';

/** How many calls lie between a `throw` and the `try` that is looked for. */
const DEEPEST_CALL = 3;

export class CaughtErrors {
  private readonly analysis: Analysis;
  private readonly liveness: Liveness;
  /** By the depth at which a unit was asked about. */
  private readonly survived: Map<Unit, boolean>[] = [];
  private readonly throwing = new Map<ts.Node, boolean>();
  private readonly risks = new Map<ts.Node, ts.Node[]>();

  constructor(analysis: Analysis, liveness: Liveness) {
    this.analysis = analysis;
    this.liveness = liveness;
  }

  /** Whether the server goes on after an error that is thrown here. */
  isSurvived(node: ts.Node, depth = 0): boolean {
    const attempt = attemptAround(node);
    if (attempt) return this.goesOn(attempt);
    const unit = unitOf(node);
    if (depth >= DEEPEST_CALL || ts.isSourceFile(unit) || this.startsIn(unit).length > 0) return false;
    return cached((this.survived[depth] ??= new Map()), unit, () =>
      this.liveness.units.usesOf(unit).some(use => use !== node && this.isSurvived(use, depth + 1)),
    );
  }

  /** One for each call that is seen to throw, and that comes before the place in a `try` which the server survives. */
  guardsAt(node: ts.Node): Guard[] {
    const attempt = attemptAround(node);
    if (!attempt || !this.goesOn(attempt)) return [];
    // A call's arguments are evaluated before what it runs.
    const end = callOf(node)?.arguments.end ?? node.pos;
    return this.risksIn(attempt.tryBlock)
      .filter(call => call.end <= end)
      .map(test => ({ test, wanted: true, text: `no error from ${excerpt(test)}` }));
  }

  private startsIn(unit: Unit): ts.Node[] {
    return [...this.liveness.buildsIn(unit), ...this.liveness.connectsIn(unit)];
  }

  private goesOn(attempt: ts.TryStatement): boolean {
    const isSkipped = this.startsIn(unitOf(attempt)).some(start => contains(attempt.tryBlock, start));
    return !isSkipped && !stopOf(attempt.catchClause!.block);
  }

  private risksIn(block: ts.Block): ts.Node[] {
    return cached(this.risks, block, () => {
      const calls: ts.Node[] = [];
      walkValues(block, node => {
        if (this.mayThrow(node, 0)) calls.push(node);
        return !isFunction(node);
      });
      return calls;
    });
  }

  /** Any call may. This is for those that load a module, or that run a `throw` of the project. */
  private mayThrow(call: ts.Node, depth: number): boolean {
    if (!ts.isCallExpression(call) && !ts.isNewExpression(call)) return false;
    const { expression } = call;
    if (expression.kind === ts.SyntaxKind.ImportKeyword || keyText(expression) === 'require') return true;
    const code = depth < DEEPEST_CALL ? this.codeOf(call) : undefined;
    const throws = (node: ts.Node): boolean =>
      (ts.isThrowStatement(node) || this.mayThrow(node, depth + 1)) && !attemptAround(node);
    return !!code && cachedRecursively(this.throwing, code, false, () => hasNode(code, throws, isFunction));
  }

  private codeOf(call: ts.CallExpression | ts.NewExpression): ts.Node | undefined {
    if (ts.isCallExpression(call)) return this.analysis.calls.soleCalleeOf(call.expression)?.body;
    return constructorAmong(ownLineageOf(this.analysis.program, call.expression))?.body;
  }
}

/** The nearest `try` of the same function that catches an error of the node. */
function attemptAround(node: ts.Node): ts.TryStatement | undefined {
  return ts.findAncestor(node.parent, above => (isFunction(above) ? 'quit' : catches(above, node))) as
    ts.TryStatement | undefined;
}
