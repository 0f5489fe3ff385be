// Moves schemas, and the constants that they need, to the top level of their file.
import MagicString from 'magic-string';
import type { FileHoisting, Move } from '../model/hoisting.js';
import type { Span } from '../model/location.js';
import { lineEnding } from '../project/text-file.js';
import { afterTrailingComment, continuesStatement, indentAt, semicolonOf, wholeLines } from './text-style.js';

export function hoist(text: string, { moves, renames }: FileHoisting): string {
  const newline = lineEnding(text);
  const semicolon = semicolonOf(text);
  // The moved code is cut from one copy, and replaced in another.
  const source = new MagicString(text);
  const code = new MagicString(text);
  for (const { start, end, text: name } of renames) for (const copy of [source, code]) copy.update(start, end, name);

  for (const move of moves) {
    const moved = dedented(source, movedSpan(text, move), move.verbatim);
    const declaration = move.replacement ? `const ${move.name} = ${moved}${semicolon}` : moved;
    const comments = move.comments ? dedented(source, move.comments, []) + newline : '';
    const isAtEnd = move.destination === text.length;
    const needsGuard = continuesStatement(text, move.destination) && (!move.replacement || !semicolon);
    const block = comments + declaration + (needsGuard ? `${newline};` : '');
    code.appendLeft(move.destination, isAtEnd ? newline + block + newline : block + newline + newline);
  }
  // From the top down, so that each removal sees the blank lines that those above it have left.
  let tail: Tail = { text: '', end: 0 };
  for (const move of moves.toSorted((a, b) => a.code.start - b.code.start)) tail = removeOriginal(code, move, tail);
  return code.toString();
}

/** A statement goes with its trailing comment, and without a semicolon that is there to guard the next line. */
function movedSpan(text: string, { code: { start, end }, replacement }: Move): Span {
  if (replacement) return { start, end };
  const guard = /\r?\n\s*;$/.exec(text.slice(start, end))?.[0].length ?? 0;
  return { start, end: afterTrailingComment(text, end - guard) };
}

/** The last characters of the edited text, up to an offset of the original. */
interface Tail {
  text: string;
  end: number;
}

function removeOriginal(code: MagicString, move: Move, tail: Tail): Tail {
  const text = code.original;
  const span = movedSpan(text, move);
  if (move.replacement) {
    const comments = move.comments && wholeLines(text, move.comments);
    if (comments) code.remove(comments.start, comments.end);
    code.update(span.start, span.end, move.replacement);
    return { text: move.replacement, end: span.end };
  }
  const { start, end } = wholeLines(text, { start: move.comments?.start ?? span.start, end: span.end });
  const before = (tail.text + text.slice(tail.end, start)).slice(-200);
  // Its semicolon may be all that keeps its neighbours apart.
  const followsEnd = /(^|\n)[^\n/]*[;{]\s*$/.test(before);
  if (!followsEnd && continuesStatement(text, end)) {
    code.update(move.comments?.start ?? span.start, span.end, ';');
    return { text: `${before};`, end: span.end };
  }
  // Leave no blank line at the start of a block, and no two in a row.
  const followsGap = /(\{|\n)[ \t]*\r?\n$/.test(before);
  const blank = followsGap ? /^[ \t]*\r?\n/.exec(text.slice(end, end + 200))?.[0] : undefined;
  code.remove(start, end + (blank?.length ?? 0));
  return { text: before, end: end + (blank?.length ?? 0) };
}

function dedented(source: MagicString, { start, end }: Span, verbatim: Span[]): string {
  const text = source.original;
  const width = indentAt(text, start).length;
  for (const match of text.slice(start, end).matchAll(/\n([ \t]+)/g)) {
    const from = start + match.index + 1;
    const isData = verbatim.some(span => span.start < from && from < span.end);
    if (!isData && width > 0) source.remove(from, from + Math.min(width, match[1]!.length));
  }
  return source.slice(start, end);
}
