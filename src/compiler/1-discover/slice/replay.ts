// Repeats the writes that a variable has had by the time it is read, with the conditions and loops around them.
//   const shape = {};  for (const key of keys) { log(key); shape[key] = z.string(); }
// gives  let __v = {};  __s.each(loop, __s => { __v[__s.key] = __s.z.string(); });
import type { Cause } from '../../../model/reasons.js';
import { iteratedBy } from '../../../program/origins.js';
import { contains, excerpt, isAccess, isFunction, isOperator, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Write } from '../../../program/writes.js';
import { either, testOf } from './conditions.js';
import { Copier, failure, type Linker } from './fragment.js';

/** The writes that matter to one mention of a variable. */
export interface History {
  /** Those that run before the mention. */
  earlier: Write[];
  /** Those that run at a time that the text does not show. */
  elsewhere: Write[];
  /** Whether an earlier round or call may have run a write that stands after the mention. */
  isUnsure: boolean;
}

const { SyntaxKind } = ts;

/** The function or file that runs the node. A `forEach` callback counts as a loop of the code around it. */
function bodyOf(node: ts.Node): ts.Node {
  return ts.findAncestor(
    node.parent,
    above => ts.isSourceFile(above) || (isFunction(above) && !iteratedBy(above)) || ts.isPropertyDeclaration(above),
  )!;
}

function isLoop(node: ts.Node): boolean {
  return ts.isIterationStatement(node, false) || (isFunction(node) && iteratedBy(node) !== undefined);
}

export function historyOf(declaration: ts.Node, writes: Write[], mention: ts.Node): History {
  const history: History = { earlier: [], elsewhere: [], isUnsure: false };
  const home = bodyOf(declaration);
  const reader = bodyOf(mention);
  for (const write of writes) {
    const body = bodyOf(write.node);
    const isRepeated =
      body !== home ||
      !!ts.findAncestor(
        write.node,
        above => isLoop(above) && isInLoop(mention, above) && !contains(above, declaration),
      );
    const counts =
      !ts.isCallExpression(write.node) &&
      !isOperator(
        write.node,
        SyntaxKind.EqualsToken,
        SyntaxKind.QuestionQuestionEqualsToken,
        SyntaxKind.BarBarEqualsToken,
      );
    if ((body !== home && !contains(body, mention)) || (isRepeated && counts)) history.elsewhere.push(write);
    else if (body !== reader || write.node.end <= mention.pos) history.earlier.push(write);
    history.isUnsure ||= isRepeated;
  }
  return history;
}

function isInLoop(node: ts.Node, loop: ts.Node): boolean {
  return contains(ts.isIterationStatement(loop, false) ? loop.statement : loop, node);
}

export class Replay {
  private readonly linker: Linker;
  private readonly declaration: ts.Node;
  private readonly mention: ts.Node;
  private readonly history: History;
  private readonly loopOwner: (loop: ts.Node) => number | undefined;

  constructor(
    linker: Linker,
    declaration: ts.Node,
    mention: ts.Node,
    history: History,
    loopOwner: Replay['loopOwner'],
  ) {
    this.linker = linker;
    this.declaration = declaration;
    this.mention = mention;
    this.history = history;
    this.loopOwner = loopOwner;
  }

  after(initial: string): string {
    const { earlier, elsewhere, isUnsure } = this.history;
    const whole = elsewhere.find(({ path }) => path[0] === undefined);
    if (whole) return failure(this.causeOf(whole));
    const bodies = [...new Set(earlier.map(({ node }) => bodyOf(node)))].sort((a, b) => a.pos - b.pos);
    const steps = [
      ...bodies.map(body =>
        this.children(
          body,
          earlier.filter(({ node }) => bodyOf(node) === body),
          false,
        ),
      ),
      ...elsewhere.map(write => this.giveUp(write)),
    ];
    return `(() => { let __v = (${initial});\n${steps.join('')}return ${isUnsure ? '__s.unsure(__v)' : '__v'}; })()`;
  }

  private readonly print = (node: ts.Node): string => new Copier(this.linker, node, this.declaration).print(node);

  private children(node: ts.Node, writes: Write[], isInRound: boolean): string {
    let code = '';
    node.forEachChild(child => void (code += this.steps(child, writes, isInRound)));
    return code;
  }

  private steps(node: ts.Node | undefined, candidates: Write[], isInRound: boolean): string {
    if (!node) return '';
    const writes = candidates.filter(write => node.pos <= write.node.pos && write.node.end <= node.end);
    if (isInRound && (ts.isContinueStatement(node) || ts.isReturnStatement(node)) && writes.length === 0)
      return 'return;\n';
    if (isInRound && ts.isBreakStatement(node)) return 'return false;\n';
    const mayJump = isInRound && (ts.isIfStatement(node) || ts.isBlock(node));
    if ((writes.length === 0 && !mayJump) || ts.isCatchClause(node)) return '';
    const own = writes.filter(write => write.node === node);
    if (own.length > 0) return own.map(write => this.step(write)).join('');
    if (isLoop(node) && !isInLoop(this.mention, node) && !contains(node, this.declaration))
      return this.rounds(node, writes);
    return this.branches(node, writes, isInRound) ?? this.children(node, writes, isInRound);
  }

  private rounds(loop: ts.Node, writes: Write[]): string {
    const owner = this.loopOwner(loop);
    if (owner === undefined) return writes.map(write => this.giveUp(write)).join('');
    const body = ts.isIterationStatement(loop, false) ? loop.statement : (loop as ts.FunctionLikeDeclaration).body;
    return `__s.each(${owner}, __s => {\n${this.steps(body, writes, true)}});\n`;
  }

  private branches(node: ts.Node, writes: Write[], isInRound: boolean): string | undefined {
    const choose = (test: () => string, yes?: ts.Node, no?: ts.Node): string => {
      const taken = [yes, no].find(arm => arm && contains(arm, this.mention));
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
    const taken = node.caseBlock.clauses.find(clause => contains(clause, this.mention));
    return taken ? this.children(taken, writes, false) : writes.map(write => this.giveUp(write)).join('');
  }

  private step(write: Write): string {
    const { node, path, isIndirect } = write;
    if (isIndirect) return this.giveUp(write);
    const sets =
      isOperator(node, SyntaxKind.EqualsToken) &&
      isAccess(unwrap(node.left)) &&
      path.length === 1 &&
      path[0] !== undefined;
    if (!sets || this.mentionsVariable(node.right)) return `${this.print(node)};\n`;
    return `__s.put(__v, ${JSON.stringify(path[0])}, __s.later(() => (${this.print(node.right)})));\n`;
  }

  private mentionsVariable(root: ts.Node): boolean {
    let isFound = false;
    walkValues(
      root,
      node => void (isFound ||= ts.isExpression(node) && this.linker.program.declarationOf(node) === this.declaration),
    );
    return isFound;
  }

  /** Only the member that the write changes is lost, where that is known. */
  private giveUp(write: Write): string {
    const [key] = write.path;
    const code = failure(this.causeOf(write));
    return key === undefined ? `${code};\n` : `__s.put(__v, ${JSON.stringify(key)}, __s.later(() => ${code}));\n`;
  }

  private causeOf({ node, isAssignment }: Write): Cause {
    const code = excerpt((this.declaration as ts.NamedDeclaration).name ?? this.mention);
    return { kind: isAssignment ? 'assigned' : 'changed', code, at: this.linker.program.where(node) };
  }
}
