// Connects a file to the generated folder.
import type MagicString from 'magic-string';
import type { ModuleNames, Replaced } from '../model/facts.js';
import type { Connection, FileWiring, HelperName } from '../model/wiring.js';
import { specifierFor } from '../project/generated/dialect.js';
import { MODULES, standInName } from '../project/generated/names.js';
import type { Project } from '../project/project.js';
import { lineEnding } from '../project/text-file.js';
import { afterTrailingComment, continuesStatement, indentAt, quoteOf, semicolonOf } from './text-style.js';

export interface WireOptions {
  /** The specifier of the module that replaces a library, or of the helpers for `'helpers'`. */
  specifier(module: Replaced): string;
  /** The specifier of the `schemas` module, which only a guest imports. */
  table?: string;
  /** Adds no line, so that stack traces of the edited text fit the file on disk. */
  keepsLines?: boolean;
}

/** Options that point a file at the generated modules. */
export function wireOptions(
  project: Project,
  names: ModuleNames,
  { file }: FileWiring,
  suffix: string,
  keepsLines = false,
): WireOptions {
  return {
    keepsLines,
    table: specifierFor(project, suffix, file, MODULES.schemas),
    specifier: module =>
      specifierFor(project, suffix, file, module === 'helpers' ? MODULES.helpers : standInName(names, module)),
  };
}

export function needsWiring({ connections }: FileWiring): boolean {
  return connections.some(({ isWired }) => !isWired);
}

export function wire(code: MagicString, wiring: FileWiring, options: WireOptions): void {
  const used = new Set<HelperName>();
  for (const connection of wiring.connections.filter(({ isWired }) => !isWired)) {
    if (connection.kind === 'import') {
      const { start, end } = connection.specifier;
      code.update(start + 1, end - 1, escape(options.specifier(connection.replaced), code.original[start]!));
    } else if (connection.kind === 'wrap') {
      used.add(connection.helper);
      code
        .appendRight(connection.target.start, `${wiring.helpers[connection.helper].name}(`)
        .prependLeft(connection.target.end, ')');
    } else if (connection.kind === 'table') {
      const from = quoted(code.original, options.table!);
      insertImport(code, wiring, wiring.usesRequire ? `require(${from})` : `import ${from}`, options);
    } else {
      used.add('precompile');
      insertStatement(code, connection, wiring.helpers.precompile.name, options);
    }
  }
  const missing = [...used].sort().filter(helper => !wiring.helpers[helper].isImported);
  if (missing.length > 0) importHelpers(code, wiring, missing, options);
}

function escape(specifier: string, quote: string): string {
  return specifier.replaceAll(quote, `\\${quote}`);
}

function insertStatement(
  code: MagicString,
  { blockStart, server }: Connection & { kind: 'statement' },
  name: string,
  { keepsLines }: WireOptions,
): void {
  const text = code.original;
  const position = afterTrailingComment(text, blockStart + 1);
  const next = /^(?:[ \t]*\r?\n)+([ \t]*)(.)/.exec(text.slice(position, position + 500));
  if (keepsLines || !next) {
    code.appendLeft(blockStart + 1, ` ${name}(${server});`);
    return;
  }
  const indent = next[2] === '}' ? `${indentAt(text, blockStart)}  ` : next[1]!;
  const semicolon = continuesStatement(text, position) ? ';' : semicolonOf(text);
  code.appendLeft(position, `${lineEnding(text)}${indent}${name}(${server})${semicolon}`);
}

function importHelpers(code: MagicString, wiring: FileWiring, helpers: HelperName[], options: WireOptions): void {
  const from = quoted(code.original, options.specifier('helpers'));
  const names = helpers.map(helper => {
    const { name } = wiring.helpers[helper];
    return name === helper ? name : `${helper}${wiring.usesRequire ? ':' : ' as'} ${name}`;
  });
  const statement = wiring.usesRequire
    ? `const { ${names.join(', ')} } = require(${from})`
    : `import { ${names.join(', ')} } from ${from}`;
  insertImport(code, wiring, statement, options);
}

function quoted(text: string, specifier: string): string {
  const quote = quoteOf(text);
  return quote + escape(specifier, quote) + quote;
}

function insertImport(code: MagicString, wiring: FileWiring, statement: string, options: WireOptions): void {
  const text = code.original;
  const { importsEnd, hasImports } = wiring;
  const endOfLine = afterTrailingComment(text, importsEnd);
  const endsLine = /^(\r?\n|$)/.test(text.slice(endOfLine, endOfLine + 2));
  if (options.keepsLines || (hasImports && !endsLine))
    code.appendLeft(importsEnd, `${text[importsEnd - 1] === ';' ? '' : ';'} ${statement};`);
  else if (hasImports) code.appendLeft(endOfLine, lineEnding(text) + statement + semicolonOf(text));
  else code.appendLeft(importsEnd, `${statement};${lineEnding(text)}`);
}
