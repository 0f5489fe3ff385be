// Why a schema must stay where it is.
import type { Analysis } from '../../../program/analysis.js';
import { prove } from '../../../program/closedness.js';
import { hazardsOf } from '../../../program/flow.js';
import { isModuleLevel, lookUp } from '../../../program/scopes.js';
import {
  alternativesOf,
  contains,
  enclosingFunction,
  excerpt,
  isAccess,
  isFunction,
  isReference,
  keyText,
  propertyValue,
  rewrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isIgnored } from '../directives.js';

export type Verdict = { reason: string } | { locals: ts.VariableDeclaration[]; reads: ts.Node[] };

/** `locals` are the constants that must move, in order. The schema's own constant, if it has one, is among them. */
export function judge(analysis: Analysis, schema: ts.Expression): Verdict {
  const { program, values } = analysis;
  const { obstacle, reads } = prove(analysis, schema);
  if (obstacle) return { reason: `it ${obstacle}${varyingFields(analysis, schema)}` };
  const [hazard] = hazardsOf(analysis, schema, values.of(schema));
  if (hazard) return { reason: `it may be changed at ${program.where(hazard.node)}` };

  const { parent } = rewrap(schema);
  const own = ts.isVariableDeclaration(parent) ? [parent] : [];
  // A recursive schema is among its own reads, and only the order in which they ran is known to work.
  const locals = [...new Set([...reads, ...own])]
    .filter(node => !isModuleLevel(node) && !isInsideAny(node, reads))
    .sort((a, b) => functionDepth(a) - functionDepth(b) || a.pos - b.pos);
  for (const local of locals) {
    const reason = whyLocalStays(analysis, local);
    if (reason) return { reason: `it needs ${excerpt((local as ts.NamedDeclaration).name ?? local)}, which ${reason}` };
  }
  const moving = [schema, ...locals];
  const localType = moving.map(findLocalType).find(Boolean);
  if (localType) return { reason: `it uses the local type ${excerpt(localType)}` };
  if (moving.some(node => ts.findAncestor(node, ts.isTryStatement)))
    return { reason: 'it is built in a `try`, which may expect it to throw' };
  const tested = findEarlierTest(analysis, schema, reads);
  if (tested) return { reason: `it is built only after a test of ${excerpt(tested)}, and might throw without it` };
  return { locals: locals as ts.VariableDeclaration[], reads: [...reads].filter(isModuleLevel) };
}

function functionDepth(node: ts.Node): number {
  const owner = enclosingFunction(node);
  return owner ? functionDepth(owner) + 1 : 0;
}

function isInsideAny(node: ts.Node, declarations: Set<ts.Node>): boolean {
  return [...declarations].some(other => other !== node && isModuleLevel(other) && contains(other, node));
}

/** A mention of something that the schema reads, in a condition that may decide whether it is built. */
function findEarlierTest({ program }: Analysis, schema: ts.Node, reads: Set<ts.Node>): ts.Node | undefined {
  let tested: ts.Node | undefined;
  const search = (condition: ts.Node): void =>
    walkValues(condition, node => {
      const declaration = isReference(node) || isAccess(node) ? program.declarationOf(node) : undefined;
      if (declaration && reads.has(declaration)) tested ??= node;
    });
  const outermost = ts.findAncestor(schema, node => ts.isSourceFile(node.parent))!;
  walkValues(outermost, node => {
    const isAround = contains(node, schema);
    const isEarlierStatement = ts.isStatement(node) && !isFunction(node) && node.pos < schema.pos;
    if (node === schema || !(isAround || isEarlierStatement)) return false;
    const condition = conditionOf(node);
    if (condition && !contains(condition, schema)) search(condition);
    return true;
  });
  return tested;
}

function conditionOf(node: ts.Node): ts.Node | undefined {
  if (ts.isIfStatement(node) || ts.isSwitchStatement(node)) return node.expression;
  return ts.isConditionalExpression(node) ? node.condition : alternativesOf(node)?.[0];
}

function whyLocalStays(analysis: Analysis, local: ts.Node): string | undefined {
  const list = local.parent;
  const isPlainConstant =
    ts.isVariableDeclaration(local) &&
    ts.isIdentifier(local.name) &&
    ts.isVariableDeclarationList(list) &&
    list.declarations.length === 1 &&
    (list.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.Const &&
    ts.isBlock(list.parent.parent);
  if (!isPlainConstant) return 'is not a `const` of its own';
  if (isIgnored(local)) return 'is marked `mcp-aot-ignore`';
  const [hazard] = analysis.hazardsOfDeclaration(local);
  return hazard && `may be changed at ${analysis.program.where(hazard.node)}`;
}

/** A type that is declared in a function around the node, and so does not exist at the top of the file. */
function findLocalType(root: ts.Node): ts.Node | undefined {
  const declaresType = (scope: ts.Node, name: string): boolean => {
    const { typeParameters = [], statements = [] } = scope as { typeParameters?: ts.Node[]; statements?: ts.Node[] };
    return [...typeParameters, ...statements].some(node => keyText((node as ts.NamedDeclaration).name) === name);
  };
  const visit = (node: ts.Node): ts.Node | undefined => {
    if (node.kind === ts.SyntaxKind.ThisType) return node;
    const isQuery = ts.isTypeQueryNode(node);
    const name = (isQuery ? node.exprName : ts.isTypeReferenceNode(node) ? node.typeName : undefined)
      ?.getText()
      .split('.')[0];
    const declaration = name !== undefined && isQuery ? lookUp(name, node) : undefined;
    if (declaration && !isModuleLevel(declaration) && !contains(root, declaration)) return node;
    const scope =
      name !== undefined && ts.findAncestor(root, above => !ts.isSourceFile(above) && declaresType(above, name));
    return scope ? node : node.forEachChild(visit);
  };
  return visit(root);
}

/** Names the fields at fault, where the others could be shared by moving them to a constant by hand. */
function varyingFields(analysis: Analysis, schema: ts.Expression): string {
  let shape: ts.ObjectLiteralExpression | undefined;
  walkValues(schema, node => {
    if (!shape && ts.isObjectLiteralExpression(node) && enclosingFunction(node) === enclosingFunction(schema))
      shape = node;
    return !shape && !isFunction(node);
  });
  const fields = shape?.properties ?? [];
  const varying = fields.filter(field => prove(analysis, propertyValue(field) ?? field).obstacle);
  if (varying.length === 0 || varying.length === fields.length) return '';
  const names = varying.map(field => excerpt(field.name ?? field)).join(', ');
  return `. Of its ${fields.length} fields, only ${names} ${varying.length === 1 ? 'varies' : 'vary'}`;
}
