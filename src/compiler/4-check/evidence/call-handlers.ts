// Finds what a low-level server's `tools/call` handler returns for each tool.
import { cached } from '../../../program/cached.js';
import {
  accessedName,
  contains,
  type FunctionNode,
  hasNode,
  isAccess,
  isFunction,
  isOperator,
  keyText,
  literalText,
  returnedExpressions,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Sites } from './sites.js';

const METHOD = 'setRequestHandler';

/** Under `undefined` are the results that no test of the name leads to. */
export function resultsByTool(sites: Sites): Map<string | undefined, ts.Expression[]> {
  const results = new Map<string | undefined, ts.Expression[]>();
  for (const handler of callHandlers(sites))
    for (const returned of returnedExpressions(handler))
      for (const tool of toolsOf(sites, returned, handler)) cached(results, tool, () => []).push(returned);
  return results;
}

export function callHandlers(sites: Sites): FunctionNode[] {
  const { program } = sites.analysis;
  const handlers: FunctionNode[] = [];
  for (const file of program.project.sources.filter(source => program.project.read(source).includes(METHOD))) {
    walkValues(program.source(file), node => {
      if (!ts.isCallExpression(node) || accessedName(unwrap(node.expression)) !== METHOD) return;
      const [request, given] = node.arguments;
      const name = request && (literalText(request) ?? program.packageOf(request)?.path.at(-1));
      if (!given || (name !== 'tools/call' && name !== 'CallToolRequestSchema')) return;
      const handler = program.declarationOf(given);
      handlers.push(...(handler && isFunction(handler) ? [handler] : sites.origins(given)).filter(isFunction));
    });
  }
  return handlers;
}

function toolsOf(sites: Sites, returned: ts.Node, handler: FunctionNode): (string | undefined)[] {
  const textOf = (node: ts.Expression): string[] => sites.origins(node).flatMap(origin => literalText(origin) ?? []);
  for (let node = returned; node !== handler; node = node.parent) {
    if (ts.isCaseOrDefaultClause(node) && isToolName(sites, node.parent.parent.expression))
      return ts.isCaseClause(node) ? textOf(node.expression) : [];
    const test = ts.isIfStatement(node) ? unwrap(node.expression) : undefined;
    if (!test || !ts.isIfStatement(node) || !mentionsToolName(sites, test)) continue;
    const { EqualsEqualsEqualsToken, EqualsEqualsToken } = ts.SyntaxKind;
    const isEquality = isOperator(test, EqualsEqualsEqualsToken, EqualsEqualsToken) && isToolName(sites, test.left);
    return isEquality && contains(node.thenStatement, returned) ? textOf(test.right) : [];
  }
  // What follows a test of the name is for the tools that it did not take.
  const statements = handler.body && ts.isBlock(handler.body) ? handler.body.statements : [];
  const isRest = statements.some(statement => statement.end <= returned.pos && dispatches(sites, statement));
  return isRest ? [] : [undefined];
}

function dispatches(sites: Sites, statement: ts.Statement): boolean {
  return hasNode(statement, node => {
    const test = ts.isSwitchStatement(node) || ts.isIfStatement(node) ? unwrap(node.expression) : undefined;
    const isGuard = test && isOperator(test, ts.SyntaxKind.ExclamationEqualsEqualsToken);
    return !!test && !isGuard && mentionsToolName(sites, test);
  });
}

function mentionsToolName(sites: Sites, test: ts.Expression): boolean {
  return hasNode(test, node => ts.isExpression(node) && isToolName(sites, node));
}

/** `request.params.name`, or a constant that holds it. */
function isToolName(sites: Sites, expression: ts.Expression): boolean {
  return pathOf(sites, expression).slice(-2).join() === 'params,name';
}

function pathOf(sites: Sites, expression: ts.Expression, depth = 0): (string | undefined)[] {
  const node = unwrap(expression);
  if (isAccess(node)) return [...pathOf(sites, node.expression, depth), accessedName(node)];
  const keys: (string | undefined)[] = [];
  let declaration = ts.isIdentifier(node) && depth < 3 ? sites.analysis.program.declarationOf(node) : undefined;
  for (; declaration && ts.isBindingElement(declaration); declaration = declaration.parent.parent)
    keys.unshift(keyText(declaration.propertyName ?? declaration.name));
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  return [...(value ? pathOf(sites, value, depth + 1) : []), ...keys];
}
