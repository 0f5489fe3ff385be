// One pass over the sources, for the registrations and for whatever builds a server.
import { adaptersOf, lineOfSpecifier, replacedBy, STAND_INS } from '../../adapters/index.js';
import type { SdkLine } from '../../model/catalog.js';
import type { Replaced } from '../../model/facts.js';
import { withinStack } from '../../program/parse.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { isAccess, isOperator, isReference, keyText, rewrap, walkValues } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { installedPackage, isVersionAtLeast } from '../../project/packages.js';
import { fileSites } from './file-sites.js';
import { returnsNothing } from './handler-result.js';
import { reExportsIn } from './re-exports.js';
import { optionValue } from './site-call.js';
import { optionSites, type Site, siteOf, usedAdapters, WORTH_PARSING, wrappedBy } from './sites.js';

/** A use, as a value, of an export that the generated folder replaces. */
export interface LibraryUse {
  node: ts.Node;
  replaced: Replaced;
  meaning: PackageMeaning;
  /** Whether it is the class of a server, the SDK's or a framework's. */
  isServerClass: boolean;
  /** Set if it is the McpServer class. */
  serverLine?: SdkLine;
}

export interface Scan {
  sites: Site[];
  uses: LibraryUse[];
  /** Calls of an adapter's `handlerFactory`. */
  handlerCalls: ts.CallExpression[];
  precompileCalls: ts.CallExpression[];
  /** Each mention of a class, the SDK's or a framework's, that builds servers. */
  serverClasses: ts.Node[];
  reExports: PackageMeaning[];
  /** Every specifier that points into the generated folder. */
  generatedImports: { specifier: ts.Expression; meaning: PackageMeaning }[];
}

export function scan(program: Program, files: string[]): Scan {
  const { project } = program;
  const importsGenerated = (file: string): boolean =>
    project.specifiers(file).some(specifier => project.resolve(specifier, file).kind === 'generated');
  const frameworks = frameworksOf(program);
  const scans = files
    .filter(file => WORTH_PARSING.test(project.read(file)) || importsGenerated(file))
    .map(file => {
      const kept = program.ofFile(file, scanFile);
      return kept.frameworks === frameworks ? kept : scanFile(program, file);
    });
  const sites = [...scans.flatMap(found => found.sites), ...fileSites(program, files)];
  return {
    sites: sites.filter(site => !isEmptyList(program, site)),
    uses: scans.flatMap(found => found.uses),
    handlerCalls: scans.flatMap(found => found.handlerCalls),
    precompileCalls: scans.flatMap(found => found.precompileCalls),
    serverClasses: scans.flatMap(found => found.serverClasses),
    reExports: scans.flatMap(found => found.reExports),
    generatedImports: scans.flatMap(found => found.generatedImports),
  };
}

/** All that a file's scan depends on, beside the file and its imports. */
function frameworksOf(program: Program): string {
  return [...usedAdapters(program)].flatMap(({ framework }) => framework ?? []).join();
}

function scanFile(program: Program, file: string): Scan & { frameworks: string } {
  const source = program.source(file);
  const found: Scan = {
    sites: [],
    uses: [],
    handlerCalls: [],
    precompileCalls: [],
    serverClasses: [],
    reExports: reExportsIn(program, source),
    generatedImports: [],
  };
  withinStack(program.project.relative(file), () => walkValues(source, node => visit(program, node, found)));
  return { ...found, frameworks: frameworksOf(program) };
}

function isEmptyList(program: Program, site: Site): boolean {
  const { each, option } = site.form;
  const handler = option ? optionValue(site) : site.args.at(-1);
  return each?.of === 'results' && !!handler && returnsNothing(program, handler, each.key);
}

function visit(program: Program, node: ts.Node, found: Scan): void {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) found.sites.push(...optionSites(program, node));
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
    if (isServerClass(program, node)) found.serverClasses.push(node);
  }
}

function isSpecifier(node: ts.StringLiteralLike): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent))
    return (
      parent.arguments[0] === node &&
      (parent.expression.kind === ts.SyntaxKind.ImportKeyword || keyText(parent.expression) === 'require')
    );
  return ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || ts.isExternalModuleReference(parent);
}

function isServerClass(program: Program, node: ts.Expression): boolean {
  const { parent } = rewrap(node);
  const library =
    isAccess(parent) || isOperator(parent, ts.SyntaxKind.InstanceOfKeyword) ? undefined : program.packageOf(node);
  return (
    !!library &&
    adaptersOf(library.specifier).some(({ serverClass }) => serverClass && serverClass === library.path.at(-1))
  );
}

function libraryUse(program: Program, node: ts.Expression): LibraryUse | undefined {
  const meaning = program.packageOf(node);
  const replaced = meaning && replacedBy(meaning.specifier);
  if (!meaning || !replaced) return undefined;
  const { parent } = rewrap(node);
  const path = meaning.path.join('.').replace(/^default\.(?=.)/, '');
  if (isAccess(parent) || isOperator(parent, ts.SyntaxKind.InstanceOfKeyword)) return undefined;
  const { replacements, since } = STAND_INS[replaced]!;
  const replacement = replacements.find(({ uses }) => uses.includes(path));
  if (!replacement) return undefined;
  const version = since && installedPackage(meaning.specifier, program.fileOf(node))?.version;
  if (version && !isVersionAtLeast(version, since)) return undefined;
  const { isServerClass = false } = replacement;
  return {
    node,
    replaced,
    meaning,
    isServerClass,
    serverLine: isServerClass ? lineOfSpecifier(meaning.specifier) : undefined,
  };
}
