// The graph of tests that the evaluation decides. A gate is its position in `all`.
import { ALWAYS, type Gate, NEVER } from '../../../model/slices.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import { rewrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { clauseTest, partsOf } from '../slice/conditions.js';
import { questionOf } from '../slice/questions.js';
import type { Slicer } from '../slice/slicer.js';
import { type Guard, opposite, textOf } from './guards.js';

export class GateGraph {
  readonly all: Gate[] = [{ all: [] }, { any: [] }];
  private readonly slicer: Slicer;
  private readonly analysis: Analysis;
  private readonly tests = [new Map<ts.Node, number>(), new Map<ts.Node, number>()];
  private readonly later = new Map<number, boolean>();

  constructor(slicer: Slicer, analysis: Analysis) {
    this.slicer = slicer;
    this.analysis = analysis;
  }

  ofGuards(guards: Guard[]): number {
    return this.both(guards.map(guard => this.ofGuard(guard)));
  }

  ofGuard({ test, wanted, parts, text }: Guard): number {
    if (parts) return wanted ? this.ofGuards(parts) : this.either(parts.map(part => this.ofGuard(opposite(part))));
    if (text) return this.add({ text });
    if (ts.isCaseOrDefaultClause(test)) {
      const code = (): string => clauseTest(test, node => this.slicer.copy(node));
      const gate = (): number => this.add({ text: textOf(test, wanted), test: this.slicer.addLater(code), wanted });
      return cached(this.tests[Number(wanted)]!, test, gate);
    }
    if (!ts.isExpression(test)) return this.add({ text: textOf(test, wanted) });
    return partsOf(test, wanted, {
      ask: (part, value) => cached(this.tests[Number(value)]!, part, () => this.ofTest(part, value)),
      join: (needsBoth, gates) => (needsBoth ? this.both(gates) : this.either(gates)),
    });
  }

  private ofTest(test: ts.Expression, wanted: boolean): number {
    const isLiteral = (node: ts.Node): boolean =>
      ts.isLiteralExpression(node) ||
      node.kind === ts.SyntaxKind.TrueKeyword ||
      node.kind === ts.SyntaxKind.FalseKeyword;
    // An object's member may be changed by whatever gets the object.
    const isFixed = (node: ts.Node): boolean =>
      this.analysis.sources
        .of(node)
        .every(source =>
          ts.isBinaryExpression(source) && source === node
            ? isFixed(source.left) && isFixed(source.right)
            : isLiteral(source) && !ts.isPropertyAssignment(rewrap(source).parent),
        );
    // Copying a test asks which of its variables' writes are reached, which may lead back to it.
    const fragment = this.slicer.addLater(() => this.slicer.copy(test));
    const question = questionOf(test);
    return this.add({ text: textOf(test, wanted), question, test: fragment, wanted, isFixed: isFixed(test) });
  }

  needsCall(id: number): boolean {
    return cached(this.later, id, () => {
      const gate = this.all[id]!;
      const needsCall = (inner: number): boolean => this.needsCall(inner);
      return 'all' in gate ? gate.all.some(needsCall) : 'any' in gate ? gate.any.every(needsCall) : !!gate.isLater;
    });
  }

  both(gates: number[]): number {
    const all = [...new Set(gates)].filter(gate => gate !== ALWAYS);
    return all.includes(NEVER) ? NEVER : all.length > 1 ? this.add({ all }) : (all[0] ?? ALWAYS);
  }

  either(gates: number[]): number {
    const any = [...new Set(gates)].filter(gate => gate !== NEVER);
    return any.includes(ALWAYS) ? ALWAYS : any.length > 1 ? this.add({ any }) : (any[0] ?? NEVER);
  }

  add(gate: Gate): number {
    return this.all.push(gate) - 1;
  }
}
