import { parseSource } from '../../program/parse.js';
import { hasNode, keyText } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';

/** Whether a file declares the SDK's server class. Minifiers keep the names of methods. */
export function holdsSdk(file: string, code: string, label: string): boolean {
  if (!code.includes('assertCanSetRequestHandler(') || !code.includes('_requestHandlers')) return false;
  return hasNode(
    parseSource(file, code, label),
    node => ts.isMethodDeclaration(node) && keyText(node.name) === 'assertCanSetRequestHandler',
  );
}
