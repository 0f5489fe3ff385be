// A bundle may hold its own copy of the SDK or of zod, which no import names. Minifiers keep the signs that are used here.
import type { Cause } from '../../model/reasons.js';
import { cached } from '../../program/cached.js';
import { initializerOf, type Program } from '../../program/program.js';
import { accessedName, hasNode, keyText, walkValues } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';

/** Strings that each library has, and that code which only uses it has no reason to spell. */
const SIGNS = {
  'the SDK': ['notifications/initialized', 'notifications/cancelled', 'logging/setLevel', 'completion/complete'],
  zod: ['ZodError', 'invalid_union', 'unrecognized_keys', 'not_multiple_of'],
};

/** The libraries that are bundled into a file. */
export function bundledIn(program: Program, file: string): string[] {
  const text = program.project.read(file);
  const possible = Object.entries(SIGNS).filter(([, signs]) => signs.every(sign => text.includes(sign)));
  const strings = possible.length > 0 ? stringsIn(program.source(file)) : new Set();
  return possible.filter(([, signs]) => signs.every(sign => strings.has(sign))).map(([library]) => library);
}

/** The failure for a schema that needs a bundled zod, which sets itself up in ways that no slice repeats. */
export function whyBundled(program: Program, node: ts.Node): Cause | undefined {
  const libraries = program.ofFile(program.fileOf(node), bundledIn);
  return libraries.includes('zod') ? { kind: 'bundled', libraries, file: program.locate(node).file } : undefined;
}

/** Whether it works on the private members of schemas, as only zod and its converters do, or is made by code that does. */
export function isPartOfZod(program: Program, declaration: ts.Node): boolean {
  const readsInternals = (root: ts.Node): boolean =>
    cached(readers, root, () => hasNode(root, node => /^_(def|zod)$/.test(accessedName(node) ?? '')));
  const value = initializerOf(declaration);
  const maker = value && ts.isCallExpression(value) ? program.declarationOf(value.expression) : undefined;
  return readsInternals(declaration) || (!!maker && readsInternals(maker));
}

const readers = new WeakMap<ts.Node, boolean>();

/** Whether it is a copy of the SDK's McpServer. */
export function isBundledServer(node: ts.Node | undefined): boolean {
  if (!node || !ts.isClassLike(node) || node.heritageClauses) return false;
  return node.members.some(({ name }) => keyText(name) === 'setToolRequestHandlers');
}

/** The names by which a bundled request schema of SDK v1 is known: its variable's, and the strings that define it. */
export function namesOfBundledSchema(program: Program, schema: ts.Expression): string[] {
  const declaration = program.declarationOf(schema);
  if (!declaration || isBundledServer(ts.findAncestor(schema, ts.isClassLike))) return [];
  const initializer = initializerOf(declaration);
  return [keyText(schema) ?? '', ...(initializer ? stringsIn(initializer) : [])];
}

function stringsIn(root: ts.Node): Set<string> {
  const strings = new Set<string>();
  walkValues(root, node => {
    if (ts.isStringLiteralLike(node)) strings.add(node.text);
  });
  return strings;
}
