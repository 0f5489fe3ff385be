// Finds the names in a text that are meant as tools, by the server's own naming style and the words around them.
import { words } from './rule.js';

const NAME = /(?<![\w./:@$#=-])[A-Za-z][A-Za-z\d]*(?:(?:_+|[.-])[A-Za-z\d]+)*(?![\w*{<[/=@-]|\.\w|\.\*)/g;
const MARKS = String.raw`['"\x60*]*`;
const CALLED_TOOL = new RegExp(String.raw`^(\(\))?${MARKS} tool\b(?![- ](call|name|result))`, 'i');
const AFTER_TOOL = new RegExp(String.raw`\b(use|call|invoke|run) (the )?tool:? ${MARKS}$`, 'i');
const AFTER_CALL = new RegExp(String.raw`\b(call|calling|invoke) ${MARKS}$`, 'i');
const AFTER_VERB = new RegExp(
  String.raw`\b(use|using|call|calling|invoke|run|try|see|via|with|from|by|prefer) (the )?${MARKS}$`,
  'i',
);
const CALLED_OTHER = new RegExp(
  String.raw`^${MARKS}(\s*[:=]|\([^)]|\s+(param|arg|field|option|propert|attribute|value|filter|flag|mode|key|setting|header|column|table|endpoint|function|method|api\b|command|cli\b|format|action|operation|event|scope|permission|prompt|resource|skill|file|type|to be\b|set\b|true|false))`,
  'i',
);
const NAMES_DATA = /\b(ids?|url|uri|key|token|at|count|name|type|path|size|only)$/;
/** The sentence is about another server's tool, or about one that is gone. */
const ELSEWHERE =
  /\b(another|other|separate|external|companion|built-in|native|available|installed|client|host|MCP|no longer|deprecated|replaces|formerly|previously|removed|renamed|legacy|old|e\.g|example|such as)\b/i;

function styleOf(name: string): string | undefined {
  if (name === name.toUpperCase()) return undefined;
  const separator = ['.', '_', '-'].find(mark => name.includes(mark));
  return separator ?? (/^[a-z]+[A-Z][a-z]/.test(name) ? 'camel' : undefined);
}

export class ToolMentions {
  private readonly styles = new Set<string | undefined>();
  private readonly families = new Set<string>();
  /** The word with which nearly all names start, if there is one. It often starts other names too. */
  private readonly prefix: string | undefined;
  /** Each name with and without its first and last words, by which a text may stand for it or for its family. */
  private readonly known = new Set<string>();

  constructor(tools: string[]) {
    const firstWords = tools.map(tool => words(tool).split(' ')[0]!).sort();
    const middle = firstWords[firstWords.length >> 1];
    const isShared = tools.length > 3 && firstWords.filter(word => word === middle).length >= 0.8 * tools.length;
    this.prefix = isShared ? middle : undefined;
    for (const tool of tools) {
      const parts = words(tool).split(' ');
      this.styles.add(styleOf(tool));
      this.families.add(this.familyOf(tool));
      this.known.add(tool);
      for (let cut = 1; cut < parts.length; cut++)
        this.known.add(parts.slice(cut).join(' ')).add(parts.slice(0, cut).join(' '));
    }
    this.styles.delete(undefined);
  }

  /** The names that a text gives as tools, and that are none. */
  missingIn(text: string): string[] {
    const missing = [...text.matchAll(NAME)].filter(({ 0: name, index }) => {
      if (!this.styles.has(styleOf(name)) || this.known.has(name) || this.known.has(words(name))) return false;
      const end = index + name.length;
      const before = text
        .slice(Math.max(0, index - 200), index)
        .split(/[.!?]\s+(?=[A-Z])|\n/)
        .at(-1)!;
      const after = text.slice(end, end + 200).split(/[.!?]\s|\n/)[0]!;
      return this.isMeantAsTool(name, before, after) && !ELSEWHERE.test(`${before} ${after}`);
    });
    return [...new Set(missing.map(([name]) => name))];
  }

  private familyOf(name: string): string {
    const parts = words(name).split(' ');
    return parts.slice(0, parts[0] === this.prefix ? 2 : 1).join(' ');
  }

  private isMeantAsTool(name: string, before: string, after: string): boolean {
    const isOfFamily =
      this.families.has(this.familyOf(name)) || (words(name).startsWith(`${this.prefix} `) && AFTER_CALL.test(before));
    // Prose has hyphens and capitals too, as in "a read-only tool".
    const isCode = name.includes('_') || /['"`]$/.test(before);
    if (CALLED_TOOL.test(after) || AFTER_TOOL.test(before)) return isCode || (isOfFamily && AFTER_VERB.test(before));
    const isPlausible = isOfFamily && (isCode || styleOf(name) === 'camel') && !NAMES_DATA.test(words(name));
    return isPlausible && AFTER_VERB.test(before) && !CALLED_OTHER.test(after);
  }
}
