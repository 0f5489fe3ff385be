// Binds identifiers to declarations. The type checker could, but only after reading all of the project's typings.
import { contains, hasModifier, isFunction, isReference, walkValues } from './syntax.js';
import { ts } from './typescript.js';

type Scope = Map<string, ts.Node>;

const scopes = new WeakMap<ts.Node, Scope>();

/** The declaration that a name has at a place. Undefined for a global. */
export function lookUp(name: string, from: ts.Node): ts.Node | undefined {
  for (let node: ts.Node | undefined = from.parent; node; node = node.parent) {
    const declaration = opensScope(node) ? scopeOf(node).get(name) : undefined;
    if (declaration) return declaration;
  }
  return undefined;
}

function opensScope(node: ts.Node): boolean {
  return (
    statementsOf(node) !== undefined ||
    isFunction(node) ||
    ts.isIterationStatement(node, false) ||
    ts.isCatchClause(node) ||
    ts.isClassExpression(node)
  );
}

function statementsOf(node: ts.Node): readonly ts.Statement[] | undefined {
  if (ts.isSourceFile(node) || ts.isBlock(node) || ts.isModuleBlock(node)) return node.statements;
  return ts.isCaseBlock(node) ? node.clauses.flatMap(clause => clause.statements) : undefined;
}

export function scopeOf(node: ts.Node): Scope {
  const known = scopes.get(node);
  if (known) return known;
  const scope: Scope = new Map();
  scopes.set(node, scope);
  if ((ts.isFunctionExpression(node) || ts.isClassExpression(node)) && node.name) scope.set(node.name.text, node);
  if (isFunction(node) || ts.isSourceFile(node)) declareVars(scope, node);
  if (isFunction(node)) for (const parameter of node.parameters) declare(scope, parameter);
  if (ts.isCatchClause(node) && node.variableDeclaration) declare(scope, node.variableDeclaration);
  if (ts.isForStatement(node) || ts.isForOfStatement(node) || ts.isForInStatement(node)) {
    if (node.initializer && ts.isVariableDeclarationList(node.initializer)) declareBlockScoped(scope, node.initializer);
  }
  for (const statement of statementsOf(node) ?? []) declareStatement(scope, statement);
  return scope;
}

export function isVar(list: ts.Node): boolean {
  return ts.isVariableDeclarationList(list) && !(list.flags & ts.NodeFlags.BlockScoped);
}

function declareVars(scope: Scope, owner: ts.Node): void {
  walkValues(owner, node => {
    if (isVar(node)) for (const variable of (node as ts.VariableDeclarationList).declarations) declare(scope, variable);
    if (hasModifier(node, ts.SyntaxKind.DeclareKeyword)) return false;
    return node === owner || !(isFunction(node) || ts.isExpression(node));
  });
}

function declareBlockScoped(scope: Scope, list: ts.VariableDeclarationList): void {
  if (!isVar(list)) for (const variable of list.declarations) declare(scope, variable);
}

function declareStatement(scope: Scope, statement: ts.Statement): void {
  if (hasModifier(statement, ts.SyntaxKind.DeclareKeyword)) return;
  if (ts.isVariableStatement(statement)) return declareBlockScoped(scope, statement.declarationList);
  if (ts.isImportDeclaration(statement)) {
    const bindings = statement.importClause?.namedBindings;
    const named = bindings && ts.isNamedImports(bindings) ? bindings.elements : [bindings];
    for (const binding of [statement.importClause, ...named] as (ts.NamedDeclaration | undefined)[]) {
      if (binding?.name) scope.set(binding.name.getText(), binding);
    }
    return;
  }
  const declaresValue =
    isFunction(statement) ||
    ts.isClassDeclaration(statement) ||
    ts.isEnumDeclaration(statement) ||
    ts.isImportEqualsDeclaration(statement);
  const { name } = statement as ts.NamedDeclaration & ts.Statement;
  if (!name || !ts.isIdentifier(name)) return;
  if (declaresValue || (ts.isModuleDeclaration(statement) && !scope.has(name.text))) scope.set(name.text, statement);
}

function declare(scope: Scope, declaration: Variable): void {
  for (const variable of variablesOf(declaration)) scope.set(variable.name.getText(), variable);
}

export type Variable = ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement;

export function isVariable(node: ts.Node): node is Variable {
  return ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node);
}

/** The declaration itself, or each name in its destructuring pattern. */
export function variablesOf(declaration: Variable): Variable[] {
  if (ts.isIdentifier(declaration.name)) return [declaration];
  return [...declaration.name.elements].filter(ts.isBindingElement).flatMap(variablesOf);
}

/** The variable or parameter whose pattern holds this name. */
export function patternOwner(declaration: ts.Node): ts.Node {
  return ts.isBindingElement(declaration) ? patternOwner(declaration.parent.parent) : declaration;
}

export function isModuleLevel(declaration: ts.Node): boolean {
  const scope = ts.findAncestor(declaration.parent, opensScope);
  return scope === undefined || ts.isSourceFile(scope);
}

/** The `for…of` loop that gives this variable its values. */
export function loopOf(declaration: ts.Node): ts.ForOfStatement | undefined {
  const loop = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : undefined;
  return loop && ts.isForOfStatement(loop) ? loop : undefined;
}

export interface Capture {
  mention: ts.Node;
  /** Absent for `this`, `super`, `arguments` and `new.target`. */
  declaration?: ts.Node;
}

/** What a piece of code takes from the functions around it, and so would lack at the top of its file. */
export function capturesOf(root: ts.Node): Capture[] {
  const captures: Capture[] = [];
  walkValues(root, mention => {
    const declaration = isReference(mention) ? lookUp(mention.text, mention) : undefined;
    if (declaration && !isModuleLevel(declaration) && !contains(root, declaration))
      captures.push({ mention, declaration });
    if (!declaration && isImplicit(mention)) captures.push({ mention });
  });
  return captures;
}

function isImplicit(node: ts.Node): boolean {
  if (isReference(node)) return node.text === 'arguments';
  if (ts.isMetaProperty(node)) return node.keywordToken === ts.SyntaxKind.NewKeyword;
  return node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword;
}
