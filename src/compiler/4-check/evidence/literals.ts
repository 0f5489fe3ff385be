// What the text of an expression shows of its value.
import { isWritten, keyText, propertyValue, rewrap, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Sites } from './sites.js';
import type { Literal } from './types.js';

const DEEPEST = 5;
const UNKNOWN: Literal = { type: 'unknown', isWhole: false };

export function branchesOf(expression: ts.Expression): ts.Expression[] {
  const node = unwrap(expression);
  if (ts.isAwaitExpression(node)) return branchesOf(node.expression);
  return ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse].flatMap(branchesOf) : [node];
}

/** One for each branch of a condition. */
export function literalsOf(sites: Sites, expression: ts.Expression | undefined, depth = 0): Literal[] {
  if (!expression || depth > DEEPEST) return [UNKNOWN];
  return branchesOf(expression).flatMap(node =>
    ts.isIdentifier(node) ? ofName(sites, node, depth) : [literalOf(sites, node, depth)],
  );
}

function literalOf(sites: Sites, node: ts.Expression, depth: number): Literal {
  const { TrueKeyword, FalseKeyword, NullKeyword } = ts.SyntaxKind;
  if (ts.isStringLiteralLike(node)) return { type: 'string', value: node.text, isWhole: true };
  if (ts.isTemplateExpression(node)) return { type: 'string', value: node.head.text, isWhole: false };
  if (ts.isNumericLiteral(node)) return { type: 'number', value: Number(node.text), isWhole: true };
  if (node.kind === TrueKeyword || node.kind === FalseKeyword)
    return { type: 'boolean', value: node.kind === TrueKeyword, isWhole: true };
  if (node.kind === NullKeyword) return { type: 'null', isWhole: true };
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken) {
    const [start, ...others] = literalsOf(sites, node.left, depth + 1);
    return start?.type === 'string' && others.length === 0 ? { ...start, isWhole: false } : UNKNOWN;
  }
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.flatMap(item => literalsOf(sites, item, depth + 1));
    return { type: 'array', items, isWhole: !node.elements.some(ts.isSpreadElement) };
  }
  return ts.isObjectLiteralExpression(node) ? ofObject(sites, node, depth) : UNKNOWN;
}

function ofObject(sites: Sites, { properties }: ts.ObjectLiteralExpression, depth: number): Literal {
  const members = new Map<string, Literal[]>();
  for (const property of properties) {
    const key = keyText(property.name);
    if (key !== undefined) members.set(key, literalsOf(sites, propertyValue(property), depth + 1));
    // A spread or a computed key may replace any member before it.
    else for (const earlier of members.keys()) members.set(earlier, [UNKNOWN]);
  }
  return { type: 'object', members, isWhole: properties.every(({ name }) => keyText(name) !== undefined) };
}

/** A variable stands for its initial value, unless it is replaced or one of its members is. */
function ofName(sites: Sites, name: ts.Identifier, depth: number): Literal[] {
  const { program, references } = sites.analysis;
  const declaration = program.declarationOf(name);
  if (!declaration) return [name.text === 'undefined' ? { type: 'undefined', isWhole: true } : UNKNOWN];
  if (!ts.isVariableDeclaration(declaration) || !declaration.initializer) return [UNKNOWN];
  const uses = references.to(declaration);
  if (uses.some(use => isWritten(use) || isWritten(rewrap(use).parent))) return [UNKNOWN];
  const forms = literalsOf(sites, declaration.initializer, depth + 1);
  if (uses.length === 1) return forms;
  // Another use may test which branch was taken, or may edit what an object holds.
  if (forms.length > 1) return [UNKNOWN];
  return forms.map(form => {
    const keys = [...(form.members?.keys() ?? [])];
    if (form.type === 'object') return { ...form, members: new Map(keys.map(key => [key, [UNKNOWN]])), isWhole: false };
    return form.type === 'array' ? { ...form, items: [], isWhole: false } : form;
  });
}
