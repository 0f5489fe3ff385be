// Counts the rows of a table that is written out, and that nothing changes.
import { cached } from '../../../program/cached.js';
import { initializerOf } from '../../../program/program.js';
import { accessedName, alternativesOf, rewrap, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Sites } from './sites.js';

const ONLY_READS = /^(forEach|map|flatMap|filter|find|some|every|includes|length)$/;
const DEEPEST = 6;

const known = new WeakMap<Sites, Map<ts.Node, Map<ts.Node, number>>>();

/** How often each row is sure to be in a collection. A row that is a constant's name is that constant's value. */
export function rowCounts(sites: Sites, collection: ts.Expression): Map<ts.Node, number> {
  return cached(
    cached(known, sites, () => new Map()),
    collection,
    () => {
      const counts = new Map<ts.Node, number>();
      for (const row of rowsOf(sites, collection, 0)) counts.set(row, (counts.get(row) ?? 0) + 1);
      return counts;
    },
  );
}

function rowsOf(sites: Sites, expression: ts.Expression, depth: number): ts.Node[] {
  const { program, references } = sites.analysis;
  const node = unwrap(expression);
  if (depth > DEEPEST) return [];
  if (ts.isArrayLiteralExpression(node)) {
    return node.elements.flatMap(row =>
      ts.isSpreadElement(row) ? rowsOf(sites, row.expression, depth + 1) : (rowOf(sites, row) ?? []),
    );
  }
  const declaration = program.declarationOf(node);
  const value = declaration && initializerOf(declaration);
  return value && references.to(declaration).every(onlyReads) ? rowsOf(sites, value, depth + 1) : [];
}

/** Undefined for a row whose name a condition may choose. */
function rowOf({ analysis: { program, references } }: Sites, element: ts.Expression): ts.Node | undefined {
  const declaration = program.declarationOf(element);
  const value = declaration && !references.reassignment(declaration) ? initializerOf(declaration) : undefined;
  const row = unwrap(value ?? element);
  let isChosen = false;
  walkValues(row, node => !(isChosen ||= !!alternativesOf(node)) && !ts.isFunctionLike(node));
  return isChosen ? undefined : row;
}

function onlyReads(use: ts.Node): boolean {
  const { parent } = rewrap(use);
  return ts.isForOfStatement(parent) || ts.isSpreadElement(parent) || ONLY_READS.test(accessedName(parent) ?? '');
}
