// Which places connect, or could connect, the project to the generated folder.
import { replacedBy } from '../../adapters/index.js';
import type { Connection, FileWiring, HelperName, Wiring } from '../../model/wiring.js';
import type { Analysis } from '../../program/analysis.js';
import { initializerOf, type PackageMeaning, type Program } from '../../program/program.js';
import { lookUp, scopeOf } from '../../program/scopes.js';
import {
  contains,
  type FunctionNode,
  isAccess,
  isFunction,
  keyText,
  literalText,
  spanOf,
  startOfCode,
  topLevelStatement,
  unwrap,
} from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { isTableSpecifier, tableImporters } from './guests.js';
import type { Scan } from './scan.js';
import { isServerSite, wrappedBy } from './sites.js';

export function findWiring(analysis: Analysis, scan: Scan): Wiring {
  const { program } = analysis;
  const { project } = program;
  const editable = new Set(project.editable);
  const isOurs = (node: ts.Node): boolean => editable.has(program.fileOf(node));
  const imports = importsToConnect(scan).filter(({ source }) => isOurs(source));
  const connections = [...connectionsIn(analysis, scan, imports)].filter(([node]) => isOurs(node));
  const builders = scan.uses.filter(({ isServerClass }) => isServerClass);
  const servers = [...builders.map(({ node }) => node), ...scan.handlerCalls, ...scan.precompileCalls];
  const serverFiles = [...new Set(servers.map(node => program.fileOf(node)))];
  const generatedImports = scan.generatedImports.map(({ specifier }) => specifier).filter(isOurs);
  const lends = project.hosts?.every(({ takesGuests }) => takesGuests) ?? false;

  const byFile = new Map(generatedImports.map(node => [program.fileOf(node), [] as Connection[]]));
  const add = (file: string, one: Connection): unknown => byFile.set(file, [...(byFile.get(file) ?? []), one]);
  for (const [node, connection] of connections) add(program.fileOf(node), connection);
  for (const node of generatedImports.filter(specifier => loadsTable(program, specifier)))
    add(program.fileOf(node), { kind: 'table', statement: spanOf(topLevelStatement(node)), isWired: true });
  if (lends) for (const file of tableImporters(project)) add(file, { kind: 'table', isWired: false });
  return {
    files: [...byFile].map(([file, own]) => describeFile(program, file, own, scan)),
    replaced: [...new Set(imports.flatMap(({ specifier }) => replacedBy(specifier) ?? []))],
    usesElicitation: scan.uses.some(({ meaning }) => meaning.path.includes('inputRequired')),
    usesHelpers:
      connections.some(([, { kind, isWired }]) => kind !== 'import' && !isWired) ||
      generatedImports.some(specifier => /precompile(\.\w+)?$/.test(literalText(specifier) ?? '')),
    serverFiles,
    ...(lends && (connections.length === 0 ? { isGuest: true } : { lendsTable: true })),
    ...(project.takesGuests && servers.some(isOurs) && { hasGuests: true }),
  };
}

function connectionsIn(analysis: Analysis, scan: Scan, imports: PackageMeaning[]): Map<ts.Node, Connection> {
  const connections = new Map<ts.Node, Connection>();
  for (const { source, specifier, isWired } of imports) {
    const replaced = replacedBy(specifier);
    if (replaced) connections.set(source, { kind: 'import', replaced, specifier: spanOf(source), isWired });
  }
  for (const site of scan.sites) {
    if (isServerSite(site) || !site.method.endsWith('toJSONSchema')) continue;
    const call = site.isWired ? spanOf(site.subject.parent) : undefined;
    connections.set(site.node, {
      kind: 'wrap',
      helper: 'precompiled',
      target: spanOf(site.subject),
      call,
      isWired: site.isWired,
    });
  }
  for (const call of scan.precompileCalls) connections.set(call, existingPrecompile(call));
  for (const call of scan.handlerCalls) {
    const callback = handlerCallback(analysis, call);
    const connection = callback && !isPrecompiled(scan, call, callback) && newPrecompile(analysis, callback);
    if (connection) connections.set(callback, connection);
  }
  return connections;
}

/** Only an import that binds nothing is ours to remove again. */
function loadsTable(program: Program, specifier: ts.Expression): boolean {
  const { parent } = specifier;
  const bindsNothing = ts.isImportDeclaration(parent)
    ? !parent.importClause
    : parent.parent === topLevelStatement(parent);
  return (
    bindsNothing &&
    isTableSpecifier(program.project, (specifier as ts.StringLiteralLike).text, program.fileOf(specifier))
  );
}

function importsToConnect({ uses, generatedImports, reExports }: Scan): PackageMeaning[] {
  const used = [...uses, ...generatedImports].map(({ meaning }) => meaning);
  const passedOn = reExports.filter(({ source }) => used.some(meaning => meaning.source === source));
  const libraries = new Set(passedOn.map(({ specifier }) => replacedBy(specifier)));
  return [...used, ...reExports.filter(({ specifier }) => libraries.has(replacedBy(specifier)))].filter(
    meaning => !isOutOfReach(meaning),
  );
}

/** A `require` of the file's own, as from `createRequire`, is not bundled and may resolve from anywhere. */
export function isOutOfReach({ source, isWired }: PackageMeaning): boolean {
  const isRequired = ts.isCallExpression(source.parent) && source.parent.expression.getText() === 'require';
  return !isWired && isRequired && lookUp('require', source) !== undefined;
}

/** The function to which a handler factory hands each new server. */
export function handlerCallback({ program }: Analysis, call: ts.CallExpression): FunctionNode | undefined {
  const [argument] = call.arguments;
  const declaration = argument && program.declarationOf(argument);
  const value = declaration ? initializerOf(declaration) : argument;
  const callback = value ? unwrap(value) : declaration;
  return callback && isFunction(callback) ? callback : undefined;
}

export function isPrecompiled(scan: Scan, call: ts.CallExpression, callback: FunctionNode | undefined): boolean {
  return scan.precompileCalls.some(precompile => contains(callback ?? call, precompile));
}

function newPrecompile({ references }: Analysis, { parameters: [server], body }: FunctionNode): Connection | undefined {
  if (!server || !body || !ts.isIdentifier(server.name)) return undefined;
  if (ts.isBlock(body))
    return { kind: 'statement', server: server.name.text, blockStart: body.getStart(), isWired: false };
  const mention = references.to(server).find(node => !ts.isShorthandPropertyAssignment(node.parent));
  return mention && { kind: 'wrap', helper: 'precompile', target: spanOf(mention), isWired: false };
}

function existingPrecompile(call: ts.CallExpression): Connection {
  const server = call.arguments[0]!;
  const { parent } = call;
  if (ts.isExpressionStatement(parent) && ts.isIdentifier(server) && ts.isBlock(parent.parent)) {
    return {
      kind: 'statement',
      server: server.text,
      blockStart: parent.parent.getStart(),
      statement: spanOf(parent),
      isWired: true,
    };
  }
  return { kind: 'wrap', helper: 'precompile', target: spanOf(server), call: spanOf(call), isWired: true };
}

/** `const … = require(…)`, also inside a compiler's interop helper or before a member. */
function isRequire(statement: ts.Statement): boolean {
  const requires = (node: ts.Expression | undefined): boolean => {
    if (!node || !(ts.isCallExpression(node) || isAccess(node))) return false;
    if (ts.isCallExpression(node) && ts.isIdentifier(node.expression))
      return node.expression.text === 'require' || requires(node.arguments[0]);
    return requires(node.expression);
  };
  return ts.isVariableStatement(statement) && requires(statement.declarationList.declarations[0]?.initializer);
}

function importsOnlyHelpers(statement: ts.Statement): boolean {
  const names = ts.isImportDeclaration(statement)
    ? !statement.importClause?.name && statement.importClause?.namedBindings
    : ts.isVariableStatement(statement) && statement.declarationList.declarations[0]?.name;
  if (!names || !(ts.isNamedImports(names) || ts.isObjectBindingPattern(names))) return false;
  const imported = names.elements.map(({ propertyName, name }) => keyText(propertyName ?? name));
  return imported.length > 0 && imported.every(name => name === 'precompile' || name === 'precompiled');
}

function describeFile(program: Program, file: string, connections: Connection[], scan: Scan): FileWiring {
  const source = program.source(file);
  const isImport = (statement: ts.Statement): boolean => ts.isImportDeclaration(statement) || isRequire(statement);
  // `require` runs in order, so only the first run of imports comes before every use.
  const first = source.statements.findIndex(isImport);
  const after = source.statements.findIndex((statement, index) => index > first && !isImport(statement));
  const lastImport = first === -1 ? undefined : source.statements.at(after === -1 ? -1 : after - 1);
  const helperImports = scan.generatedImports
    .filter(({ specifier }) => specifier.getSourceFile() === source)
    .map(({ specifier }) => topLevelStatement(specifier))
    .filter(importsOnlyHelpers);
  return {
    file,
    connections,
    usesRequire: lastImport
      ? isRequire(lastImport) && !ts.isExternalModule(source)
      : program.project.format(file) === 'cjs' && /\.c?js$/.test(file),
    importsEnd: lastImport?.end ?? startOfCode(source),
    hasImports: lastImport !== undefined,
    helperImports: helperImports.map(spanOf),
    helpers: {
      precompile: helperIn(program, source, scan, 'precompile'),
      precompiled: helperIn(program, source, scan, 'precompiled'),
    },
  };
}

function helperIn(
  program: Program,
  source: ts.SourceFile,
  scan: Scan,
  helper: HelperName,
): FileWiring['helpers'][HelperName] {
  const calls = [
    ...scan.precompileCalls,
    ...scan.sites.flatMap(site => (isServerSite(site) ? [] : [site.subject.parent])),
  ];
  const existing = calls.find(call => call.getSourceFile() === source && wrappedBy(program, call, helper));
  const callee = (existing as ts.CallExpression | undefined)?.expression.getText();
  if (callee && scopeOf(source).has(callee)) return { name: callee, isImported: true };
  let name: string = helper;
  const taken = new Set<string>();
  const note = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) taken.add(node.text);
    node.forEachChild(note);
  };
  if (source.text.includes(helper)) note(source);
  for (let count = 2; taken.has(name); count++) name = `${helper}${count}`;
  return { name, isImported: false };
}
