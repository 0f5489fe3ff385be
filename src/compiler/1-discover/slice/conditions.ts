// Rewrites conditions, so that one which the build cannot decide takes both arms and does not stop the evaluation.
import { enclosingFunction, isFunction, isOperator, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

export type Print = (node: ts.Node) => string;

const { AmpersandAmpersandToken: AND, BarBarToken: OR, ExclamationToken: NOT } = ts.SyntaxKind;

/** The same text in one file is taken for the same question, so that its answers agree within a variant. */
export function keyOf(node: ts.Node): string {
  return JSON.stringify(`${node.getSourceFile().fileName} ${node.getText()}`);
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

/** Whether the condition may have the wanted value. `ask` writes that question for each of its parts. */
function mayBe(condition: ts.Expression, wanted: boolean, ask: (part: ts.Node, wanted: boolean) => string): string {
  const node = unwrap(condition);
  const operand = negated(node);
  if (operand) return mayBe(operand, !wanted, ask);
  if (!isOperator(node, AND, OR)) return ask(node, wanted);
  const needsBoth = (node.operatorToken.kind === AND) === wanted;
  return `(${mayBe(node.left, wanted, ask)} ${needsBoth ? '&&' : '||'} ${mayBe(node.right, wanted, ask)})`;
}

function lastOf(statement: ts.Statement): ts.Statement | undefined {
  return ts.isBlock(statement) ? statement.statements.at(-1) : statement;
}

/** The test of an `if`. One that only throws or skips a round is passed where it can be. */
export function testOf({ expression, thenStatement, elseStatement }: ts.IfStatement, print: Print): string {
  const last = elseStatement ? undefined : lastOf(thenStatement);
  const isExit = last && (ts.isThrowStatement(last) || (ts.isContinueStatement(last) && isAlone(last, thenStatement)));
  if (!isExit) return either(expression, print);
  return `!${mayBe(expression, false, (part, wanted) => `__s.may(${keyOf(part)}, ${wanted}, () => (${print(part)}))`)}`;
}

/** Whether the block does nothing before its last statement but log. */
function isAlone(last: ts.Statement, block: ts.Statement): boolean {
  const isLog = (statement: ts.Statement): boolean => /^[\w.]*(log|console)/i.test(statement.getText());
  return !ts.isBlock(block) || block.statements.every(statement => statement === last || isLog(statement));
}

function leaves(statement: ts.Statement): boolean {
  const last = lastOf(statement);
  return !!last && (ts.isReturnStatement(last) || ts.isThrowStatement(last) || ts.isContinueStatement(last));
}

const exitsByBlock = new WeakMap<ts.Node, ts.IfStatement[]>();

function exitsIn(block: ts.Block): ts.IfStatement[] {
  if (!exitsByBlock.has(block))
    exitsByBlock.set(
      block,
      block.statements.filter(ts.isIfStatement).filter(exit => leaves(exit.thenStatement)),
    );
  return exitsByBlock.get(block)!;
}

/** Code that is false only where the node is not reached in its function. Undefined if nothing stands in its way. */
export function guardOf(start: ts.Node, print: Print): string | undefined {
  const tests: string[] = [];
  const ask = (part: ts.Node, wanted: boolean): string => `__s.might(${wanted}, () => (${print(part)}))`;
  const need = (condition: ts.Expression, wanted: boolean): void => void tests.push(mayBe(condition, wanted, ask));
  if (!enclosingFunction(start) && !ts.findAncestor(start, above => ts.isIterationStatement(above, false)))
    return undefined;
  for (let node = start; node.parent && !isFunction(node); node = node.parent) {
    const { parent } = node;
    if (ts.isIfStatement(parent) && node !== parent.expression) need(parent.expression, node === parent.thenStatement);
    else if (ts.isConditionalExpression(parent) && node !== parent.condition)
      need(parent.condition, node === parent.whenTrue);
    else if (isOperator(parent, AND, OR) && node === parent.right) need(parent.left, parent.operatorToken.kind === AND);
    else if (ts.isBlock(parent))
      for (const exit of exitsIn(parent)) if (exit.end <= node.pos) need(exit.expression, false);
  }
  return tests.length > 0 ? tests.toReversed().join(' && ') : undefined;
}
