// The schemas that are built inside a function and then registered.
import type { SiteCall } from '../../../model/facts.js';
import type { Analysis } from '../../../program/analysis.js';
import { nameBeside } from '../../../program/tool-names.js';
import { capturesOf, patternOwner } from '../../../program/scopes.js';
import {
  accessedName,
  enclosingFunction,
  hasNode,
  isAccess,
  isFunction,
  propertyValue,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isIgnored } from '../directives.js';

export interface Candidate {
  node: ts.Expression;
  /** The tool or prompt, if its name is written out. */
  owner?: string;
  suffix: 'Input' | 'Output' | 'Args';
}

const TAKES_SHAPE = new Set(['object', 'strictObject', 'looseObject', 'extend', 'safeExtend', 'merge']);

export function findCandidates(analysis: Analysis, sites: SiteCall[]): Candidate[] {
  const { program } = analysis;
  const editable = new Set(program.project.editable);
  const candidates = new Map<ts.Node, Candidate>();
  const seen = new Set<ts.Node>();

  function add(node: ts.Expression, suffix: Candidate['suffix'], isSchema = false): void {
    if (seen.has(node) || !enclosingFunction(node) || !editable.has(program.fileOf(node)) || isIgnored(node)) return;
    seen.add(node);
    if (buildsNothing(node) && capturesOf(node).length === 0) return;
    if ((isSchema && ts.isCallExpression(node)) || looksLikeSchema(analysis, node))
      candidates.set(node, { node, suffix, owner: nameBeside(analysis, node) });
    // A wrapper that adds fields of its own must stay, but what its callers pass may move.
    for (const origin of parametersIn(analysis, node).flatMap(mention => analysis.sources.seen(mention)))
      add(origin, suffix);
  }

  for (const site of sites.filter(
    ({ receiver, file, call }) => receiver && !isIgnored(program.expressionAt(file, call)),
  )) {
    for (const { argument, key, role } of site.schemas) {
      const node = program.expressionAt(site.file, argument);
      const suffix = site.kind === 'prompt' ? 'Args' : role === 'input' ? 'Input' : 'Output';
      for (const origin of analysis.sources.seen(node, key)) add(origin, suffix, key !== undefined);
    }
  }
  return [...candidates.values()];
}

/** A raw shape that only lists schemas from elsewhere, such as the copy that takes a hoisted shape's place. */
export function buildsNothing(node: ts.Expression): boolean {
  return ts.isObjectLiteralExpression(node) && !hasNode(node, ts.isCallExpression);
}

/** A guess, which decides only what is looked at and reported. */
function looksLikeSchema({ sources, schemas }: Analysis, node: ts.Expression): boolean {
  if (schemas.isSchema(node)) return true;
  const literals = new Set(sources.of(node).filter(ts.isObjectLiteralExpression));
  for (const { properties } of literals) {
    for (const property of properties) {
      const value = propertyValue(property);
      if (value && schemas.isSchema(value)) return true;
      const spread = ts.isSpreadAssignment(property) ? sources.of(property.expression) : [];
      for (const literal of spread.filter(ts.isObjectLiteralExpression)) literals.add(literal);
    }
  }
  return false;
}

/** Parameters that an expression uses as a schema or a shape: spread, extended, or wrapped in `z.object`. */
function parametersIn({ program }: Analysis, root: ts.Expression): ts.Expression[] {
  const mentions: ts.Expression[] = [];
  walkValues(root, node => {
    const callee = ts.isCallExpression(node) && isAccess(node.expression) ? node.expression : undefined;
    const takesShape = callee && TAKES_SHAPE.has(accessedName(callee) ?? '');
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
