// Reads how a file is written, so that an edit looks like the code around it.
import type { Span } from '../model/location.js';

function lineStart(text: string, position: number): number {
  return position === 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;
}

export function indentAt(text: string, position: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, position), position))![0];
}

/** The end of the line at `position`, if only blanks or a comment follow there; else `position` itself. */
export function afterTrailingComment(text: string, position: number): number {
  const rest = /[ \t]*(\/\/.*|\/\*((?!\*\/).)*\*\/[ \t]*)?(?=\r?\n|$)/y;
  rest.lastIndex = position;
  return position + (rest.exec(text)?.[0].length ?? 0);
}

/** The span with its indentation and line break, if it has its lines to itself. */
export function wholeLines(text: string, { start, end }: Span): Span {
  const from = lineStart(text, start);
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end, end + 200))?.[0];
  if (/^[ \t]*$/.test(text.slice(from, start)) && rest) return { start: from, end: end + rest.length };
  return { start, end: text[end] === ' ' ? end + 1 : end };
}

/** Whether the code after `position` would continue a statement before it that has no semicolon. */
export function continuesStatement(text: string, position: number): boolean {
  const trivia = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
  trivia.lastIndex = position;
  const next = position + trivia.exec(text)![0].length;
  return /^([([`/<]|\+(?!\+)|-(?!-))/.test(text.slice(next, next + 2));
}

const IMPORT_END = /(?:\bfrom\s*|\brequire\(|^import\s*)(['"])[^'"\n]*\1\)*(;?)/m;

export function quoteOf(text: string): string {
  return IMPORT_END.exec(text)?.[1] ?? "'";
}

export function semicolonOf(text: string): string {
  return IMPORT_END.exec(text)?.[2] ?? (/;\s*$/m.test(text) ? ';' : '');
}
