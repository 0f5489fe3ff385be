// Turns syntax into the ranges that editors underline.
import path from 'node:path';
import type { Location, Range, Span } from '../../../model/location.js';
import type { Program } from '../../../program/program.js';
import { isFunction } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isSourceFile } from '../../../project/paths.js';

export function rangeIn(file: string, source: ts.SourceFile, { start, end }: Span): Range {
  const [from, to] = [source.getLineAndCharacterOfPosition(start), source.getLineAndCharacterOfPosition(end)];
  return { file, line: from.line + 1, column: from.character + 1, endLine: to.line + 1, endColumn: to.character + 1 };
}

/** A function is marked by its head, and a member of several lines by its name, so that an editor stays readable. */
export function rangeOf(program: Program, node: ts.Node): Range {
  const file = program.project.relative(program.fileOf(node));
  const upTo = (end: number): Range => rangeIn(file, node.getSourceFile(), { start: node.getStart(), end });
  if (isFunction(node)) return upTo(node.body!.pos);
  const whole = upTo(node.end);
  const isNamed = ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node);
  return whole.endLine > whole.line && isNamed ? upTo(node.name.end) : whole;
}

/** The innermost node that holds a position, which may lie in the blanks and comments before its text. */
export function nodeAround(source: ts.SourceFile, position: number): ts.Node {
  const holder = (node: ts.Node): ts.Node | undefined =>
    node.pos <= position && position < node.end ? node : undefined;
  const holderAmong = (nodes: readonly ts.Node[]): ts.Node | undefined => {
    // By bisection, since a function may hold thousands of registrations.
    let [low, high] = [0, nodes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (nodes[middle]!.end <= position) low = middle + 1;
      else high = middle;
    }
    return nodes[low] && holder(nodes[low]!);
  };
  let node: ts.Node = source;
  for (let child: ts.Node | undefined = node; child; child = node.forEachChild(holder, holderAmong)) node = child;
  return node;
}

/** What is written at a place that an earlier phase noted. Undefined outside the project's code. */
export function nodeAt(program: Program, sources: Set<string>, { file, line, column }: Location): ts.Node | undefined {
  const absolute = path.resolve(program.project.root, file);
  if (!sources.has(absolute) || !isSourceFile(absolute)) return undefined;
  const source = program.source(absolute);
  const position = (source.getLineStarts()[line - 1] ?? NaN) + column - 1;
  const node = nodeAround(source, position);
  return node !== source && node.getStart() === position ? node : undefined;
}
