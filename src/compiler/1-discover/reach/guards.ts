// What stands between the start of a function and a place in it: the branches that it is in, and the exits before it.
import { conditionText } from '../../../model/slices.js';
import { cached } from '../../../program/cached.js';
import {
  accessedName,
  contains,
  dottedName,
  enclosingFunction,
  isAccess,
  isFunction,
  isOperator,
  isReference,
  negated,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { writeAt } from '../../../program/writes.js';

const { AmpersandAmpersandToken: AND, BarBarToken: OR } = ts.SyntaxKind;

export interface Guard {
  /** A condition, a `case`, a `catch`, or an exit. */
  test: ts.Node;
  wanted: boolean;
  /** For an exit: what must all hold for it to be taken. */
  parts?: Guard[];
  /** Set where there is nothing to evaluate. */
  text?: string;
  /** Set where the function does not simply go on, or return, if the test fails. */
  otherwise?: Stop;
}

/** Whether the program then ends depends on who catches the error. */
type Stop = 'throws' | 'exits';

export function opposite(guard: Guard): Guard {
  return { ...guard, wanted: !guard.wanted };
}

/** How a statement, or the last one of a block, stops the program. */
export function stopOf(whole: ts.Node | undefined): Stop | undefined {
  const statement = whole && ts.isBlock(whole) ? whole.statements.at(-1) : whole;
  if (!statement) return undefined;
  const call = ts.isExpressionStatement(statement) ? unwrap(statement.expression) : undefined;
  if (call && ts.isCallExpression(call)) return dottedName(call.expression) === 'process.exit' ? 'exits' : undefined;
  return ts.isThrowStatement(statement) ? 'throws' : undefined;
}

/** Outermost first. With `within`, only those inside that statement. */
export function guardsOf(start: ts.Node, within?: ts.Node): Guard[] {
  const guards: Guard[] = [];
  for (let node = start; node !== within && node.parent && (node === start || !isFunction(node)); node = node.parent) {
    const { parent } = node;
    if (ts.isBlock(parent) || ts.isCaseOrDefaultClause(parent))
      guards.push(...exitsAmong(parent).flatMap(({ guard, end }) => (end <= node.pos ? guard : [])));
    const branch = branchOf(node);
    if (branch) guards.push(branch);
  }
  return guards.reverse();
}

function branchOf(node: ts.Node): Guard | undefined {
  const { parent } = node;
  if (ts.isIfStatement(parent) && node !== parent.expression) {
    const wanted = node === parent.thenStatement;
    return { test: parent.expression, wanted, otherwise: stopOf(wanted ? parent.elseStatement : parent.thenStatement) };
  }
  if (ts.isConditionalExpression(parent) && node !== parent.condition)
    return { test: parent.condition, wanted: node === parent.whenTrue };
  if (isOperator(parent, AND, OR) && node === parent.right)
    return { test: parent.left, wanted: parent.operatorToken.kind === AND };
  if (ts.isWhileStatement(parent) && node === parent.statement) return { test: parent.expression, wanted: true };
  return ts.isCaseOrDefaultClause(parent) || ts.isCatchClause(parent) ? { test: parent, wanted: true } : undefined;
}

const exitsByBlock = new WeakMap<ts.Node, { guard: Guard; end: number }[]>();

/** The last first, each with the end of the statement that it may leave. */
function exitsAmong(block: ts.Block | ts.CaseOrDefaultClause): { guard: Guard; end: number }[] {
  return cached(exitsByBlock, block, () =>
    block.statements.flatMap(statement => exitsOf(statement).map(guard => ({ guard, end: statement.end }))).reverse(),
  );
}

/** What must hold for the code after a statement to run. */
export function exitsOf(statement: ts.Node): Guard[] {
  const guards: Guard[] = [];
  walkValues(statement, node => {
    const parts = leaves(node, statement) ? branchesOf(node, statement) : [];
    if (parts.length > 0) {
      const guard = parts.length === 1 ? opposite(parts[0]!) : { test: node, wanted: false, parts };
      guards.push({ ...guard, otherwise: stopOf(node) });
    }
    return !ts.isExpression(node) && !isFunction(node) && !ts.isClassLike(node);
  });
  return guards;
}

function branchesOf(exit: ts.Node, within: ts.Node): Guard[] {
  return guardsOf(exit, within).filter(({ otherwise }) => !otherwise);
}

function leaves(node: ts.Node, statement: ts.Node): boolean {
  const endsInside = (isEnd: (above: ts.Node) => boolean): boolean => {
    const end = ts.findAncestor(node.parent, isEnd);
    return !!end && contains(statement, end);
  };
  if (ts.isThrowStatement(node)) return !endsInside(above => catches(above, node));
  if (!ts.isBreakOrContinueStatement(node))
    return ts.isReturnStatement(node) || (stopOf(node) === 'exits' && !ts.isBlock(node));
  if (node.label) return !endsInside(above => ts.isLabeledStatement(above) && above.label.text === node.label!.text);
  return !endsInside(
    above => ts.isIterationStatement(above, false) || (ts.isSwitchStatement(above) && ts.isBreakStatement(node)),
  );
}

export function catches(attempt: ts.Node, node: ts.Node): attempt is ts.TryStatement {
  return ts.isTryStatement(attempt) && !!attempt.catchClause && contains(attempt.tryBlock, node);
}

/** The clauses whose labels lead into this one: itself, and those before it that do not end in a jump. */
export function clausesInto(clause: ts.CaseOrDefaultClause): ts.CaseOrDefaultClause[] {
  const endsInJump = ({ statements }: ts.CaseOrDefaultClause | ts.Block): boolean => {
    const last = statements.at(-1);
    if (!last || ts.isBlock(last)) return !!last && endsInJump(last);
    return ts.isBreakOrContinueStatement(last) || ts.isReturnStatement(last) || !!stopOf(last);
  };
  const earlier = clause.parent.clauses.slice(0, clause.parent.clauses.indexOf(clause));
  return [...earlier.slice(earlier.findLastIndex(endsInJump) + 1), clause];
}

/** Whether the guarded code itself sets what the test reads, as in `if (done) return; done = true;`. */
export function isRunOnce({ test, text }: Guard): boolean {
  if (!ts.isExpression(test) || text) return false;
  let read = unwrap(negated(unwrap(test)) ?? test);
  if (ts.isCallExpression(read) && isAccess(read.expression) && accessedName(read.expression) === 'has')
    read = read.expression.expression;
  const owner = enclosingFunction(test);
  if (!owner || (!isAccess(read) && !ts.isIdentifier(read))) return false;
  return cached(changedBy, owner, () => {
    const changes: ts.Node[] = [];
    walkValues(owner, node => {
      if ((isAccess(node) || isReference(node)) && writeAt(node)) changes.push(node);
    });
    return changes;
  }).some(change => change.pos > test.pos && change.getText() === read.getText());
}

const changedBy = new WeakMap<ts.Node, ts.Node[]>();

/** A test in a few words, for the user. */
export function textOf(test: ts.Node, wanted: boolean): string {
  if (ts.isCatchClause(test)) return wanted ? 'an error that is caught' : 'no error';
  if (!ts.isCaseOrDefaultClause(test)) return conditionText(test.getText(), wanted);
  const subject = test.parent.parent.expression.getText();
  if (ts.isCaseClause(test))
    return conditionText(`${subject} ${wanted ? '===' : '!=='} ${test.expression.getText()}`, true);
  return `${wanted ? 'no' : 'a'} case for ${conditionText(subject, true)}`;
}

export function without(guards: Guard[], others: Guard[]): Guard[] {
  return guards.filter(({ test, wanted }) => !others.some(other => other.test === test && other.wanted === wanted));
}
