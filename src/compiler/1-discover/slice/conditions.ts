// Rewrites conditions, so that one which the build cannot decide takes both arms and does not stop the evaluation.
import { conditionText } from '../../../model/slices.js';
import { cached } from '../../../program/cached.js';
import {
  accessedName,
  dottedName,
  enclosingFunction,
  isAccess,
  isFunction,
  isOperator,
  isReference,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { writeAt } from '../../../program/writes.js';

export type Print = (node: ts.Node) => string;

const { AmpersandAmpersandToken: AND, BarBarToken: OR, ExclamationToken: NOT } = ts.SyntaxKind;

/** The same text in one file is taken for the same question, so that its answers agree within a variant. */
export function keyOf(node: ts.Node): string {
  return JSON.stringify(`${node.getSourceFile().fileName}\n${node.getText()}`);
}

function negated(node: ts.Node): ts.Expression | undefined {
  return ts.isPrefixUnaryExpression(node) && node.operator === NOT ? node.operand : undefined;
}

/** The condition's value. Each part that cannot be decided is tried both ways. */
export function either(condition: ts.Expression, print: Print): string {
  const node = unwrap(condition);
  const operand = negated(node);
  if (operand) return `!${either(operand, print)}`;
  if (!isOperator(node, AND, OR)) return `__s.test(${keyOf(node)}, () => (${print(node)}))`;
  return `(${either(node.left, print)} ${node.operatorToken.getText()} ${either(node.right, print)})`;
}

interface Parts<Result> {
  ask(part: ts.Expression, wanted: boolean): Result;
  join(needsBoth: boolean, results: Result[]): Result;
}

/** Takes a condition apart at `!`, `&&` and `||`, into the values that its parts need for it to have the wanted one. */
export function partsOf<Result>(condition: ts.Expression, wanted: boolean, parts: Parts<Result>): Result {
  const node = unwrap(condition);
  const operand = negated(node);
  if (operand) return partsOf(operand, !wanted, parts);
  if (!isOperator(node, AND, OR)) return parts.ask(node, wanted);
  const results = [node.left, node.right].map(side => partsOf(side, wanted, parts));
  return parts.join((node.operatorToken.kind === AND) === wanted, results);
}

/** Code for whether the condition may have the wanted value. `ask` writes that question for each of its parts. */
function mayBe(condition: ts.Expression, wanted: boolean, ask: Parts<string>['ask']): string {
  return partsOf(condition, wanted, {
    ask,
    join: (needsBoth, sides) => `(${sides.join(needsBoth ? ' && ' : ' || ')})`,
  });
}

function lastOf(statement: ts.Statement): ts.Statement | undefined {
  return ts.isBlock(statement) ? statement.statements.at(-1) : statement;
}

/** The test of an `if`. One that only throws or skips a round is passed where it can be. */
export function testOf({ expression, thenStatement, elseStatement }: ts.IfStatement, print: Print): string {
  const last = elseStatement ? undefined : lastOf(thenStatement);
  const isExit = last && (ts.isThrowStatement(last) || (ts.isContinueStatement(last) && isAlone(last, thenStatement)));
  if (!isExit) return either(expression, print);
  const kind = ts.isThrowStatement(last) ? 'check' : 'round';
  return `!${mayBe(expression, false, (part, wanted) => `__s.may(${keyOf(part)}, ${wanted}, () => (${print(part)}), '${kind}')`)}`;
}

/** A call on `console`, or on a logger by its usual names. */
export function isLogging(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  for (let part = unwrap(node.expression); ; part = unwrap(part.expression)) {
    if (/^(console|_?log(ger)?)$/i.test(accessedName(part) ?? (ts.isIdentifier(part) ? part.text : ''))) return true;
    if (!isAccess(part)) return false;
  }
}

/** Whether the block does nothing before its last statement but log. */
function isAlone(last: ts.Statement, block: ts.Statement): boolean {
  const isLog = (statement: ts.Statement): boolean =>
    ts.isExpressionStatement(statement) && isLogging(statement.expression);
  return !ts.isBlock(block) || block.statements.every(statement => statement === last || isLog(statement));
}

/** Something that stands between the start of a function and a place in it. */
export interface Guard {
  /** A condition, or else a `case` or a `catch`. */
  test: ts.Node;
  wanted: boolean;
  /** Set where the program stops otherwise. */
  isFatal?: boolean;
}

function isFatal(statement: ts.Statement | undefined): boolean {
  const call = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
  if (call && ts.isCallExpression(call)) return dottedName(call.expression) === 'process.exit';
  return !!statement && ts.isThrowStatement(statement);
}

const exitsByBlock = new WeakMap<ts.Node, (Guard & { end: number })[]>();

function exitsIn(block: ts.Block): (Guard & { end: number })[] {
  return cached(exitsByBlock, block, () =>
    block.statements.filter(ts.isIfStatement).flatMap(({ expression: test, thenStatement, end }) => {
      const last = lastOf(thenStatement);
      const skips = !!last && (ts.isReturnStatement(last) || ts.isContinueStatement(last));
      return skips || isFatal(last) ? [{ test, wanted: false, isFatal: !skips, end }] : [];
    }),
  );
}

/** Outermost first. */
export function guardsOf(start: ts.Node): Guard[] {
  const guards: Guard[] = [];
  for (let node = start; node.parent && (node === start || !isFunction(node)); node = node.parent) {
    const { parent } = node;
    if (ts.isIfStatement(parent) && node !== parent.expression) {
      const wanted = node === parent.thenStatement;
      const other = wanted ? parent.elseStatement : parent.thenStatement;
      guards.push({ test: parent.expression, wanted, isFatal: isFatal(other && lastOf(other)) });
    } else if (ts.isConditionalExpression(parent) && node !== parent.condition)
      guards.push({ test: parent.condition, wanted: node === parent.whenTrue });
    else if (isOperator(parent, AND, OR) && node === parent.right)
      guards.push({ test: parent.left, wanted: parent.operatorToken.kind === AND });
    else if (ts.isBlock(parent))
      guards.push(
        ...exitsIn(parent)
          .filter(({ end }) => end <= node.pos)
          .reverse(),
      );
    else if (ts.isCaseOrDefaultClause(parent) || ts.isCatchClause(parent)) guards.push({ test: parent, wanted: true });
  }
  return guards.reverse();
}

/** Code that is false only where the node is not reached in its function. Undefined if nothing stands in its way. */
export function guardOf(start: ts.Node, print: Print): string | undefined {
  if (!enclosingFunction(start) && !ts.findAncestor(start, above => ts.isIterationStatement(above, false)))
    return undefined;
  const ask = (part: ts.Node, wanted: boolean): string => `__s.might(${wanted}, () => (${print(part)}))`;
  const tests = guardsOf(start).flatMap(({ test, wanted }) => (ts.isExpression(test) ? mayBe(test, wanted, ask) : []));
  return tests.length > 0 ? tests.join(' && ') : undefined;
}

/** Whether the guarded code itself sets what the test reads, as in `if (done) return; done = true;`. */
export function isRunOnce({ test }: Guard): boolean {
  if (!ts.isExpression(test)) return false;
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

/** A guard in a few words, for the user. */
export function textOf(test: ts.Node, wanted = true): string {
  if (ts.isCatchClause(test)) return 'an error that is caught';
  if (!ts.isCaseOrDefaultClause(test)) return conditionText(test.getText(), wanted);
  const subject = test.parent.parent.expression.getText();
  return conditionText(ts.isCaseClause(test) ? `${subject} === ${test.expression.getText()}` : subject, true);
}
