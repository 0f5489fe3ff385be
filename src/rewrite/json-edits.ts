// Adds and removes one member of a JSON file, and leaves every other byte alone.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { lineEnding } from '../project/text-file.js';
import { indentAt } from './text-style.js';

export function nodeAt(text: string, path: string[]): Node | undefined {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

export function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Appends to the object or array at `path`. An object's new member needs a `key`. */
export function appendMember(text: string, path: string[], key: string | undefined, value: unknown): string {
  const container = nodeAt(text, path)!;
  const last = container.children?.at(-1);
  const newline = lineEnding(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const isOneLine = last ? !text.slice(container.offset, last.offset).includes('\n') : !text.trim().includes('\n');
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const json = isOneLine
    ? JSON.stringify(value)
    : JSON.stringify(value, undefined, unit).replaceAll('\n', newline + indent);
  const member = key === undefined ? json : `${JSON.stringify(key)}: ${json}`;
  const end = last ? last.offset + last.length : container.offset + 1;
  if (last) return splice(text, end, end, `,${isOneLine ? ' ' : newline + indent}${member}`);
  const closesAtOnce = container.length === 2;
  return splice(text, end, end, isOneLine ? member : newline + indent + member + (closesAtOnce ? newline + outer : ''));
}

export function removeMember(text: string, path: string[]): string {
  const property = nodeAt(text, path)!.parent!;
  const container = property.parent!;
  const siblings = container.children!;
  const [previous, next] = [-1, 1].map(step => siblings[siblings.indexOf(property) + step]);
  if (previous) return splice(text, previous.offset + previous.length, property.offset + property.length, '');
  return next
    ? splice(text, property.offset, next.offset, '')
    : splice(text, container.offset + 1, container.offset + container.length - 1, '');
}
