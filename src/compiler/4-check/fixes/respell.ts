// Writes a regular expression in other words, with the same matches.
import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import MagicString from 'magic-string';
import { parsePattern, patternFault } from '../patterns.js';

const SYNTAX = '^$\\.*+?()[]{}|/';

/** With the escapes that the `u` flag and other engines want. Undefined if that is not enough. */
export function withPortableEscapes(source: string): string | undefined {
  const pattern = parsePattern(source) ?? parsePattern(source, false);
  if (!pattern) return undefined;
  const text = new MagicString(source);
  visitRegExpAST(pattern, {
    onCharacterEnter(node) {
      const spelling = portableSpelling(node);
      if (spelling !== node.raw) text.update(node.start, node.end, spelling);
    },
  });
  return patternFault(text.toString()) ? undefined : text.toString();
}

function portableSpelling({ raw, value, parent, start }: AST.Character): string {
  const character = String.fromCodePoint(value);
  const isInClass = parent.type === 'CharacterClass' || parent.type === 'CharacterClassRange';
  // An escaped letter, as in `\A`, was meant as something else, which only its author knows.
  const isNeedless = raw === `\\${character}` && !/[A-Za-z\d]/.test(character) && !SYNTAX.includes(character);
  if (isNeedless) return isInClass && character === '-' ? raw : character;
  if (raw !== character) return raw;
  if (!isInClass) return '{}]'.includes(raw) ? `\\${raw}` : raw;
  const elements: AST.Node[] = parent.type === 'CharacterClass' ? parent.elements : [];
  const isInside = elements.length > 0 && elements[0]!.start !== start && elements.at(-1)!.start !== start;
  return raw === '[' || (raw === '-' && isInside) ? `\\${raw}` : raw;
}

/** The pattern that needs none of the flags `i`, `m` and `s`. Undefined where there is none, or it is not all ASCII. */
export function withoutFlags(source: string, flags: string): string | undefined {
  const isUnicode = flags.includes('u');
  const pattern = flags.includes('v') ? undefined : parsePattern(source, isUnicode);
  const ignoresCase = flags.includes('i');
  // Under `u`, some letters outside ASCII fold into it.
  if (!pattern || (ignoresCase && isUnicode)) return undefined;
  const text = new MagicString(source);
  let isPossible = true;
  visitRegExpAST(pattern, {
    onAssertionEnter: ({ kind }) => (isPossible &&= !flags.includes('m') || (kind !== 'start' && kind !== 'end')),
    onBackreferenceEnter: () => (isPossible &&= !ignoresCase),
    onModifiersEnter: () => (isPossible = false),
    onCharacterSetEnter: ({ kind, start, end }) =>
      kind === 'any' && flags.includes('s') && text.update(start, end, '[\\s\\S]'),
    onCharacterClassEnter(node) {
      const last = node.elements.findLast(element => lettersOf([element]).length > 0);
      if (ignoresCase && last) text.appendLeft(last.end, otherCases(node.elements));
    },
    onCharacterEnter({ value, raw, parent, start, end }) {
      const character = String.fromCodePoint(value);
      if (!ignoresCase) return;
      isPossible &&= value < 128 || (parent.type !== 'CharacterClassRange' && swapCase(character) === character);
      if (value >= 128 || parent.type.startsWith('CharacterClass') || swapCase(character) === character) return;
      isPossible &&= raw === character;
      text.update(start, end, `[${character}${swapCase(character)}]`);
    },
  });
  return isPossible ? text.toString() : undefined;
}

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'.split('');

function swapCase(letter: string): string {
  return letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
}

function lettersOf(elements: AST.Node[]): string[] {
  const holds = (element: AST.Node, code: number): boolean =>
    element.type === 'CharacterClassRange'
      ? element.min.value <= code && code <= element.max.value
      : element.type === 'Character' && element.value === code;
  return LETTERS.filter(letter => elements.some(element => holds(element, letter.charCodeAt(0))));
}

/** The letters that a class lacks in their other case, with runs written as ranges. */
function otherCases(elements: AST.Node[]): string {
  const present = lettersOf(elements);
  const runs: string[] = [];
  for (const letter of LETTERS.filter(one => !present.includes(one) && present.includes(swapCase(one)))) {
    const continues = runs.at(-1)?.at(-1)?.charCodeAt(0) === letter.charCodeAt(0) - 1;
    runs.push(continues ? runs.pop()! + letter : letter);
  }
  return runs.map(run => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run)).join('');
}
