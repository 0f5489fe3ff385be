// Repeats the writes that a variable has had by the time it is read, with the conditions and loops around them.
//   const shape = {};  for (const key of keys) { log(key); shape[key] = z.string(); }
// gives  let __v = {};  __s.each(loop, __s => { __v[__s.key] = __s.z.string(); });
// A write in another function is repeated for each call of that function, as if the call were a loop of one round.
import { cached } from '../../../program/cached.js';
import { contains, hasNode, isAccess, isFunction, isOperator, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { exitsOf } from '../reach/guards.js';
import { either, testOf } from './conditions.js';
import { Copier } from './fragment.js';
import { memberKey } from './linker.js';
import { failure, operand } from './operands.js';
import { bodyOf, type History, isInLoop, isLoop, type Step } from './history.js';
import { thisOwner } from './laziness.js';
import type { Slicer } from './slicer.js';

const { SyntaxKind } = ts;
const quote = JSON.stringify;

/** What is replayed. */
export interface Subject {
  /** Whether a declaration, or a `this`, stands for it. */
  is: (node: ts.Node) => boolean;
  /** For a message. */
  name: string;
  declaration: ts.Node;
  mention: ts.Node;
}

export class Replay {
  private readonly slicer: Slicer;
  private readonly subject: Subject;

  constructor(slicer: Slicer, subject: Subject) {
    this.slicer = slicer;
    this.subject = subject;
  }

  after(initial: string, { earlier, elsewhere, isUnsure }: History): string {
    const whole = elsewhere.find(({ path }) => path[0] === undefined);
    if (whole) return this.failureAt(whole);
    const bodies = new Map<ts.Node, Step[]>();
    for (const step of earlier) cached(bodies, bodyOf(step.node), () => []).push(step);
    const steps = [
      ...[...bodies].map(([body, own]) => this.ofBody(body, own)),
      ...elsewhere.map(write => this.giveUp(write)),
    ];
    return `(() => { let __v = (${initial});\n${steps.join('')}return ${isUnsure ? '__s.unsure(__v)' : '__v'}; })()`;
  }

  private readonly print = (node: ts.Node): string => new Copier(this.slicer, node, this.subject.is).print(node);

  private ofBody(body: ts.Node, writes: Step[]): string {
    const code = this.children(body, writes, false);
    const doubt = writes[0]!.doubt;
    return doubt ? `if (__s.perhaps(${quote(`\n${doubt}`)})) {\n${code}}\n` : code;
  }

  /** The steps within a function, for one call of it. */
  private ofCall(callee: ts.FunctionLikeDeclaration, call: ts.Node, writes: Step[], head = ''): string | undefined {
    const found = this.slicer.owners.edgeTo(callee, call);
    if (!found) return undefined;
    const own = writes.filter(({ node }) => bodyOf(node) === callee);
    const others = writes.filter(write => !own.includes(write)).map(write => this.giveUp(write));
    const code = this.steps(callee.body, own, true) + others.join('');
    return `__s.each(${operand({ owner: found.owner })}, __s => {\n${head ? `((__v) => {\n${code}})(${head});\n` : code}}, ${found.edge});\n`;
  }

  private children(node: ts.Node, writes: Step[], isInRound: boolean): string {
    // What follows the last write has no bearing on it, unless it ends a loop early.
    const end = isFunction(node.parent ?? node)
      ? writes.reduce((most, write) => Math.max(most, write.node.end), 0)
      : Infinity;
    let code = '';
    node.forEachChild(child => void (code += child.pos < end ? this.steps(child, writes, isInRound) : ''));
    return code;
  }

  private steps(node: ts.Node | undefined, candidates: Step[], isInRound: boolean): string {
    if (!node) return '';
    const writes = candidates.filter(write => node.pos <= write.node.pos && write.node.end <= node.end);
    if (isInRound && (ts.isContinueStatement(node) || ts.isReturnStatement(node)) && writes.length === 0)
      return 'return;\n';
    if (isInRound && ts.isBreakStatement(node)) return 'return false;\n';
    if (isInRound && writes.length === 0 && (ts.isSwitchStatement(node) || ts.isTryStatement(node))) {
      const [exit] = exitsOf(node).filter(({ otherwise }) => !otherwise);
      return exit
        ? `if (!__s.perhaps(${quote(`\nwhether a ${ts.isTryStatement(node) ? 'try' : 'switch'} skips it`)})) return;\n`
        : '';
    }
    const mayJump = isInRound && (ts.isIfStatement(node) || ts.isBlock(node));
    if ((writes.length === 0 && !mayJump) || ts.isCatchClause(node)) return '';
    const own = writes.filter(write => write.node === node);
    if (own.length > 0) {
      // In `a.add(x).add(y)` the inner call comes first.
      const within = writes.filter(write => write.node !== node && write.called);
      const first = own.filter(write => write.isIndirect || write === own.find(({ isIndirect }) => !isIndirect));
      return this.children(node, within, false) + first.map(write => this.step(write, own)).join('');
    }
    const { mention, declaration } = this.subject;
    if (isLoop(node) && !isInLoop(mention, node) && !contains(node, declaration)) return this.rounds(node, writes);
    return this.branches(node, writes, isInRound) ?? this.children(node, writes, isInRound);
  }

  private rounds(loop: ts.Node, writes: Step[]): string {
    const owner = this.slicer.owners.ofLoop(loop);
    if (owner === undefined) return writes.map(write => this.giveUp(write)).join('');
    const body = ts.isIterationStatement(loop, false) ? loop.statement : (loop as ts.FunctionLikeDeclaration).body;
    return `__s.each(${operand({ owner })}, __s => {\n${this.steps(body, writes, true)}});\n`;
  }

  private branches(node: ts.Node, writes: Step[], isInRound: boolean): string | undefined {
    const { mention } = this.subject;
    const choose = (test: () => string, yes?: ts.Node, no?: ts.Node): string => {
      const taken = [yes, no].find(arm => arm && contains(arm, mention));
      if (taken) return this.steps(taken, writes, isInRound);
      const [first, second] = [yes, no].map(arm => this.steps(arm, writes, isInRound));
      return first || second ? `if (${test()}) {\n${first}} else {\n${second}}\n` : '';
    };
    if (ts.isIfStatement(node)) {
      return (
        this.steps(node.expression, writes, false) +
        choose(() => testOf(node, this.print), node.thenStatement, node.elseStatement)
      );
    }
    if (ts.isConditionalExpression(node))
      return choose(() => either(node.condition, this.print), node.whenTrue, node.whenFalse);
    if (isOperator(node, SyntaxKind.AmpersandAmpersandToken))
      return choose(() => either(node.left, this.print), node.right);
    if (isOperator(node, SyntaxKind.BarBarToken, SyntaxKind.QuestionQuestionToken))
      return choose(() => either(node.left, this.print), undefined, node.right);
    if (!ts.isSwitchStatement(node)) return undefined;
    const taken = node.caseBlock.clauses.find(clause => contains(clause, mention));
    return taken ? this.children(taken, writes, false) : writes.map(write => this.giveUp(write)).join('');
  }

  /** `same` are all the writes that its node makes. */
  private step(write: Step, same: Step[]): string {
    const { node, path, isIndirect, inner, called } = write;
    if (isIndirect) return this.giveUp(write);
    if (inner || called) {
      const code = called ? this.ofCall(called.callee, node, called.steps) : this.ofInner(node, inner!);
      if (code === undefined) return same.map(each => this.giveUp(each)).join('');
      const keys = same.map(each => each.path[0]);
      const lost = keys.includes(undefined) ? 'undefined' : quote([...new Set(keys)].map(key => memberKey(key!)));
      return `__s.change(() => __v, ${lost}, () => ${this.failureAt(write)}, () => {\n${code}});\n`;
    }
    const sets =
      isOperator(node, SyntaxKind.EqualsToken) &&
      isAccess(unwrap(node.left)) &&
      path.length === 1 &&
      path[0] !== undefined;
    if (!sets || this.mentionsSubject(node.right)) return `${this.print(node)};\n`;
    return `__s.put(__v, ${quote(memberKey(path[0]!))}, __s.later(() => (${this.print(node.right)})));\n`;
  }

  private ofInner(call: ts.Node, { callee, alias, value, changes }: NonNullable<Step['inner']>): string | undefined {
    const is = (node: ts.Node): boolean =>
      node.kind === SyntaxKind.ThisKeyword ? alias === callee && contains(thisOwner(node), callee) : node === alias;
    const replay = new Replay(this.slicer, { ...this.subject, is, declaration: alias, mention: call });
    return replay.ofCall(callee, call, changes, this.print(value));
  }

  private mentionsSubject(root: ts.Node): boolean {
    return hasNode(root, node => {
      const target =
        node.kind === SyntaxKind.ThisKeyword ? node : ts.isExpression(node) && this.slicer.program.declarationOf(node);
      return !!target && this.subject.is(target);
    });
  }

  /** Only the member that the write changes is lost, where that is known. */
  private giveUp(write: Step): string {
    const [key] = write.path;
    const code = this.failureAt(write);
    return key === undefined ? `${code};\n` : `__s.put(__v, ${quote(memberKey(key))}, __s.later(() => ${code}));\n`;
  }

  private failureAt({ node, isAssignment }: Step): string {
    const kind = isAssignment ? 'assigned' : 'changed';
    return failure({ kind, code: this.subject.name, at: this.slicer.program.where(node) });
  }
}
