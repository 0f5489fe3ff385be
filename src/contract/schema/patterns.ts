// Patterns: whether a string matches one, and strings that do.
import { type AST, parseRegExpLiteral, visitRegExpAST } from '@eslint-community/regexpp';
import { Undecidable } from './attempt.js';

const CHARACTERS = ['a', 'A', '0', '1', 'z', 'Z', '9', '_', '-', 'é', '😀'].concat(
  Array.from({ length: 119 }, (_, index) => String.fromCharCode((32 + index) % 128)),
);
const MAX_CHARACTERS = 10_000;

/** JSON Schema asks for the `u` flag. A pattern that is invalid under it was written without, as `[\w-.]` is. */
export function regExpOf(pattern: string): RegExp {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(pattern, flags);
    } catch {
      // The next reading may do.
    }
  }
  throw new Undecidable();
}

export function matches(pattern: string, text: string): boolean {
  return regExpOf(pattern).test(text);
}

/** Whether it has a lookaround, a back reference or a control escape, on which validators disagree. */
export function isEngineSpecific(pattern: string): boolean {
  let isFound = false;
  visitRegExpAST(parseRegExpLiteral(regExpOf(pattern)), {
    onAssertionEnter: node => (isFound ||= 'alternatives' in node),
    onBackreferenceEnter: () => (isFound = true),
    onCharacterEnter: ({ raw }) => (isFound ||= raw.startsWith('\\c')),
  });
  return isFound;
}

/**
 * A string that probably matches, so the caller must test it. `variant` picks among alternatives and characters, and
 * `extra` is how many repetitions to add to the fewest.
 */
export function guessMatch(pattern: string, variant: number, extra: number): string {
  const regExp = regExpOf(pattern);
  const captured = new Map<AST.Node, string>();
  const pick = <Item>(items: Item[]): Item | undefined => items[variant % items.length];
  const spell = ({ alternatives }: { alternatives: AST.Alternative[] }): string =>
    pick(alternatives)!.elements.map(textOf).join('');

  function textOf(node: AST.Element): string {
    switch (node.type) {
      case 'Assertion':
        return '';
      case 'Character':
        return String.fromCodePoint(node.value);
      case 'Group':
      case 'CapturingGroup':
        return captured.set(node, spell(node)).get(node)!;
      case 'Backreference':
        return captured.get([node.resolved].flat()[0]!) ?? '';
      case 'Quantifier':
        return repeated(node);
      default:
        return characterOf(node);
    }
  }

  function characterOf(node: AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass): string {
    const own: string[] = [];
    visitRegExpAST(node, { onCharacterEnter: ({ value }) => own.push(String.fromCodePoint(value)) });
    const one = new RegExp(`^${node.raw}$`, regExp.flags);
    return pick([...CHARACTERS, ...own].filter(character => one.test(character))) ?? '';
  }

  function repeated({ element, min, max }: AST.Quantifier): string {
    const text = textOf(element);
    const added = Math.min(max - min, extra);
    extra -= added;
    return (min + added) * text.length > MAX_CHARACTERS ? '' : text.repeat(min + added);
  }

  return spell(parseRegExpLiteral(regExp).pattern);
}
