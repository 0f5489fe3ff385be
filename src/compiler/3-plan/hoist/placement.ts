// Where a new constant can stand: after all that it reads, and before anything can call the function that needs it.
import type { Analysis } from '../../../program/analysis.js';
import { exportsOf, isExportsObject } from '../../../program/exports.js';
import { lookUp } from '../../../program/scopes.js';
import { isFunction, isReference, topLevelStatement, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isSourceFile } from '../../../project/paths.js';

export class Placement {
  private readonly analysis: Analysis;
  private readonly mentioned = new Map<ts.Node, Set<ts.Statement>>();
  private readonly cycles = new Map<string, string | undefined>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** The range of top-level statements before which `nodes` may be declared, and the best of them. */
  range(nodes: ts.Node[]): { earliest: number; latest: number; preferred: number } | { reason: string } {
    const { program } = this.analysis;
    const source = nodes[0]!.getSourceFile();
    const partner = this.cycleThrough(program.fileOf(source));
    if (partner) {
      return {
        reason: `its file is in an import cycle with ${program.project.relative(partner)}, which could leave a constant undefined`,
      };
    }
    const { statements } = source;
    const container = topLevelStatement(nodes[0]!);
    const read = this.reachedFrom(nodes.flatMap(node => [...this.mentions(node)]).filter(other => other !== container));
    const earliest = Math.max(
      0,
      ...[...read].filter(other => !ts.isFunctionDeclaration(other)).map(other => statements.indexOf(other) + 1),
    );
    const firstUse = statements.findIndex(
      statement => runsAtLoad(statement) && this.reachedFrom([statement]).has(container),
    );
    const latest = firstUse === -1 ? statements.length : firstUse;
    if (earliest > latest)
      return {
        reason: `it reads a constant that is declared after the code at ${program.where(statements[latest]!)} runs`,
      };
    return { earliest, latest, preferred: Math.max(earliest, Math.min(latest, firstOverload(container))) };
  }

  private reachedFrom(start: ts.Statement[]): Set<ts.Statement> {
    const reached = new Set(start);
    for (const statement of reached) for (const next of this.mentions(statement)) reached.add(next);
    return reached;
  }

  /** The top-level statements that declare what the node names. */
  private mentions(root: ts.Node): Set<ts.Statement> {
    const known = this.mentioned.get(root);
    if (known) return known;
    const found = new Set<ts.Statement>();
    walkValues(root, node => {
      const isOwnExport = ts.isPropertyAccessExpression(node) && isExportsObject(node.expression);
      const exported = isOwnExport ? exportsOf(node.getSourceFile()).named.get(node.name.text) : undefined;
      const declaration = isReference(node)
        ? lookUp(node.text, node)
        : exported && 'node' in exported
          ? exported.node
          : undefined;
      if (declaration) found.add(topLevelStatement(declaration));
    });
    this.mentioned.set(root, found);
    return found;
  }

  /** A file that imports this one and is, directly or not, imported by it. */
  private cycleThrough(origin: string): string | undefined {
    if (this.cycles.has(origin)) return this.cycles.get(origin);
    const reached = new Set([origin]);
    let partner: string | undefined;
    for (const file of reached) {
      for (const imported of this.loadedBy(file)) {
        if (imported === origin) partner ??= file;
        reached.add(imported);
      }
    }
    this.cycles.set(origin, partner);
    return partner;
  }

  /** The project's files that load when this one does. An import that is used only as a type is dropped by compilers. */
  private loadedBy(file: string): string[] {
    const { program } = this.analysis;
    if (program.project.imports(file).length === 0) return [];
    const source = program.source(file);
    const keepsAll = !/\.[cm]?tsx?$/.test(file) || program.project.tsconfig?.options.verbatimModuleSyntax;
    const specifiers: ts.Expression[] = [];
    walkValues(source, node => {
      if (ts.isImportDeclaration(node) && node.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword) {
        if (keepsAll || !node.importClause || this.mentions(source).has(node) || reExports(source, node))
          specifiers.push(node.moduleSpecifier);
      } else if (ts.isExportDeclaration(node) && node.moduleSpecifier && !node.isTypeOnly)
        specifiers.push(node.moduleSpecifier);
      else if (ts.isExternalModuleReference(node)) specifiers.push(node.expression);
      else if (ts.isCallExpression(node) && node.expression.getText() === 'require') specifiers.push(...node.arguments);
    });
    return specifiers.flatMap(specifier => {
      const meaning = program.module(specifier);
      return meaning?.kind === 'module' && isSourceFile(meaning.file) ? [meaning.file] : [];
    });
  }
}

function reExports(source: ts.SourceFile, statement: ts.ImportDeclaration): boolean {
  return [...exportsOf(source).named.values()].some(entry => {
    const declaration = entry.kind === 'alias' && lookUp(entry.node.getText(), entry.node);
    return declaration && topLevelStatement(declaration) === statement;
  });
}

/** False for a statement that only defines or exports a function. */
function runsAtLoad(statement: ts.Statement): boolean {
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.some(
      ({ initializer }) => initializer && !isFunction(unwrap(initializer)),
    );
  }
  const isExport = ts.isExpressionStatement(statement) && /^(module\.)?exports\.\w+ = \w+;?$/.test(statement.getText());
  return (
    !isExport &&
    !ts.isFunctionDeclaration(statement) &&
    !ts.isExportDeclaration(statement) &&
    !ts.isImportDeclaration(statement)
  );
}

/** Overload signatures must stay next to their implementation. */
function firstOverload(container: ts.Statement): number {
  const { statements } = container.getSourceFile();
  const nameOf = (node: ts.Node): string | undefined => (ts.isFunctionDeclaration(node) ? node.name?.text : undefined);
  return statements.findIndex(
    other => other === container || (nameOf(other) !== undefined && nameOf(other) === nameOf(container)),
  );
}
