// Rewrites conditions, so that one which the build cannot decide takes both arms and does not stop the evaluation.
import {
  accessedName,
  enclosingFunction,
  hasNode,
  isAccess,
  isOperator,
  isWritten,
  negated,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { clausesInto, type Guard, guardsOf, opposite } from '../reach/guards.js';
import { questionOf } from './questions.js';

export type Print = (node: ts.Node) => string;

const { AmpersandAmpersandToken: AND, BarBarToken: OR } = ts.SyntaxKind;

/** Code that names a question, so that its answers agree within a variant. */
export function keyOf(...sides: ts.Node[]): string {
  return JSON.stringify(questionOf(...sides));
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

/** Whether a `switch` can be copied as a test for each case, which evaluates its subject more than once. */
export function isAskedByCase({ expression }: ts.SwitchStatement): boolean {
  return !hasNode(expression, node => ts.isCallExpression(node) || (ts.isExpression(node) && isWritten(node)));
}

export function caseOf({ expression, parent }: ts.CaseClause, print: Print): string {
  const subject = parent.parent.expression;
  return `!!__s.test(${keyOf(subject, expression)}, () => (${print(subject)}) === (${print(expression)}))`;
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

/** Code that is false only where the node is not reached in its function. Undefined if nothing stands in its way. */
export function guardOf(start: ts.Node, print: Print): string | undefined {
  if (!enclosingFunction(start) && !ts.findAncestor(start, above => ts.isIterationStatement(above, false)))
    return undefined;
  const might = (code: string, wanted: boolean): string => `__s.might(${wanted}, () => (${code}))`;
  const codeOf = ({ test, wanted, parts }: Guard): string => {
    if (parts) return `(${parts.map(part => codeOf(wanted ? part : opposite(part))).join(wanted ? ' && ' : ' || ')})`;
    if (ts.isCaseOrDefaultClause(test)) return might(clauseTest(test, print), wanted);
    return ts.isExpression(test) ? mayBe(test, wanted, (part, value) => might(print(part), value)) : 'true';
  };
  const tests = guardsOf(start).map(codeOf);
  return tests.length > 0 ? tests.join(' && ') : undefined;
}

/** Code for whether a `switch` runs one of its clauses. */
export function clauseTest(clause: ts.CaseOrDefaultClause, print: Print): string {
  const leading = clausesInto(clause);
  const isDefault = leading.some(ts.isDefaultClause);
  const clauses = isDefault ? clause.parent.clauses.filter(other => !leading.includes(other)) : leading;
  const labels = clauses.filter(ts.isCaseClause).map(({ expression }) => `(${print(expression)})`);
  return `${isDefault ? '!' : ''}[${labels.join(', ')}].includes((${print(clause.parent.parent.expression)}))`;
}
