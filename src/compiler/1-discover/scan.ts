// One pass over the sources, for the registrations and for whatever builds a server.
import { FASTMCP_COMPILED_FROM } from '../../adapters/fastmcp.js';
import { adaptersOf, CONVERTING_EXPORTS, replacedBy } from '../../adapters/index.js';
import type { SdkLine } from '../../model/catalog.js';
import type { Replaced } from '../../model/facts.js';
import { withinStack } from '../../program/parse.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { isAccess, isOperator, isReference, rewrap, walkValues } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { installedPackage, isVersionAtLeast } from '../../project/packages.js';
import { reExportsIn } from './re-exports.js';
import { type Site, siteOf, WORTH_PARSING, wrappedBy } from './sites.js';

/** A use, as a value, of an export that the generated folder replaces. */
export interface LibraryUse {
  node: ts.Node;
  replaced: Replaced;
  meaning: PackageMeaning;
  /** Set if it is the McpServer class. */
  serverLine?: SdkLine;
}

export interface Scan {
  sites: Site[];
  uses: LibraryUse[];
  /** Calls of mcp-handler's `createMcpHandler`. */
  handlerCalls: ts.CallExpression[];
  precompileCalls: ts.CallExpression[];
  reExports: PackageMeaning[];
  /** Every specifier that points into the generated folder. */
  generatedImports: { specifier: ts.Expression; meaning: PackageMeaning }[];
}

export function scan(program: Program, files: string[]): Scan {
  const { project } = program;
  const found: Scan = {
    sites: [],
    uses: [],
    handlerCalls: [],
    precompileCalls: [],
    reExports: [],
    generatedImports: [],
  };
  const importsGenerated = (file: string): boolean =>
    project.specifiers(file).some(specifier => project.resolve(specifier, file).kind === 'generated');
  for (const file of files.filter(source => WORTH_PARSING.test(project.read(source)) || importsGenerated(source))) {
    withinStack(project.relative(file), () => walkValues(program.source(file), node => visit(program, node, found)));
    found.reExports.push(...reExportsIn(program, program.source(file)));
  }
  return found;
}

function visit(program: Program, node: ts.Node, found: Scan): void {
  if (ts.isStringLiteralLike(node) && isSpecifier(node)) {
    const meaning = program.module(node);
    if (meaning?.kind === 'package' && meaning.isWired) found.generatedImports.push({ specifier: node, meaning });
  } else if (ts.isCallExpression(node)) {
    const site = siteOf(program, node);
    const callee = program.packageOf(node.expression);
    if (site) found.sites.push(site);
    if (wrappedBy(program, node, 'precompile')) found.precompileCalls.push(node);
    if (
      callee &&
      adaptersOf(callee.specifier).some(({ handlerFactory }) => handlerFactory && handlerFactory === callee.path.at(-1))
    ) {
      found.handlerCalls.push(node);
    }
  } else if (isReference(node) || isAccess(node)) {
    const use = libraryUse(program, node);
    if (use) found.uses.push(use);
  }
}

function isSpecifier(node: ts.StringLiteralLike): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent))
    return parent.arguments[0] === node && /^(import|require)$/.test(parent.expression.getText());
  return ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || ts.isExternalModuleReference(parent);
}

function libraryUse(program: Program, node: ts.Expression): LibraryUse | undefined {
  const meaning = program.packageOf(node);
  const replaced = meaning && replacedBy(meaning.specifier);
  if (!meaning || !replaced) return undefined;
  const { parent } = rewrap(node);
  const path = meaning.path.join('.').replace(/^default\.(?=.)/, '');
  if (isAccess(parent) || isOperator(parent, ts.SyntaxKind.InstanceOfKeyword)) return undefined;
  if (!CONVERTING_EXPORTS[replaced].includes(path)) return undefined;
  const version = replaced === 'fastmcp' && installedPackage(meaning.specifier, program.fileOf(node))?.version;
  if (version && !isVersionAtLeast(version, FASTMCP_COMPILED_FROM)) return undefined;
  return { node, replaced, meaning, serverLine: path === 'McpServer' ? (replaced as SdkLine) : undefined };
}
