import { isSourceFile } from '../project/paths.js';
import { exportsOf, isExportsObject, isPlaceholder } from './exports.js';
import { initializerOf, type Program } from './program.js';
import { isModuleLevel } from './scopes.js';
import {
  accessedName,
  type FunctionNode,
  isAccess,
  isFunction,
  isReference,
  isWritten,
  keyText,
  rewrap,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';

interface FileUses {
  references: Map<ts.Node, ts.Expression[]>;
  /** Places where a whole module is used as a value, so that its exports cannot be followed. */
  escapes: { file: string; node: ts.Node }[];
}

/** Finds where a declaration is used, in its own file and in those that import it. */
export class References {
  private readonly program: Program;
  private readonly uses = new Map<string, FileUses>();
  private readonly readers = new Map<string, string[]>();
  private importers: Map<string, Set<string>> | undefined;

  constructor(program: Program) {
    this.program = program;
  }

  to(declaration: ts.Node): ts.Expression[] {
    return this.filesThatSee(declaration).flatMap(file => this.usesIn(file).references.get(declaration) ?? []);
  }

  /** A place that uses the whole of a module that exports the declaration. */
  escapeThroughModule(declaration: ts.Node): ts.Node | undefined {
    const { program } = this;
    const isExportedBy = (file: string): boolean =>
      program.exportedNames(file).some(name => {
        const meaning = program.exported(file, name);
        return meaning?.kind === 'declared' && meaning.node === declaration;
      });
    const escapes = this.filesThatSee(declaration).flatMap(file => this.usesIn(file).escapes);
    return escapes.find(({ file }) => isExportedBy(file))?.node;
  }

  reassignment(declaration: ts.Node): ts.Node | undefined {
    return this.to(declaration).find(isWritten);
  }

  /** The calls of a function, or of a method through `this`. `isComplete` is false if it is also used otherwise. */
  callers(callee: FunctionNode): { calls: ts.CallExpression[]; isComplete: boolean } {
    const holder = rewrap(callee).parent;
    const isHeld = initializerOf(holder) === rewrap(callee) && !ts.isPropertyAssignment(holder);
    const declaration = ts.isFunctionDeclaration(callee) ? callee : isHeld ? holder : undefined;
    const uses = declaration ? this.to(declaration) : methodUses(callee);
    const calls = uses.flatMap(use => {
      const { parent } = rewrap(use);
      return ts.isCallExpression(parent) && parent.expression === rewrap(use) ? [parent] : [];
    });
    return {
      calls,
      isComplete: !!declaration && calls.length === uses.length && !this.escapeThroughModule(declaration),
    };
  }

  /** The project's function that a call runs. */
  callee(call: ts.CallExpression): FunctionNode | undefined {
    const target = unwrap(call.expression);
    if (isFunction(target)) return target;
    if (isAccess(target) && target.expression.kind === ts.SyntaxKind.ThisKeyword) {
      const members = ts.findAncestor(call, ts.isClassLike)?.members.filter(ts.isMethodDeclaration);
      return members?.find(member => member.body && keyText(member.name) === accessedName(target));
    }
    const declaration = this.program.declarationOf(target);
    if (!declaration || this.reassignment(declaration)) return undefined;
    const initializer = initializerOf(declaration);
    const value = initializer ? unwrap(initializer) : declaration;
    return isFunction(value) ? value : undefined;
  }

  private filesThatSee(declaration: ts.Node): string[] {
    const file = this.program.fileOf(declaration);
    if (!isModuleLevel(declaration)) return [file];
    if (!this.readers.has(file)) this.readers.set(file, this.findReaders(file));
    return this.readers.get(file)!;
  }

  /** The file, its importers, and theirs wherever one may pass a name on. */
  private findReaders(origin: string): string[] {
    const readers = new Set([origin]);
    for (const file of readers) {
      const { named, stars } = exportsOf(this.program.source(file));
      const passesOn = stars.length > 0 || [...named.values()].some(entry => entry.kind !== 'declared');
      if (file === origin ? named.size === 0 : !passesOn) continue;
      for (const importer of this.importersOf(file)) readers.add(importer);
    }
    return [...readers];
  }

  private importersOf(target: string): Set<string> {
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

  private usesIn(file: string): FileUses {
    const known = this.uses.get(file);
    if (known) return known;
    const uses: FileUses = { references: new Map(), escapes: [] };
    this.uses.set(file, uses);
    const source = this.program.source(file);
    const aliases = new Set<ts.Node>(
      [...exportsOf(source).named.values()].flatMap(entry => ('node' in entry ? [entry.node] : [])),
    );
    walkValues(source, node => {
      if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return false;
      if (isExporting(node, aliases)) return true;
      const isImportCall = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
      const start = isImportCall && !ts.isAwaitExpression(node.parent) ? node.arguments[0] : undefined;
      const isCandidate =
        isReference(node) || isAccess(node) || ts.isCallExpression(node) || ts.isAwaitExpression(node);
      const meaning = start ? this.program.module(start) : isCandidate ? this.program.meaning(node) : undefined;
      if (meaning?.kind === 'declared') {
        if (!uses.references.has(meaning.node)) uses.references.set(meaning.node, []);
        uses.references.get(meaning.node)!.push(node as ts.Expression);
      } else if (meaning?.kind === 'module' && isSourceFile(meaning.file) && (start || !this.isFollowed(node))) {
        uses.escapes.push({ file: meaning.file, node });
      }
      return true;
    });
    return uses;
  }

  /** Whether a module, used as a value here, is only renamed or asked for a known member. */
  private isFollowed(node: ts.Node): boolean {
    const { parent } = rewrap(node);
    if (isAccess(parent)) return accessedName(parent) !== undefined;
    if (ts.isCallExpression(parent)) return /__(import(Star|Default)|exportStar)$/.test(parent.expression.getText());
    if (!ts.isVariableDeclaration(parent)) return ts.isExpressionStatement(parent);
    const isPlain = (element: ts.BindingElement): boolean => !element.dotDotDotToken && !element.initializer;
    return (
      !(parent.parent.flags & ts.NodeFlags.Let) &&
      (!ts.isObjectBindingPattern(parent.name) || parent.name.elements.every(isPlain))
    );
  }
}

/** A mention that only makes something an export. */
function isExporting(node: ts.Node, aliases: Set<ts.Node>): boolean {
  if (ts.isExpression(node) && aliases.has(node)) return true;
  if (!isAccess(node) || !isExportsObject(node.expression) || !ts.isBinaryExpression(node.parent)) return false;
  const { parent } = node;
  return parent.left === node && (isPlaceholder(parent) || aliases.has(parent) || aliases.has(unwrap(parent.right)));
}

function methodUses(method: FunctionNode): ts.Expression[] {
  const uses: ts.Expression[] = [];
  if (!ts.isMethodDeclaration(method) || !ts.isClassLike(method.parent)) return uses;
  walkValues(method.parent, node => {
    const isOwnMember = isAccess(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword;
    if (isOwnMember && accessedName(node) === method.name.getText()) uses.push(node);
  });
  return uses;
}
