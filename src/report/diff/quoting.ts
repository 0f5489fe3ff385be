// How the words of a report show users' names and values.
import { diffWords } from 'diff';

/** How a format shows users' text. */
export interface Quoting {
  name(text: string): string;
  code(text: string): string;
}

export const PLAIN_QUOTING: Quoting = { name: text => JSON.stringify(text), code: text => text };

const MAX_LISTED = 8;
const MAX_CHARACTERS = 400;
const CONTEXT_WORDS = 4;
const MOST_EDITS = 200;

export function shortened(text: string, most = MAX_CHARACTERS): string {
  return text.length > most ? `${text.slice(0, most)}… (${text.length} characters)` : text;
}

export function valueText(value: unknown, quoting: Quoting): string {
  return value === undefined ? 'none' : quoting.code(shortened(JSON.stringify(value)));
}

export function listText(
  items: string[],
  type: 'conjunction' | 'disjunction' = 'disjunction',
  most = MAX_LISTED,
): string {
  const more = items.length > most ? [`${items.length - most} more`] : [];
  return new Intl.ListFormat('en', { type }).format([...items.slice(0, most), ...more]);
}

/** As `git diff --word-diff` writes it, with a few words around each edit. Empty where only white space differs. */
export function changedWords(before: string, after: string): string {
  const [old, now] = [before, after].map(text => text.replace(/\s+/g, ' ').trim()) as [string, string];
  const parts = diffWords(old, now, { maxEditLength: MOST_EDITS });
  const kept = parts?.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.length), 0) ?? 0;
  if (old === now) return '';
  // A rewrite is easier to read whole than as many small edits.
  if (!parts || kept < Math.min(old.length, now.length) / 2)
    return [old && `[-${shortened(old)}-]`, now && `{+${shortened(now)}+}`].join('');
  const pieces = parts.map(({ value, added, removed }, index) => {
    if (added || removed) return added ? `{+${shortened(value)}+}` : `[-${shortened(value)}-]`;
    const words = value.split(/(?<= )/);
    const [head, tail] = [index > 0 ? CONTEXT_WORDS : 0, index < parts.length - 1 ? CONTEXT_WORDS : 0];
    if (words.length <= head + tail + 1) return value;
    return `${words.slice(0, head).join('')}… ${words.slice(words.length - tail).join('')}`;
  });
  return pieces.join('').trim();
}
