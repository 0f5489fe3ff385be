// Reads what a handler takes and what it returns. Handlers are never run at build time.
import type { SiteCall } from '../../../model/facts.js';
import {
  accessedName,
  alternativesOf,
  type FunctionNode,
  isAccess,
  isFunction,
  isOperator,
  keyText,
  returnedExpressions,
  rewrap,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { rangeOf } from '../source/ranges.js';
import { branchesOf, literalsOf } from './literals.js';
import type { Sites } from './sites.js';
import { isResultKept } from './trails.js';
import type { HandlerUse, LiteralResult } from './types.js';

const MOST_HELPERS = 3;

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
  const isCommon = sites.isShared(site) && (common.length > 0 || handler === declared);
  const results = literalResults(sites, returned);
  const mayChoose = ({ value }: LiteralResult): boolean =>
    returned.length > 1 || results.length > 1 || (value.members?.get('structuredContent')?.length ?? 0) > 1;
  return {
    location: rangeOf(sites.analysis.program, handler),
    // An update may bring the schema later.
    expectsArguments: !(sites.hasUpdates && isResultKept(call)) && expectsArguments(sites, handler),
    results: site.kind !== 'tool' ? [] : results.filter(result => !isCommon || !mayChoose(result)),
    texts: site.kind === 'prompt' && !isCommon ? textsIn(sites, handler) : [],
  };
}

export function literalResults(sites: Sites, returned: ts.Expression[]): LiteralResult[] {
  const { program } = sites.analysis;
  return returned
    .flatMap(branchesOf)
    .flatMap(node => throughHelpers(sites, node, node, 0))
    .flatMap(([at, written]) =>
      literalsOf(sites, written)
        .filter(({ type }) => type !== 'unknown')
        .map(value => ({ location: rangeOf(program, at), written: rangeOf(program, written), value })),
    );
}

/** A helper is followed if its result cannot depend on who calls it: it has only one result, or only one caller. */
function throughHelpers(
  sites: Sites,
  at: ts.Expression,
  node: ts.Expression,
  depth: number,
): [at: ts.Expression, written: ts.Expression][] {
  const { calls } = sites.analysis;
  const helper = ts.isCallExpression(node) && depth < MOST_HELPERS ? calls.soleCalleeOf(node.expression) : undefined;
  if (!helper) return [[at, node]];
  const results = returnedExpressions(helper).flatMap(branchesOf);
  if (results.length === 1) return throughHelpers(sites, at, results[0]!, depth + 1);
  const isOwn = at === node && calls.directCallersOf(helper).calls.length === 1 && takesOnlyNames(node);
  return isOwn ? results.flatMap(result => throughHelpers(sites, result, result, depth + 1)) : [];
}

/** A literal argument may choose among a helper's results. */
function takesOnlyNames(call: ts.Expression): boolean {
  const isName = (node: ts.Expression): boolean => ts.isIdentifier(node) || isAccess(node);
  return ts.isCallExpression(call) && call.arguments.length > 0 && call.arguments.map(unwrap).every(isName);
}

function textsIn(sites: Sites, handler: FunctionNode): HandlerUse['texts'] {
  const texts: HandlerUse['texts'] = [];
  walkValues(handler, node => {
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))
      texts.push({ text: node.text, location: rangeOf(sites.analysis.program, node) });
  });
  return texts;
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
