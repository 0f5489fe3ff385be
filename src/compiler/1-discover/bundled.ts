// A bundle may hold its own copy of the SDK or of zod, which no import names. Minifiers keep the signs that are used here.
import { initializerOf, type Program } from '../../program/program.js';
import { keyText, walkValues } from '../../program/syntax.js';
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
