// The values of expressions that can only ever be one primitive.
import type { Analysis } from '../analysis.js';
import { isOperator, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';

export interface Constant {
  value: string | number | boolean | null;
}

type Resolve = (name: ts.Expression) => Constant | undefined;

/** For a literal, or arithmetic and concatenation on literals. `resolve` gives the values of names. */
export function literalValue(expression: ts.Expression, resolve?: Resolve): Constant | undefined {
  const node = unwrap(expression);
  const { TrueKeyword, FalseKeyword, NullKeyword, MinusToken, PlusToken, AsteriskToken } = ts.SyntaxKind;
  if (ts.isStringLiteralLike(node)) return { value: node.text };
  if (ts.isNumericLiteral(node)) return { value: Number(node.text) };
  if (node.kind === TrueKeyword || node.kind === FalseKeyword) return { value: node.kind === TrueKeyword };
  if (node.kind === NullKeyword) return { value: null };
  if (ts.isPrefixUnaryExpression(node) && node.operator === MinusToken) {
    const operand = literalValue(node.operand, resolve);
    return operand && { value: -Number(operand.value) };
  }
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.map(span => [literalValue(span.expression, resolve), span.literal.text] as const);
    const isKnown = spans.every(([part]) => part);
    return isKnown
      ? { value: spans.reduce((text, [part, after]) => text + String(part!.value) + after, node.head.text) }
      : undefined;
  }
  if (!isOperator(node, PlusToken, MinusToken, AsteriskToken)) return resolve?.(node);
  const left = literalValue(node.left, resolve)?.value;
  const right = left === undefined ? undefined : literalValue(node.right, resolve)?.value;
  if (right === undefined) return undefined;
  const { kind } = node.operatorToken;
  if (kind === PlusToken && (typeof left === 'string' || typeof right === 'string'))
    return { value: String(left) + String(right) };
  const [a, b] = [Number(left), Number(right)];
  return { value: kind === PlusToken ? a + b : kind === MinusToken ? a - b : a * b };
}

/** The declaration of a `const` that a name stands for, in this file or another. */
export function constantBehind(
  { program, references }: Analysis,
  name: ts.Expression,
): (ts.VariableDeclaration & { initializer: ts.Expression }) | undefined {
  const declaration = program.declarationOf(name);
  const isConstant =
    declaration &&
    ts.isVariableDeclaration(declaration) &&
    declaration.initializer &&
    (declaration.parent.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.Const &&
    !references.isConditional(declaration);
  return isConstant ? (declaration as ts.VariableDeclaration & { initializer: ts.Expression }) : undefined;
}

/** The same as `literalValue`, through constants. */
export function constantValue(
  analysis: Analysis,
  expression: ts.Expression,
  visited: ts.Node[] = [],
): Constant | undefined {
  return literalValue(expression, name => {
    const declaration = constantBehind(analysis, name);
    return declaration && !visited.includes(declaration)
      ? constantValue(analysis, declaration.initializer, [...visited, declaration])
      : undefined;
  });
}

/** Whether reading the expression a second time, or elsewhere, runs nothing. */
export function isPlainName(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  return ts.isPropertyAccessExpression(node) && !node.questionDotToken
    ? isPlainName(node.expression)
    : ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

/** With these flags a regular expression remembers where it last matched. */
export function isStateful(flags: string): boolean {
  return flags.includes('g') || flags.includes('y');
}
