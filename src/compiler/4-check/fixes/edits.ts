// Builds the edits of a fix from syntax. An edit that would lose a comment is undefined, and then there is no fix.
import type { Fix } from '../../../model/diagnostics.js';
import type { Span } from '../../../model/location.js';
import { spanOf } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { lineEnding } from '../../../project/text-file.js';
import { indentAt, quoteOf, wholeLines } from '../../../rewrite/text-style.js';
import type { Code, Traced } from '../source/code.js';

export interface Edit extends Span {
  source: ts.SourceFile;
  text: string;
}

type Edits = (Edit | undefined)[];
type List = ts.ObjectLiteralExpression | ts.ArrayLiteralExpression;

export const safeFix = (code: Code, cause: ts.Node, title: string, edits: Edits): Traced => ({
  cause,
  fix: fixOf(code, title, true, edits),
});

export const unsafeFix = (code: Code, cause: ts.Node, title: string, edits: Edits): Traced => ({
  cause,
  fix: fixOf(code, title, false, edits),
});

function fixOf(code: Code, title: string, isSafe: boolean, edits: Edits): Fix | undefined {
  const { program } = code.sites.analysis;
  const { project } = program;
  const isAllowed = (edit: Edit | undefined): edit is Edit => !!edit && project.isEditable(program.fileOf(edit.source));
  if (project.kind === 'output' || edits.length === 0 || !edits.every(isAllowed)) return undefined;
  const placed = edits.map(({ source, ...edit }) => ({ file: project.relative(program.fileOf(source)), ...edit }));
  return { title, isSafe, edits: placed.sort((a, b) => a.start - b.start) };
}

export function replace(node: ts.Node, text: string): Edit | undefined {
  return replaceIn(node, spanOf(node), text);
}

/** `span` lies within `node`. */
export function replaceIn(node: ts.Node, { start, end }: Span, text: string): Edit | undefined {
  return hasComment(node, { start, end }) ? undefined : { source: node.getSourceFile(), start, end, text };
}

export function insertBefore(node: ts.Node, text: string): Edit {
  return { source: node.getSourceFile(), start: node.getStart(), end: node.getStart(), text };
}

export function insertAfter(node: ts.Node, text: string): Edit {
  return { source: node.getSourceFile(), start: node.end, end: node.end, text };
}

/** Takes a method's call out of its chain. */
export function removeCall(call: ts.CallExpression): Edit | undefined {
  const { expression: receiver } = call.expression as ts.PropertyAccessExpression;
  return replaceIn(call, { start: receiver.end, end: call.end }, '');
}

/** Adds a call to a chain, on a line of its own if the one before it has one. */
export function appendCall(chain: ts.Expression, text: string): Edit {
  const callee = ts.isCallExpression(chain) ? chain.expression : undefined;
  const dot = callee && ts.isPropertyAccessExpression(callee) ? callee.getChildAt(1) : undefined;
  return insertAfter(chain, `${dot ? breakBefore(dot) : ''}${text}`);
}

export function removeMembers(list: List, members: ts.Node[]): Edits {
  const all: readonly ts.Node[] = membersOf(list);
  const lastKept = all.findLast(member => !members.includes(member));
  const { text } = list.getSourceFile();
  const commas = list.getChildAt(1).getChildren();
  const commaAfter = (member: ts.Node): ts.Node | undefined => commas[commas.indexOf(member) + 1];
  const isAtEnd = (member: ts.Node): boolean =>
    !!lastKept && member.pos >= lastKept.end && !membersOf(list).hasTrailingComma;
  const within = members
    .filter(member => !isAtEnd(member))
    .map(member =>
      replaceIn(list, wholeLines(text, { start: member.getStart(), end: (commaAfter(member) ?? member).end }), ''),
    );
  // With no comma after the last member, the one before it has to go.
  return members.some(isAtEnd)
    ? [...within, replaceIn(list, { start: lastKept!.end, end: all.at(-1)!.end }, '')]
    : within;
}

/** Adds a member after the last one, or before `next`. */
export function addMember(list: List, text: string, next?: ts.Node): Edit {
  if (next) return insertBefore(next, `${text},${breakBefore(next) || ' '}`);
  const last = membersOf(list).at(-1);
  if (!last) return insertAfter(list.getChildAt(0), ts.isObjectLiteralExpression(list) ? ` ${text} ` : text);
  const lineBreak = breakBefore(last);
  if (!lineBreak || !membersOf(list).hasTrailingComma) return insertAfter(last, `,${lineBreak || ' '}${text}`);
  // A comment at the end of the last line stays with it.
  const source = list.getSourceFile();
  const comma = membersOf(list).end;
  const end = ts.getTrailingCommentRanges(source.text, comma)?.at(-1)?.end ?? comma;
  return { source, start: end, end, text: `${lineBreak}${text},` };
}

/** A string literal in the quotes of the file, or in those of the literal that it replaces. */
export function stringFor(near: ts.Node, value: string): string {
  const own = ts.isStringLiteral(near) ? near.getText()[0] : undefined;
  const json = JSON.stringify(value);
  if ((own ?? quoteOf(near.getSourceFile().text)) === '"') return json;
  return `'${json.slice(1, -1).replace(/\\.|'/g, part => (part === '\\"' ? '"' : part === "'" ? "\\'" : part))}'`;
}

/** A property, with its key in quotes if those of its neighbours all are. */
export function propertyFor(literal: ts.ObjectLiteralExpression, key: string, value: string): string {
  const { properties } = literal;
  const isQuoted = properties.length > 0 && properties.every(({ name }) => name && ts.isStringLiteral(name));
  return `${isQuoted ? stringFor(properties[0]!.name!, key) : key}: ${value}`;
}

function membersOf(list: List): ts.NodeArray<ts.Node> {
  return ts.isObjectLiteralExpression(list) ? list.properties : list.elements;
}

/** The line break and the indentation before a node that starts its line. */
function breakBefore(node: ts.Node): string {
  const { text } = node.getSourceFile();
  const start = node.getStart();
  return text.slice(node.pos, start).includes('\n') ? lineEnding(text) + indentAt(text, start) : '';
}

function hasComment(node: ts.Node, span: Span): boolean {
  if (node.end <= span.start || node.pos >= span.end) return false;
  const children = node.getChildren();
  if (children.length > 0) return children.some(child => hasComment(child, span));
  const { text } = node.getSourceFile();
  const comments = [ts.getTrailingCommentRanges(text, node.pos), ts.getLeadingCommentRanges(text, node.pos)].flat();
  return comments.some(comment => comment && comment.pos < span.end && span.start < comment.end);
}
