// The schemas that are built inside a function and then registered.
import type { SiteCall } from '../../../model/facts.js';
import type { Analysis } from '../../../program/analysis.js';
import { nameBeside, originsOf } from '../../../program/origins.js';
import { patternOwner } from '../../../program/scopes.js';
import { enclosingFunction, isAccess, isFunction, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isSchemaLike } from '../../../program/values.js';
import { isIgnored } from '../directives.js';

export interface Candidate {
  node: ts.Expression;
  /** The tool or prompt, if its name is written out. */
  owner?: string;
  suffix: 'Input' | 'Output' | 'Args';
}

export function findCandidates(analysis: Analysis, sites: SiteCall[]): Candidate[] {
  const { values, program } = analysis;
  const editable = new Set(program.project.sources);
  const candidates = new Map<ts.Node, Candidate>();

  function add(node: ts.Expression, suffix: Candidate['suffix']): void {
    if (candidates.has(node) || !enclosingFunction(node) || !editable.has(program.fileOf(node)) || isIgnored(node))
      return;
    const handedIn = parametersIn(analysis, node);
    if (handedIn.length === 0 && !isSchemaLike(values.of(node)) && !hasSchemaField(analysis, node)) return;
    candidates.set(node, { node, suffix, owner: nameBeside(analysis, node) });
    // A wrapper that adds fields of its own must stay, but what its callers pass may move.
    for (const origin of handedIn.flatMap(mention => originsOf(analysis, mention))) add(origin, suffix);
  }

  for (const site of sites.filter(
    ({ receiver, file, call }) => receiver && !isIgnored(program.expressionAt(file, call)),
  )) {
    for (const { argument, key, role } of site.schemas) {
      const node = program.expressionAt(site.file, argument);
      const suffix = site.kind === 'prompt' ? 'Args' : role === 'input' ? 'Input' : 'Output';
      for (const origin of originsOf(analysis, node, key)) add(origin, suffix);
    }
  }
  return [...candidates.values()].filter(({ node }) => isSchemaLike(values.of(node)) || hasSchemaField(analysis, node));
}

function hasSchemaField({ values }: Analysis, node: ts.Expression): boolean {
  const value = values.of(node);
  return typeof value === 'object' && [...value.known.values()].includes('schema');
}

/** Parameters that an expression uses as a schema or a shape: spread, extended, or wrapped in `z.object`. */
function parametersIn({ program }: Analysis, root: ts.Expression): ts.Expression[] {
  const mentions: ts.Expression[] = [];
  walkValues(root, node => {
    const callee = ts.isCallExpression(node) && isAccess(node.expression) ? node.expression : undefined;
    const takesShape = callee && /(bject|extend|merge)$/.test(callee.getText());
    const operands = ts.isSpreadAssignment(node)
      ? [node.expression]
      : takesShape
        ? [callee.expression, ...(node as ts.CallExpression).arguments]
        : [];
    for (const operand of operands) {
      let base = unwrap(operand);
      while (isAccess(base)) base = unwrap(base.expression);
      const declaration = program.declarationOf(base);
      if (declaration && ts.isParameter(patternOwner(declaration))) mentions.push(operand);
    }
    return !isFunction(node);
  });
  return mentions;
}
