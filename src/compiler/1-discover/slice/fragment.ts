// Copies a piece of source so that it runs on its own: each name from outside it becomes a cell, read on demand.
import type { Analysis } from '../../../program/analysis.js';
import type { Meaning } from '../../../program/program.js';
import {
  accessedName,
  contains,
  enclosingFunction,
  excerpt,
  isAccess,
  isFunction,
  isFunctionValue,
  isReference,
  keyText,
  rewrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

/** Gives the code that reads a name from outside the fragment, or undefined to leave the name as it is. */
export type Linker = (meaning: Meaning, node: ts.Expression) => string | undefined;

/** Keys that mark an object as a tool's definition, whose other members need not run for its schema. */
const DEFINITION_KEY = /^((input|output|args|params)?Schema|schema|parameters|handler|execute)$/;
const HANDLER_KEY = /^(handler|execute|callback|run|cb)$/;

export function failure(cause: string): string {
  return `__s.fail(${JSON.stringify(cause)})`;
}

export function copyFragment(analysis: Analysis, root: ts.Node, link: Linker, start = root.getStart()): string {
  const { program } = analysis;
  const edits: { at: number; end: number; text: string }[] = [];
  const closers: typeof edits = [];
  const replace = (node: ts.Node, text: string): false => {
    const isConstructed =
      ts.findAncestor(node, above => !isAccess(above.parent))?.parent.kind === ts.SyntaxKind.NewExpression;
    const value = isConstructed ? `(${text})` : text;
    const isShorthand = node !== root && ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node;
    const key = node.getText() === '__proto__' ? '["__proto__"]' : node.getText();
    edits.push({ at: node.getStart(), end: node.end, text: isShorthand ? `${key}: ${value}` : value });
    return false;
  };
  const surround = (node: ts.Node, before: string, after: string): void => {
    edits.push({ at: node.getStart(), end: node.getStart(), text: before });
    closers.push({ at: node.end, end: node.end, text: after });
  };
  const definitions = new Set<ts.Node>();

  walkValues(root, node => {
    if (node.end <= start) return false;
    const unsupported = whyUnsupported(node, root);
    if (unsupported) return replace(node, failure(`it ${unsupported} at ${program.where(node)}`));
    if (ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword) {
      return replace(node, `__s.meta(${JSON.stringify(program.fileOf(node))})`);
    }
    if (ts.isObjectLiteralExpression(node) && isDefinition(analysis, node, root)) {
      definitions.add(node);
      surround(node, '__s.definition(', ')');
    } else if (
      ts.isPropertyAssignment(node.parent) &&
      node.parent.initializer === node &&
      definitions.has(node.parent.parent)
    ) {
      // A handler reaches most of the application, none of which a schema needs.
      const isHandler = HANDLER_KEY.test(keyText(node.parent.name) ?? '') && isFunctionValue(node);
      if (isHandler) return replace(node, '() => {}');
      if (!ts.isLiteralExpression(node) && !isFunctionValue(node)) surround(node, '__s.later(() => (', '))');
    } else if (
      ts.isShorthandPropertyAssignment(node.parent) &&
      definitions.has(node.parent.parent) &&
      isReference(node)
    ) {
      const code = linked(program.meaning(node), node);
      return code === undefined || replace(node, `__s.later(() => ${code})`);
    }
    const meaning = isLinkable(analysis, node) ? program.meaning(node) : undefined;
    const code = meaning && linked(meaning, node as ts.Expression);
    return code === undefined || replace(node, code);
  });

  function linked(meaning: Meaning | undefined, node: ts.Expression): string | undefined {
    return meaning?.kind === 'declared' && contains(root, meaning.node) && ts.isIdentifier(node)
      ? undefined
      : meaning && link(meaning, node);
  }

  const { text } = root.getSourceFile();
  let code = '';
  let position = start;
  // An inner closer comes before an outer one at the same place, and both before what starts there.
  for (const edit of [...closers.toReversed(), ...edits].sort((a, b) => a.at - b.at)) {
    code += text.slice(position, edit.at) + edit.text;
    position = edit.end;
  }
  return code + text.slice(position, root.end);
}

/** A name, a `require` call, or a member of a module. Other members are read from the value itself. */
function isLinkable({ program }: Analysis, node: ts.Node): node is ts.Expression {
  if (!isAccess(node))
    return isReference(node) || (ts.isCallExpression(node) && node.expression.getText() === 'require');
  return (
    program.packageOf(node.expression) === undefined ||
    accessedName(node) === 'default' ||
    program.meaning(node)?.kind === 'batch-limit'
  );
}

function whyUnsupported(node: ts.Node, root: ts.Node): string | undefined {
  const isInside = (owner: ts.Node | undefined): boolean => owner !== undefined && contains(root, owner);
  const isSelf = ({ kind }: ts.Node): boolean =>
    kind === ts.SyntaxKind.ThisKeyword || kind === ts.SyntaxKind.SuperKeyword;
  if (isSelf(node) || (isAccess(node) && isSelf(node.expression))) {
    const owner = ts.findAncestor(
      node,
      above => (isFunction(above) && !ts.isArrowFunction(above)) || ts.isClassLike(above),
    );
    return isInside(owner) ? undefined : `reads ${excerpt(node)}`;
  }
  if (ts.isAwaitExpression(node) || ts.isYieldExpression(node)) {
    return isInside(enclosingFunction(node)) ? undefined : `needs ${excerpt(node)}`;
  }
  return ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node) ? 'uses JSX' : undefined;
}

function isDefinition({ values }: Analysis, literal: ts.ObjectLiteralExpression, root: ts.Node): boolean {
  if (!literal.properties.some(property => DEFINITION_KEY.test(keyText(property.name) ?? ''))) return false;
  const { parent } = rewrap(literal);
  const owner = enclosingFunction(literal);
  return !(owner && contains(root, owner)) && !(ts.isCallExpression(parent) && values.isZodCall(parent));
}
