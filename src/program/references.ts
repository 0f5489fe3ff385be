import { isSourceFile } from '../project/paths.js';
import { cached } from './cached.js';
import { exportsOf, INTEROP_HELPERS, isExportsObject, isPlaceholder } from './exports.js';
import { type Meaning, type Program } from './program.js';
import { isModuleLevel } from './scopes.js';
import {
  accessedName,
  calleeName,
  isAccess,
  isReference,
  isWritten,
  keyText,
  rewrap,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';

const MODULE_HELPERS = new Set([...INTEROP_HELPERS, '__exportStar', '__reExport']);

/** Finds where a declaration is used, in its own file and in those that import it. Each file is read once. */
export class References {
  private readonly program: Program;
  private readonly uses = new Map<ts.Node, ts.Expression[]>();
  /** For an exported declaration: a place where its whole module is used as a value. */
  private readonly escapes = new Map<ts.Node, ts.Node>();
  private readonly indexed = new Set<string>();
  /** The files whose importers have been indexed. */
  private readonly followed = new Set<string>();
  private readonly ordered = new Map<ts.Node, ts.Expression[]>();
  private readonly writes = new Map<ts.Node, ts.Node | undefined>();
  private readonly exports = new Map<string, Set<ts.Node>>();
  private readonly escapedModules = new Set<string>();
  private importers: Map<string, Set<string>> | undefined;
  private conditional: Set<ts.Node> | undefined;

  constructor(program: Program) {
    this.program = program;
  }

  /** Those in its own file come first. */
  to(declaration: ts.Node): ts.Expression[] {
    return cached(this.ordered, declaration, () => {
      const own = this.indexAround(declaration);
      const rank = (use: ts.Node): string => (this.program.fileOf(use) === own ? '' : this.program.fileOf(use));
      return (this.uses.get(declaration) ?? []).toSorted((a, b) =>
        rank(a) < rank(b) ? -1 : Number(rank(a) > rank(b)),
      );
    });
  }

  /** A place that uses the whole of a module that exports the declaration. */
  escapeThroughModule(declaration: ts.Node): ts.Node | undefined {
    this.indexAround(declaration);
    return this.escapes.get(declaration);
  }

  /** A sign that the declaration has uses that `to` does not list: that, or an import whose target is not known. */
  unseenUse(declaration: ts.Node): ts.Node | undefined {
    if (!isModuleLevel(declaration)) return undefined;
    const file = this.program.fileOf(declaration);
    const isLoadedByPath = this.program.project.mayBeLoadedByPath(file) && this.exportedBy(file).has(declaration);
    const isUnseen = isLoadedByPath || this.isConditional(declaration);
    return this.escapeThroughModule(declaration) ?? (isUnseen ? declaration : undefined);
  }

  /** Whether it is exported by a module that an import picks, or does not, by conditions that are not known. */
  isConditional(declaration: ts.Node): boolean {
    const { project } = this.program;
    this.conditional ??= new Set(
      project.graph
        .flatMap(file => project.specifiers(file).map(specifier => project.resolve(specifier, file)))
        .flatMap(target =>
          target.kind === 'source' && target.alternatives ? [target.file, ...target.alternatives] : [],
        )
        .flatMap(file => [...this.exportedBy(file)]),
    );
    return this.conditional.has(declaration);
  }

  reassignment(declaration: ts.Node): ts.Node | undefined {
    return cached(this.writes, declaration, () => this.to(declaration).find(isWritten));
  }

  exportedBy(file: string): Set<ts.Node> {
    return cached(this.exports, file, () => {
      const meanings = this.program.exportedNames(file).map(name => this.program.exported(file, name));
      return new Set(meanings.flatMap(meaning => (meaning?.kind === 'declared' ? [meaning.node] : [])));
    });
  }

  /** Indexes the declaration's file, which it returns; then its importers, and theirs wherever one may pass a name on. */
  private indexAround(declaration: ts.Node): string {
    const origin = this.program.fileOf(declaration);
    this.index(origin);
    if (!isModuleLevel(declaration) || exportsOf(declaration.getSourceFile()).named.size === 0) return origin;
    const pending = [origin];
    for (const file of pending) {
      if (this.followed.has(file)) continue;
      this.followed.add(file);
      for (const importer of this.importersOf(file)) {
        this.index(importer);
        const { named, stars } = exportsOf(this.program.source(importer));
        if (stars.length > 0 || [...named.values()].some(entry => entry.kind !== 'declared')) pending.push(importer);
      }
    }
    return origin;
  }

  importersOf(target: string): Set<string> {
    if (!this.importers) {
      const { project } = this.program;
      this.importers = new Map();
      for (const file of project.graph) {
        for (const imported of project.imports(file)) {
          this.importers.set(imported, (this.importers.get(imported) ?? new Set<string>()).add(file));
        }
      }
    }
    return this.importers.get(target) ?? new Set();
  }

  private index(file: string): void {
    if (this.indexed.has(file)) return;
    this.indexed.add(file);
    for (const { node, meaning, isImport } of this.program.ofFile(file, namesIn)) {
      if (meaning.kind === 'declared') cached(this.uses, meaning.node, () => []).push(node as ts.Expression);
      else if (isSourceFile(meaning.file) && (isImport || !this.isFollowed(node))) this.noteEscape(meaning.file, node);
    }
  }

  private noteEscape(file: string, node: ts.Node): void {
    if (this.escapedModules.has(file)) return;
    this.escapedModules.add(file);
    for (const declaration of this.exportedBy(file)) cached(this.escapes, declaration, () => node);
    // `export * as inner` hands a second module out with the first.
    for (const name of this.program.exportedNames(file)) {
      const inner = this.program.exported(file, name);
      if (inner?.kind === 'module') this.noteEscape(inner.file, node);
    }
  }

  /** Whether a module, used as a value here, is only renamed or asked for a known member. */
  private isFollowed(node: ts.Node): boolean {
    const { parent } = rewrap(node);
    if (isAccess(parent)) return accessedName(parent) !== undefined;
    if (ts.isCallExpression(parent)) return MODULE_HELPERS.has(keyText(calleeName(parent)) ?? '');
    if (!ts.isVariableDeclaration(parent)) return ts.isExpressionStatement(parent);
    const isPlain = (element: ts.BindingElement): boolean => !element.dotDotDotToken && !element.initializer;
    return (
      !(parent.parent.flags & ts.NodeFlags.Let) &&
      (!ts.isObjectBindingPattern(parent.name) || parent.name.elements.every(isPlain))
    );
  }
}

interface Naming {
  node: ts.Node;
  meaning: Extract<Meaning, { kind: 'declared' | 'module' }>;
  isImport: boolean;
}

/** Each place in a file that names a declaration or a module of the project. */
function namesIn(program: Program, file: string): Naming[] {
  const found: Naming[] = [];
  const source = program.source(file);
  const aliases = new Set<ts.Node>(
    [...exportsOf(source).named.values()].flatMap(entry => ('node' in entry ? [entry.node] : [])),
  );
  walkValues(source, node => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return false;
    if (isExporting(node, aliases)) return true;
    const isImportCall = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
    const start = isImportCall && !ts.isAwaitExpression(node.parent) ? node.arguments[0] : undefined;
    const isCandidate = isReference(node) || isAccess(node) || ts.isCallExpression(node) || ts.isAwaitExpression(node);
    const meaning = start ? program.module(start) : isCandidate ? program.meaning(node) : undefined;
    if (meaning?.kind === 'declared' || meaning?.kind === 'module') found.push({ node, meaning, isImport: !!start });
    return true;
  });
  return found;
}

/** A mention that only makes something an export. */
function isExporting(node: ts.Node, aliases: Set<ts.Node>): boolean {
  if (ts.isExpression(node) && aliases.has(node)) return true;
  if (!isAccess(node) || !isExportsObject(node.expression) || !ts.isBinaryExpression(node.parent)) return false;
  const { parent } = node;
  return parent.left === node && (isPlaceholder(parent) || aliases.has(parent) || aliases.has(unwrap(parent.right)));
}
