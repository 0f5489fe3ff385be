import { isModuleLevel, lookUp, variablesOf } from './scopes.js';
import {
  accessedName,
  calleeName,
  findProperty,
  hasModifier,
  isAccess,
  isFunctionValue,
  isOperator,
  isReference,
  keyText,
  literalText,
  propertyValue,
  returnedExpressions,
  topLevelStatement,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';

export type Export =
  /** A declaration, or an `export default …` or `exports.name = …` that holds the value itself. */
  | { kind: 'declared'; node: ts.Node }
  /** Another name in the same file. */
  | { kind: 'alias'; node: ts.Expression }
  /** Without a name, the whole module. */
  | { kind: 'from'; specifier: ts.Expression; name?: string };

export interface Exports {
  named: Map<string, Export>;
  stars: ts.Expression[];
  isCommonJs: boolean;
}

/** The key of `module.exports = value`. */
export const WHOLE_EXPORT = 'module.exports';

/** What compilers and bundlers wrap around a `require`, to make it look like an import. */
export const INTEROP_HELPERS: ReadonlySet<string | undefined> = new Set(
  `__importDefault __importStar __toESM _interopDefault _interopDefaultCompat _interopNamespace _interopNamespaceCompat
   _interopNamespaceDefault _interopRequireDefault _interopRequireWildcard`.split(/\s+/),
);

const cache = new WeakMap<ts.SourceFile, Exports>();

export function exportsOf(source: ts.SourceFile): Exports {
  let exports = cache.get(source);
  if (exports) return exports;
  exports = { named: new Map(), stars: [], isCommonJs: false };
  cache.set(source, exports);
  for (const statement of source.statements) {
    if (ts.isExpressionStatement(statement)) addCommonJs(exports, statement.expression);
    else addStatement(exports, statement);
  }
  return exports;
}

export function isExportsObject(node: ts.Node): boolean {
  if (ts.isIdentifier(node)) return node.text === 'exports';
  return isAccess(node) && accessedName(node) === 'exports' && keyText(node.expression) === 'module';
}

function holding(holder: ts.Node, value: ts.Expression): Export {
  return ts.isIdentifier(unwrap(value)) ? { kind: 'alias', node: unwrap(value) } : { kind: 'declared', node: holder };
}

function addStatement({ named, stars }: Exports, statement: ts.Statement): void {
  if (ts.isExportAssignment(statement)) {
    named.set(statement.isExportEquals ? WHOLE_EXPORT : 'default', holding(statement, statement.expression));
  } else if (ts.isExportDeclaration(statement) && !statement.isTypeOnly) {
    const { exportClause: clause, moduleSpecifier: specifier } = statement;
    if (!clause) stars.push(specifier!);
    else if (ts.isNamespaceExport(clause)) named.set(clause.name.text, { kind: 'from', specifier: specifier! });
    else {
      for (const { name, propertyName: local = name } of clause.elements.filter(element => !element.isTypeOnly)) {
        named.set(
          name.text,
          specifier ? { kind: 'from', specifier, name: local.text } : { kind: 'alias', node: local },
        );
      }
    }
  } else if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) {
    if (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) return;
    const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
    const declarations: ts.NamedDeclaration[] = ts.isVariableStatement(statement)
      ? statement.declarationList.declarations.flatMap(variablesOf)
      : [statement as ts.DeclarationStatement];
    for (const node of declarations)
      named.set(isDefault ? 'default' : node.name!.getText(), { kind: 'declared', node });
  }
}

function addCommonJs(exports: Exports, node: ts.Expression): void {
  const add = (name: string | undefined, entry: Export): void => {
    exports.isCommonJs = true;
    if (name !== undefined && !exports.named.has(name)) exports.named.set(name, entry);
  };
  if (ts.isCallExpression(node)) return addByHelper(exports, node, add);
  if (!isOperator(node, ts.SyntaxKind.EqualsToken) || isPlaceholder(node)) return;
  const { left, right } = node;
  if (isAccess(left) && isExportsObject(left.expression)) return add(accessedName(left), holding(node, right));
  if (esbuildExportsIn(node)) return;
  if (!isExportsObject(left)) return;
  if (!ts.isObjectLiteralExpression(right) || !right.properties.every(propertyValue)) {
    return add(WHOLE_EXPORT, holding(node, right));
  }
  for (const property of right.properties) add(keyText(property.name), holding(property, propertyValue(property)!));
}

/** The calls with which tsc, esbuild and Rollup export something. */
function addByHelper(
  exports: Exports,
  call: ts.CallExpression,
  add: (name: string | undefined, entry: Export) => void,
): void {
  const [first, second, third] = call.arguments;
  const helper = keyText(calleeName(call));
  const addGetter = (name: string | undefined, getter: ts.Node | undefined): void => {
    const [value] = getter && isFunctionValue(getter) ? returnedExpressions(getter) : [];
    if (value) add(name, { kind: 'alias', node: value });
  };
  if (!first) return;
  if (helper === '__exportStar' && ts.isCallExpression(first)) exports.stars.push(first.arguments[0]!);
  else if (helper === '__reExport' && second && third && ts.isCallExpression(second))
    exports.stars.push(second.arguments[0]!);
  else if (helper === '__export' && second && ts.isObjectLiteralExpression(second)) {
    // In a bundle, the other calls make namespaces of inner modules.
    const isOwn = call
      .getSourceFile()
      .statements.some(
        other => ts.isExpressionStatement(other) && esbuildExportsIn(other.expression) === keyText(first),
      );
    if (isOwn) for (const property of second.properties) addGetter(keyText(property.name), propertyValue(property));
  } else if (third && isExportsObject(first) && ts.isObjectLiteralExpression(third))
    addGetter(literalText(second), findProperty(third, 'get'));
  else if (isOperator(first, ts.SyntaxKind.BarBarToken) && ts.isIdentifier(first.left)) {
    // An enum: `(function (Kind) { … })(Kind || (exports.Kind = Kind = {}))`.
    const assignment = unwrap(first.right);
    const target = isOperator(assignment, ts.SyntaxKind.EqualsToken) ? assignment.left : undefined;
    if (target && isAccess(target) && isExportsObject(target.expression))
      add(accessedName(target), { kind: 'alias', node: first.left });
  }
}

/** The name in esbuild's `module.exports = __toCommonJS(name)`. */
function esbuildExportsIn(node: ts.Expression): string | undefined {
  if (!isOperator(node, ts.SyntaxKind.EqualsToken) || !isExportsObject(node.left)) return undefined;
  const { right } = node;
  return ts.isCallExpression(right) && keyText(right.expression) === '__toCommonJS'
    ? keyText(right.arguments[0])
    : undefined;
}

/** tsc begins a file with `exports.a = exports.b = void 0`. */
export function isPlaceholder(node: ts.Node): boolean {
  return isOperator(node, ts.SyntaxKind.EqualsToken) ? isPlaceholder(node.right) : ts.isVoidExpression(node);
}

/** The top-level statements that declare what a node names, be it as a variable or as `exports.name`. */
export function statementsNamedIn(root: ts.Node): ts.Statement[] {
  const found = new Set<ts.Statement>();
  walkValues(root, node => {
    const isOwnExport = isAccess(node) && isExportsObject(node.expression);
    const exported = isOwnExport ? exportsOf(node.getSourceFile()).named.get(accessedName(node) ?? '') : undefined;
    const isName = isReference(node) || (node === root && ts.isIdentifier(node));
    const declaration = isName ? lookUp(node.text, node) : exported && 'node' in exported ? exported.node : undefined;
    if (declaration && isModuleLevel(declaration)) found.add(topLevelStatement(declaration));
  });
  return [...found];
}
