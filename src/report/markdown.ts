import { plain } from './terminal.js';

/** Users' text as inline code, in which nothing becomes markup, a link, a mention or the end of a table's cell. */
export function codeSpan(text: string): string {
  const shown = plain(text);
  if (/^[\p{L}\p{N}_ .,:/"{}[\]*+-]+$/u.test(shown)) return `\`${shown}\``;
  return `<code>${shown.replace(/[^\p{L}\p{N} ]/gu, character => `&#${character.codePointAt(0)};`)}</code>`;
}
