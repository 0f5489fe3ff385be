// Reads the zod calls that build a field.
import { isZodSpecifier } from '../../../adapters/index.js';
import { initializerOf } from '../../../program/program.js';
import {
  accessedName,
  callOf,
  isAccess,
  isFunction,
  keyText,
  rewrap,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Code } from '../source/code.js';

export interface ZodCall {
  call: ts.CallExpression;
  callee: ts.PropertyAccessExpression;
  /** `min` for a method, and `z.string` or `z.coerce.date` for a function, whatever the file calls zod. */
  name: string;
  /** How the file writes `z`, for a function. */
  zod?: string;
}

const MOST_CONSTANTS = 20;

export function zodCall({ sites: { analysis } }: Code, node: ts.Node): ZodCall | undefined {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return undefined;
  const callee = node.expression;
  const library = analysis.program.packageOf(callee);
  if (!library) return analysis.schemas.signatureOf(node) && { call: node, callee, name: callee.name.text };
  if (!isZodSpecifier(library.specifier)) return undefined;
  const path = library.path.filter(key => key !== 'z' && key !== 'default');
  const zod = path.reduce<ts.Node | undefined>(
    inner => (inner && isAccess(inner) ? inner.expression : undefined),
    callee,
  );
  return zod && { call: node, callee, name: `z.${path.join('.')}`, zod: zod.getText() };
}

/** The calls of one chain as it is written, the last one first. */
export function chainOf(code: Code, expression: ts.Expression | undefined): ZodCall[] {
  const last = expression && zodCall(code, unwrap(expression));
  return last ? [last, ...(last.zod ? [] : chainOf(code, last.callee.expression))] : [];
}

/** The calls that follow one in its chain, the next one first. */
export function callsAfter(code: Code, call: ts.Node): ZodCall[] {
  const { parent } = rewrap(call);
  const next = isAccess(parent) ? callOf(parent) : undefined;
  const step = next && zodCall(code, next);
  return step ? [step, ...callsAfter(code, step.call)] : [];
}

/** The value of a constant, or else the expression itself. */
export function constantValue({ sites: { analysis } }: Code, expression: ts.Expression): ts.Expression {
  const declaration = analysis.program.declarationOf(expression);
  const value = declaration && !analysis.references.reassignment(declaration) ? initializerOf(declaration) : undefined;
  return unwrap(value ?? expression);
}

/** Every call of a name that builds the finding's field, through constants and helpers, but not the fields inside it. */
export function callsNamed(code: Code, ...names: string[]): ZodCall[] {
  const found: ZodCall[] = [];
  const pending = new Set<ts.Node>(code.value ? [code.value] : []);
  for (const root of pending) {
    if (pending.size > MOST_CONSTANTS) return [];
    walkValues(root, node => {
      const call = zodCall(code, node);
      if (call && names.includes(call.name)) found.push(call);
      const helper =
        !call && ts.isCallExpression(node) ? code.sites.analysis.calls.soleCalleeOf(node.expression) : undefined;
      if (helper) pending.add(helper.body!);
      if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) pending.add(namedSchema(code, node) ?? root);
      return !isFunction(node) && !ts.isObjectLiteralExpression(node);
    });
  }
  return found;
}

function namedSchema(code: Code, name: ts.Identifier | ts.PropertyAccessExpression): ts.Node | undefined {
  const isValue = !callOf(name) && (name.parent as ts.NamedDeclaration).name !== name;
  const [origin, ...others] = isValue ? code.sites.origins(name) : [];
  return others.length === 0 && origin && ts.isCallExpression(origin) ? origin : undefined;
}

export function sole<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** The uses of the constant whose whole value a node is. */
export function usesOf({ sites: { analysis } }: Code, node: ts.Node): ts.Expression[] {
  const { parent } = rewrap(node);
  return ts.isVariableDeclaration(parent) ? analysis.references.to(parent) : [];
}

/** Whether a piece of a schema ends up under this key and nowhere else, so that no other code parses with it. */
export function isOnlyGivenAs(code: Code, node: ts.Node, key: string, depth = 0): boolean {
  const { definition } = code;
  for (let inner = node; depth < MOST_CONSTANTS; inner = inner.parent) {
    const { parent } = inner;
    if (parent === definition || (ts.isObjectLiteralElementLike(parent) && keyText(parent.name) === key)) return true;
    if (ts.isVariableDeclaration(parent)) {
      const { references } = code.sites.analysis;
      const uses = references.unseenUse(parent) ? [] : references.to(parent);
      return uses.length > 0 && uses.every(use => isOnlyGivenAs(code, use, key, depth + 1));
    }
    const isOtherCall = ts.isCallExpression(parent) && !zodCall(code, parent);
    if (isOtherCall || ts.isStatement(parent) || isFunction(parent) || /parse/i.test(accessedName(parent) ?? '')) break;
  }
  return false;
}
