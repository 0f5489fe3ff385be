// Finds the places at which a server may get tools that no site shows, or list them otherwise than they are registered.
import { adaptersOf, packageName } from '../../adapters/index.js';
import { TOOLLESS_PACKAGES } from '../../adapters/toolless.js';
import type { Gap } from '../../model/reasons.js';
import type { Analysis } from '../../program/analysis.js';
import { functionNamedBy, initializerOf, type Program } from '../../program/program.js';
import { loopOf, patternOwner } from '../../program/scopes.js';
import { accessedName, excerpt, isAccess, rewrap, runtimeParameters, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { listHandlers } from './list-handlers.js';
import type { Scan } from './scan.js';
import { usedAdapters } from './sites.js';

export function findGaps(analysis: Analysis, { uses, sites }: Scan): Gap[] {
  const built = uses.flatMap(({ node, isServerClass }) => {
    const { parent } = rewrap(node);
    return isServerClass && ts.isNewExpression(parent) ? [parent] : [];
  });
  const hasTools = built.length > 0 && sites.some(({ kind }) => kind === 'tool');
  const handlers = hasTools ? listHandlers(analysis.program) : [];
  return [
    ...escapesOf(analysis, built),
    ...additionsOf(analysis),
    ...handlers.map((call): Gap => ({ code: 'list-replaced', at: analysis.program.where(call) })),
  ];
}

function additionsOf({ program, members }: Analysis): Gap[] {
  return [...usedAdapters(program)]
    .flatMap(({ addsTools }) => (addsTools ? [addsTools] : []))
    .flatMap(([holder, method]) =>
      members.found(holder).reads.filter(read => accessedName(rewrap(read).parent) === method),
    )
    .map(read => ({ code: 'uncounted', at: program.where(read) }));
}

function escapesOf({ program, references }: Analysis, built: ts.Node[]): Gap[] {
  const gaps: Gap[] = [];
  const mentions = new Set(built);
  for (const mention of mentions) {
    const node = rewrap(mention) as ts.Expression;
    const { parent } = node;
    const index = ts.isCallExpression(parent) ? parent.arguments.indexOf(node) : -1;
    const callee = index === -1 ? undefined : (parent as ts.CallExpression).expression;
    const target = callee && functionNamedBy(program, callee);
    const holder = target ? runtimeParameters(target)[index] : ts.isVariableDeclaration(parent) ? parent : undefined;
    if (holder) for (const reference of references.to(holder)) mentions.add(reference);
    else if (callee && isUnknownCode(program, callee, new Set()))
      gaps.push({ code: 'server-escapes', callee: excerpt(callee), at: program.where(parent) });
  }
  return gaps;
}

/** Whether the value comes from a package, or from a module that is chosen at run time. */
function isUnknownCode(program: Program, expression: ts.Expression, visited: Set<ts.Node>): boolean {
  const node = unwrap(expression);
  const meaning = program.meaning(node);
  if (meaning?.kind === 'missing') return true;
  if (meaning?.kind === 'package') {
    const { specifier, isWired } = meaning;
    return !isWired && adaptersOf(specifier).length === 0 && !TOOLLESS_PACKAGES.test(packageName(specifier));
  }
  if (meaning?.kind === 'declared') {
    const holder = patternOwner(meaning.node);
    const value = loopOf(holder)?.expression ?? initializerOf(holder);
    return !!value && !visited.has(holder) && isUnknownCode(program, value, visited.add(holder));
  }
  if (ts.isCallExpression(node) && /^(import|require)$/.test(node.expression.getText())) return !meaning;
  const hasOrigin =
    isAccess(node) || ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isAwaitExpression(node);
  return hasOrigin && isUnknownCode(program, node.expression, visited);
}
