// Reads what a handler takes and what it returns. Handlers are never run at build time.
import type { SiteCall } from '../../../model/facts.js';
import {
  accessedName,
  alternativesOf,
  findProperty,
  type FunctionNode,
  isFunction,
  isOperator,
  isWritten,
  keyText,
  returnedExpressions,
  rewrap,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { rangeOf } from '../source/ranges.js';
import type { Sites } from './sites.js';
import { isResultKept } from './trails.js';
import type { HandlerUse, LiteralResult } from './types.js';

/** The members of the context that either SDK line passes to a handler. */
const CONTEXT_KEYS = new Set(
  `signal authInfo sessionId _meta requestId requestInfo taskId taskStore taskRequestedTtl sendNotification sendRequest
  closeSSEStream closeStandaloneSSEStream mcpReq http task`.split(/\s+/),
);

export function handlerUse(sites: Sites, site: SiteCall, tool: string | undefined): HandlerUse | undefined {
  const call = sites.call(site);
  const last = call?.arguments.at(-1);
  if (!call || !last || site.method === 'update' || sites.isOverridden(site)) return undefined;
  const declared = sites.analysis.program.declarationOf(last);
  const origins = sites.origins(last);
  const common = sites.commonAt(site, origins);
  const candidates = declared && isFunction(declared) ? [declared] : [...common, ...sites.ownedBy(tool, site, origins)];
  const [handler] = candidates;
  if (candidates.length !== 1 || !handler || !isFunction(handler)) return undefined;
  const returned = returnedExpressions(handler).flatMap(branchesOf);
  // A handler that serves several tools may choose its result by the tool.
  const choosesByTool = sites.isShared(site) && (common.length > 0 || handler === declared) && returned.length > 1;
  return {
    location: rangeOf(sites.analysis.program, handler),
    // An update may bring the schema later.
    expectsArguments: !(sites.hasUpdates && isResultKept(call)) && expectsArguments(sites, handler),
    results: choosesByTool ? [] : returned.flatMap(node => literalResult(sites, node) ?? []),
  };
}

function branchesOf(expression: ts.Expression): ts.Expression[] {
  const node = unwrap(expression);
  return ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse].flatMap(branchesOf) : [node];
}

/** Follows a call of a helper that has one result, since that cannot depend on its arguments. */
function literalResult(sites: Sites, returned: ts.Expression): LiteralResult | undefined {
  const helper = ts.isCallExpression(returned) ? sites.analysis.references.callee(returned) : undefined;
  const [literal, ...others] = helper ? returnedExpressions(helper).flatMap(branchesOf) : [returned];
  if (!literal || others.length > 0 || !ts.isObjectLiteralExpression(literal)) return undefined;
  const isPlain = literal.properties.every(({ name }) => keyText(name) !== undefined);
  const [content, structured, isError, resultType] = ['content', 'structuredContent', 'isError', 'resultType'].map(
    key => {
      const value = findProperty(literal, key);
      return value && unwrap(value);
    },
  );
  if (!isPlain || resultType || (isError && isError.kind !== ts.SyntaxKind.FalseKeyword)) return undefined;
  return {
    location: rangeOf(sites.analysis.program, returned),
    hasContent: !!content && !(ts.isArrayLiteralExpression(content) && content.elements.length === 0),
    structuredKeys: structured && writtenKeys(valueOfConstant(sites, structured) ?? structured),
  };
}

/** The initial value of a variable, unless it is replaced or may lose a key. */
function valueOfConstant({ analysis: { program, references } }: Sites, name: ts.Expression): ts.Expression | undefined {
  const declaration = program.declarationOf(name);
  if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return undefined;
  const isChanged = references.to(declaration).some(use => isWritten(use) || isWritten(rewrap(use).parent));
  return isChanged ? undefined : unwrap(declaration.initializer);
}

function writtenKeys(value: ts.Expression): string[] {
  const properties = ts.isObjectLiteralExpression(value) ? value.properties : [];
  return properties.flatMap(property => {
    const isUndefined = ts.isPropertyAssignment(property) && property.initializer.getText() === 'undefined';
    return isUndefined ? [] : (keyText(property.name) ?? []);
  });
}

function expectsArguments(sites: Sites, handler: FunctionNode): boolean {
  const [first, second] = handler.parameters.filter(({ name }) => name.getText() !== 'this');
  if (!first || first.dotDotDotToken) return false;
  const { references } = sites.analysis;
  if (second) {
    const uses = references.to(second);
    // It may be asking which of the two forms it was called in.
    if (second.dotDotDotToken || second.initializer || second.questionToken || uses.some(isTested)) return false;
    if (uses.length > 0 || ts.isObjectBindingPattern(second.name)) return true;
  }
  const keys = ts.isObjectBindingPattern(first.name)
    ? first.name.elements.map(part => (part.dotDotDotToken ? undefined : keyText(part.propertyName ?? part.name)))
    : references.to(first).map(use => accessedName(rewrap(use).parent));
  return keys.some(key => key !== undefined && !CONTEXT_KEYS.has(key));
}

function isTested(use: ts.Node): boolean {
  const { parent } = rewrap(use);
  const { EqualsEqualsEqualsToken, ExclamationEqualsEqualsToken, EqualsEqualsToken, ExclamationEqualsToken } =
    ts.SyntaxKind;
  return (
    alternativesOf(parent) !== undefined ||
    isOperator(
      parent,
      EqualsEqualsEqualsToken,
      ExclamationEqualsEqualsToken,
      EqualsEqualsToken,
      ExclamationEqualsToken,
    ) ||
    [ts.isIfStatement, ts.isPrefixUnaryExpression, ts.isTypeOfExpression, ts.isOptionalChain].some(is => is(parent))
  );
}
