// Users' text in Markdown. It keeps its ordinary formatting, but never gives a tag, a comment or a workflow command.
import { plain } from './terminal.js';

const asEntities = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ]/gu, character => `&#${character.codePointAt(0)};`);

/** Users' text as inline code, in which nothing becomes markup, a link, a mention or the end of a table's cell. */
export function codeSpan(text: string): string {
  const shown = plain(text);
  return /^[\p{L}\p{N}_ .,:/"'{}()[\]*+=!?$@-]+$/u.test(shown) ? `\`${shown}\`` : `<code>${asEntities(shown)}</code>`;
}

/** A message that quotes users' text, and is no Markdown itself. */
export function literalText(text: string): string {
  return plain(text.replaceAll('\n', ' ')).replace(/[\\`*_[\]<>|~&#@$]|:(?=[:/])/g, asEntities);
}

/** A backslash with what it escapes, inline code, an autolink, or a character that must not stay as it is. */
const INLINE = /\\.|(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|<https?:\/\/[^\s<>|]+>|[<|]|(?<=#)#(?=\[)/g;

/** One line, which may also stand in a table's cell. No `<` survives, so it is safe however a renderer pairs backticks. */
export function inlineText(line: string): string {
  return plain(line).replace(INLINE, (found, _fence, code?: string) => {
    if (code !== undefined) return /[<|]|##\[/.test(code) ? codeSpan(code.trim()) : found;
    const character = found.replace(/^\\/, '');
    return character === '<' ? '&lt;' : character === '|' || character === '#' ? `\\${character}` : found;
  });
}

/** Text of several lines in one cell of a table. */
export function cellText(text: string): string {
  return linesOf(text)
    .map(line => inlineText(line.trim()))
    .filter(Boolean)
    .join('<br>');
}

/** A description as paragraphs, lists and code blocks. Its headings become bold, so they leave the page's outline alone. */
export function blockText(text: string): string {
  const parts = linesOf(text).map(plain);
  const written: string[] = [];
  for (const { lines, language } of splitAtFences(parts)) {
    const block =
      language === undefined ? withListsAtMargin(lines).map(proseLine).join('\n') : codeBlock(lines, language);
    written.push(block.replace(/^\n+|\s+$/g, ''));
  }
  return written.filter(Boolean).join('\n\n');
}

/** The lines of a text, without the indentation that a template literal gave to all but the first. */
export function linesOf(text: string): string[] {
  const [first = '', ...rest] = text.trim().split(/\r\n|[\n\r]/);
  const indents = rest.filter(line => line.trim()).map(line => line.length - line.trimStart().length);
  const common = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return [first, ...rest.map(line => line.slice(common))].map(line => line.trimEnd());
}

export interface Stretch {
  lines: string[];
  /** Set for a fenced block, whose `lines` lack the fences. */
  language?: string;
  /** The index of its first line. */
  start: number;
}

/** A fence that is never closed runs to the end. */
export function splitAtFences(lines: string[]): Stretch[] {
  const stretches: Stretch[] = [{ lines: [], start: 0 }];
  let open: { indent: string; fence: string } | undefined;
  lines.forEach((line, index) => {
    const [, indent = '', fence, info = ''] = /^(\s*)(`{3,}(?!.*`)|~{3,})\s*(\S*)/.exec(line) ?? [];
    if (fence && (!open || (fence.startsWith(open.fence) && !info))) {
      open = open ? undefined : { indent, fence };
      stretches.push({ lines: [], language: open && info, start: index + 1 });
    } else stretches.at(-1)!.lines.push(open && line.startsWith(open.indent) ? line.slice(open.indent.length) : line);
  });
  return stretches;
}

/** Markdown takes a list that starts four spaces in for code, or for the rest of the paragraph. */
function withListsAtMargin(lines: string[]): string[] {
  let margin: number | undefined;
  return lines.map(line => {
    const indent = line.length - line.trimStart().length;
    if (line && margin !== undefined && indent < margin) margin = undefined;
    if (/^\s*([-*+]|\d+[.)]) /.test(line)) margin ??= indent;
    else if (line && indent === margin) margin = undefined;
    return line.slice(margin);
  });
}

function proseLine(line: string): string {
  return inlineText(line)
    .replace(/^ {0,3}#{1,6}\s+(.+?)[\s#]*$/, (_, title: string) => `**${title.replaceAll('**', '')}**\n`)
    .replace(/^ {0,3}(-+|=+)$/, '')
    .replace(/^(\s*):(?=:)/, '$1&#58;')
    .replace(/^([\s>*+-]*)\[(?=[^\]]+\]:)/, '$1\\[');
}

function codeBlock(lines: string[], language: string): string {
  const code = lines.join('\n');
  if (/^\s*::|##\[|<!--|```/m.test(code)) return `<pre>${asEntities(code)}</pre>`;
  return `\`\`\`${/^[\w+-]*/.exec(language)![0]}\n${code}\n\`\`\``;
}

export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows].map(cells => `| ${cells.join(' | ')} |`).join('\n');
}
