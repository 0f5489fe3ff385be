// Tells a generated file that a formatter has rewritten from one that is stale or that someone has edited.
import { isDeepStrictEqual } from 'node:util';
import { parse as parseJson, type ParseError } from 'jsonc-parser';
import { parseSync } from 'oxc-parser';
import { isSourceFile } from '../paths.js';

/** Where in the text a node lies, and how it is spelt there. */
const LAYOUT_KEYS = new Set(['start', 'end', 'raw', 'shorthand']);

export function isSameButForFormatting(name: string, onDisk: string, wanted: string): boolean {
  // git may have changed the line endings on checkout.
  const text = onDisk.replaceAll('\r\n', '\n');
  if (text === wanted) return true;
  const meaningOf = isSourceFile(name) ? ofCode : /\.jsonc?$/.test(name) ? ofJson : ofSettings;
  return isDeepStrictEqual(meaningOf(text, name), meaningOf(wanted, name));
}

/** The order of keys counts, since clients see it. */
function ofJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parseJson(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  return [JSON.stringify(value), errors.length];
}

function ofSettings(text: string): unknown {
  return text.match(/[^\s'",[\]{}]+/g);
}

function ofCode(text: string, name: string): unknown {
  const { program, comments, errors } = parseSync(name, text, { preserveParens: false });
  const statements = program.body.map(statement => ({
    isImport: statement.type === 'ImportDeclaration',
    tree: JSON.stringify(statement, withoutLayout),
  }));
  return {
    errors: errors.length,
    // Some formatters sort imports, and these modules do not depend on their order.
    imports: statements.flatMap(({ isImport, tree }) => (isImport ? [tree] : [])).sort(),
    rest: statements.flatMap(({ isImport, tree }) => (isImport ? [] : [tree])),
    comments: comments.map(({ value }) => value.replace(/[\s*]/g, '')).sort(),
  };
}

function withoutLayout(this: { computed?: boolean }, key: string, value: unknown): unknown {
  if (LAYOUT_KEYS.has(key)) return undefined;
  if (typeof value === 'bigint') return `${value}n`;
  if (key === 'body' && Array.isArray(value))
    return value.filter((node: { type: string }) => node.type !== 'EmptyStatement');
  if (key !== 'key' || this.computed) return value;
  // A property's name is the same with quotes and without.
  const { type, name, value: literal } = value as { type: string; name?: string; value?: string | number };
  return type === 'PrivateIdentifier' ? value : (name ?? String(literal));
}
