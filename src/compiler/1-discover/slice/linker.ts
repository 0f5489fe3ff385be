// How a copied piece of source refers to what lies outside it.
import type { Meaning, Program } from '../../../program/program.js';
import type { FunctionNode } from '../../../program/syntax.js';
import type { ts } from '../../../program/typescript.js';
import { isKnownLibrary } from '../../../project/packages.js';
import type { Laziness } from './laziness.js';

/** What a copy needs from the slicer. */
export interface Linker {
  program: Program;
  laziness: Laziness;
  /** The code that reads a name from outside `root`, or undefined to leave the name as it is. */
  link(meaning: Meaning, mention: ts.Expression, root: ts.Node): string | undefined;
  linkThis(self: ts.Node): string;
  holdsSite(owner: ts.ClassLikeDeclaration): boolean;
  /** Set for a function that registers: the string that tells its copies from those of other functions. */
  markOf(node: FunctionNode): string | undefined;
  /** Set for a converter call: its position among the sites, and its function or schema. */
  converterAt(call: ts.CallExpression): { index: number; subject: ts.Expression } | undefined;
}

/** A private member gets a plain name, so that code outside its class can read it. */
export function memberKey(name: string): string {
  return name.replace(/^#/, '__private_');
}

export function isSchemaLibrary(specifier: string): boolean {
  return isKnownLibrary(specifier) || /^(valibot|@valibot\/|arktype)/.test(specifier);
}
