// What a file imports and mentions. Every file of a project passes through here, so it uses a native parser and mostly no tree.
import path from 'node:path';
import { type Argument, type ParseResult, parseSync, Visitor, type VisitorObject } from 'oxc-parser';
import { LIMITS, MEGABYTE } from '../model/limits.js';
import { isTypeScript } from './paths.js';

export interface Import {
  specifier: string;
  /** `type` loads nothing, and `dynamic` may load later or never. */
  kind: 'static' | 'type' | 'require' | 'dynamic';
}

/** An `import()` or a `require` whose path is known only at run time, apart from how it starts and ends. */
export interface ComputedImport {
  prefix: string;
  suffix: string;
}

export interface FileImports {
  /** In the order of the text. */
  imports: Import[];
  computed: ComputedImport[];
  hasModuleSyntax: boolean;
}

type Found = Import & { start: number };

const ANY_PATH: ComputedImport = { prefix: '', suffix: '' };
/** The parser's summary of a module lacks these forms. Only then is the tree, which costs far more, asked for. */
const MAY_NEED_TREE = /require\b|\bimport\s*\.\s*meta\s*\.\s*glob|\bexport\s*\{\s*\}\s*from/i;
const DEEPEST_NESTING = 2000;

/** The last result for each file, since a watcher and the packages of a workspace read the same files again. */
const parsed = new Map<string, { text: string; result: FileImports; words?: Set<string> | null }>();

export function importsOf(file: string, text: string): FileImports {
  if (parsed.get(file)?.text !== text) parsed.set(file, { text, result: parse(file, text) });
  // Two equal strings are compared to their end, unless they are the very same one.
  return Object.assign(parsed.get(file)!, { text }).result;
}

/** Whether a name in the code, or a string of one word, matches. Comments and sentences do not count. */
export function mentions(file: string, text: string, pattern: RegExp): boolean {
  if (!pattern.test(text)) return false;
  if (importsOf(file, text).imports.some(({ specifier }) => pattern.test(specifier))) return true;
  const entry = parsed.get(file)!;
  if (entry.words === undefined) entry.words = wordsIn(parseNatively(file, text));
  // What cannot be read may mention anything.
  return !entry.words || [...entry.words].some(word => pattern.test(word));
}

function wordsIn(result: ParseResult | undefined): Set<string> | null {
  if (!result || hasStoppedParser(result)) return null;
  const words = new Set<string>();
  const isWhole = visit(result, {
    Identifier: ({ name }) => void words.add(name),
    Literal({ value }) {
      if (typeof value === 'string' && !/\s/.test(value)) words.add(value);
    },
  });
  return isWhole ? words : null;
}

function parseNatively(file: string, text: string): ParseResult | undefined {
  if (text.length > LIMITS.sourceFileMegabytes * MEGABYTE || isTooDeep(text)) return undefined;
  const lang = isTypeScript(file) ? (file.endsWith('x') ? 'tsx' : 'ts') : 'jsx';
  return parseSync(path.basename(file), text, { lang, sourceType: 'unambiguous', preserveParens: false });
}

function hasStoppedParser(result: ParseResult): boolean {
  return result.errors.length > 0 && result.program.body.length === 0;
}

/** False where the tree is too deep to visit. */
function visit({ program }: ParseResult, visitor: VisitorObject): boolean {
  try {
    new Visitor(visitor).visit(program);
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

function parse(file: string, text: string): FileImports {
  const result = parseNatively(file, text);
  if (!result) return { imports: [], computed: [ANY_PATH], hasModuleSyntax: true };
  const found = declaredImports(result);
  const computed: ComputedImport[] = [];
  if (result.module.dynamicImports.length > 0 || MAY_NEED_TREE.test(text)) visitCalls(result, found, computed);
  // After a syntax error that stops the parser, the rest of the file may import anything.
  if (hasStoppedParser(result)) computed.push(ANY_PATH);
  return {
    imports: found.sort((a, b) => a.start - b.start).map(({ specifier, kind }) => ({ specifier, kind })),
    computed,
    hasModuleSyntax: result.module.hasModuleSyntax,
  };
}

/** A native stack overflow cannot be caught. Such a file gets its error later, if a schema needs it. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  for (let index = 0; index < text.length && depth <= DEEPEST_NESTING; index++) {
    const character = text[index];
    if (character === '(' || character === '[' || character === '{') depth++;
    else if (depth > 0 && (character === ')' || character === ']' || character === '}')) depth--;
  }
  return depth > DEEPEST_NESTING;
}

function declaredImports({ module }: ParseResult): Found[] {
  const found = new Map<number, Found>();
  for (const { moduleRequest, entries } of module.staticImports) {
    const kind = entries.length > 0 && entries.every(({ isType }) => isType) ? 'type' : 'static';
    found.set(moduleRequest.start, { specifier: moduleRequest.value, kind, start: moduleRequest.start });
  }
  for (const { moduleRequest, isType } of module.staticExports.flatMap(({ entries }) => entries)) {
    if (!moduleRequest || found.get(moduleRequest.start)?.kind === 'static') continue;
    const { value: specifier, start } = moduleRequest;
    found.set(start, { specifier, kind: isType ? 'type' : 'static', start });
  }
  return [...found.values()];
}

function visitCalls(result: ParseResult, found: Found[], computed: ComputedImport[]): void {
  const requires = new Set(['require']);
  const add = (argument: Argument, kind: Import['kind']): void => {
    const [prefix = '', ...rest] = piecesOf(argument);
    if (rest.length === 0) found.push({ specifier: prefix, kind, start: argument.start });
    else computed.push({ prefix, suffix: rest.at(-1)! });
  };
  const isWhole = visit(result, {
    ImportExpression: ({ source }) => add(source, 'dynamic'),
    TSExternalModuleReference: ({ expression }) => add(expression, 'require'),
    ExportNamedDeclaration({ source, specifiers }) {
      if (source && specifiers.length === 0) add(source, 'static');
    },
    VariableDeclarator({ id, init }) {
      if (id.type === 'Identifier' && init?.type === 'CallExpression' && nameOf(init.callee) === 'createRequire')
        requires.add(id.name);
    },
    CallExpression({ callee, arguments: [argument] }) {
      if (argument && callee.type === 'Identifier' && requires.has(callee.name)) add(argument, 'require');
      else if (callee.type === 'MemberExpression' && callee.object.type === 'MetaProperty' && nameOf(callee) === 'glob')
        computed.push(ANY_PATH);
    },
  });
  if (!isWhole) computed.push(ANY_PATH);
}

function nameOf(node: Argument): string | undefined {
  const last = node.type === 'MemberExpression' ? node.property : node;
  return last.type === 'Identifier' ? last.name : undefined;
}

/** The known texts of a string, with an unknown one between each two. */
function piecesOf(node: Argument): string[] {
  if (node.type === 'Literal' && typeof node.value === 'string') return [node.value];
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked ?? '');
  if (node.type !== 'BinaryExpression' || node.operator !== '+') return ['', ''];
  const [left, right] = [piecesOf(node.left as Argument), piecesOf(node.right)];
  return [...left.slice(0, -1), left.at(-1)! + right[0]!, ...right.slice(1)];
}
