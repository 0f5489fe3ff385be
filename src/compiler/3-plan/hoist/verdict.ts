// Whether a schema may move to the top of its file. It may if all of this holds:
//   1. It is in the grammar (program/grammar) and its holes are constant, so that one evaluation can stand for all.
//   2. No code can edit it (program/destinations). A raw shape is passed as a copy, so only its fields count.
//   3. What it needs from the functions around it is plain constants, which can move with it.
import type { RefusedSchema } from '../../../model/hoisting.js';
import type { Refusal } from '../../../model/refusals.js';
import { isModuleLevel, lookUp } from '../../../program/scopes.js';
import {
  contains,
  enclosingFunction,
  excerpt,
  isFunction,
  keyText,
  propertyValue,
  rewrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isIgnored } from '../directives.js';
import type { Constants } from './constants/index.js';
import { membersOf } from './constants/values.js';

export interface Movable {
  /** The constants that must move, in order. A schema's own constant is among them. */
  locals: ts.VariableDeclaration[];
  isShape: boolean;
}

export type Verdict = Movable | Pick<RefusedSchema, 'refusal' | 'fields'>;

export function verdictOn(constants: Constants, schema: ts.Expression): Verdict {
  const { destinations, program, references } = constants.analysis;
  const proof = constants.prove(schema);
  if ('refusal' in proof) return { refusal: proof.refusal, fields: refusedFields(constants, schema) };
  const isShape = proof.values.every(({ kind }) => kind === 'record');
  const unfit = (isShape ? proof.values.flatMap(membersOf) : proof.values).find(
    ({ kind }) => kind !== 'schema' && !(isShape && kind === 'opaque'),
  );
  if (unfit) return { refusal: unfit.kind === 'opaque' ? unfit.why : { code: 'unsupported', text: excerpt(schema) } };
  const destination = destinations.of(schema, isShape ? 'fields' : 'schema');
  if (destination.kind !== 'contained')
    return { refusal: { code: destination.kind, at: program.where(destination.node) } };

  const { parent } = rewrap(schema);
  const own = !isShape && isPlainConstant(parent) && !references.reassignment(parent) ? [parent] : [];
  // Only the order in which they ran is known to work.
  const locals = [...new Set([...proof.locals, ...own])].sort(
    (a, b) => functionDepth(a) - functionDepth(b) || a.pos - b.pos,
  );
  const refusal = locals.map(whyLocalStays).find(Boolean) ?? whyBound([schema, ...locals]);
  return refusal ? { refusal } : { locals: locals.filter(isPlainConstant), isShape };
}

function functionDepth(node: ts.Node): number {
  const owner = enclosingFunction(node);
  return owner ? functionDepth(owner) + 1 : 0;
}

function isPlainConstant(node: ts.Node): node is ts.VariableDeclaration {
  const list = node.parent;
  return (
    ts.isVariableDeclaration(node) &&
    ts.isIdentifier(node.name) &&
    ts.isVariableDeclarationList(list) &&
    list.declarations.length === 1 &&
    (list.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.Const &&
    ts.isBlock(list.parent.parent)
  );
}

function whyLocalStays(local: ts.Node): Refusal | undefined {
  const name = excerpt((local as ts.NamedDeclaration).name ?? local);
  if (!isPlainConstant(local)) return { code: 'local-binding', name };
  return isIgnored(local) ? { code: 'local-ignored', name } : undefined;
}

function whyBound(moving: ts.Node[]): Refusal | undefined {
  const localType = moving.map(findLocalType).find(Boolean);
  if (localType) return { code: 'local-type', name: excerpt(localType) };
  return moving.some(node => ts.findAncestor(node, ts.isTryStatement)) ? { code: 'in-try' } : undefined;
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
    const name = firstName(isQuery ? node.exprName : ts.isTypeReferenceNode(node) ? node.typeName : undefined);
    const declaration = name !== undefined && isQuery ? lookUp(name, node) : undefined;
    if (declaration && !isModuleLevel(declaration) && !contains(root, declaration)) return node;
    const scope =
      name !== undefined && ts.findAncestor(root, above => !ts.isSourceFile(above) && declaresType(above, name));
    return scope ? node : node.forEachChild(visit);
  };
  return visit(root);
}

function firstName(name: ts.EntityName | undefined): string | undefined {
  return name && (ts.isQualifiedName(name) ? firstName(name.left) : name.text);
}

/** The fields at fault, where the others could be shared by moving them to a constant by hand. */
function refusedFields(constants: Constants, schema: ts.Expression): RefusedSchema['fields'] {
  let shape: ts.ObjectLiteralExpression | undefined;
  walkValues(schema, node => {
    if (!shape && ts.isObjectLiteralExpression(node)) shape = node;
    return !shape && !isFunction(node);
  });
  const fields = shape?.properties ?? [];
  const refused = fields.filter(field => {
    const value = ts.isSpreadAssignment(field) ? field.expression : propertyValue(field);
    return value && 'refusal' in constants.prove(value);
  });
  const isPartial = refused.length > 0 && refused.length < fields.length;
  return isPartial ? { total: fields.length, refused: refused.map(field => excerpt(field.name ?? field)) } : undefined;
}
