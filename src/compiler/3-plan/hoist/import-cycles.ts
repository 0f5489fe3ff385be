// In an import cycle, a function can be called before the top of its file has run.
import { cached } from '../../../program/cached.js';
import { exportsOf, statementsNamedIn } from '../../../program/exports.js';
import type { Program } from '../../../program/program.js';
import { keyText, literalText, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isSourceFile, isTypeScript } from '../../../project/paths.js';

interface Visit {
  file: string;
  imports: Iterator<string>;
  index: number;
  /** The lowest index of an open file that it reaches. */
  lowest: number;
}

export class ImportCycles {
  private readonly program: Program;
  private readonly loaded = new Map<string, string[]>();
  /** The files that each file both reaches and is reached by. */
  private readonly components = new Map<string, Set<string>>();

  constructor(program: Program) {
    this.program = program;
  }

  /** A file that this one imports and that, directly or not, imports it. */
  partnerOf(file: string): string | undefined {
    if (!this.components.has(file)) this.findComponents(file);
    return this.loadedBy(file).find(imported => this.components.get(file)!.has(imported));
  }

  /** Tarjan's algorithm, with a stack of its own, since a chain of imports can be longer than the call stack. */
  private findComponents(start: string): void {
    const indexes = new Map<string, number>();
    const open: string[] = [];
    const visit = (file: string): Visit => {
      const index = open.push(file) - 1;
      indexes.set(file, index);
      return { file, imports: this.loadedBy(file).values(), index, lowest: index };
    };
    const path = [visit(start)];
    for (let current = path.at(-1); current; current = path.at(-1)) {
      const next = current.imports.next();
      if (!next.done) {
        if (this.components.has(next.value)) continue;
        const index = indexes.get(next.value);
        if (index === undefined) path.push(visit(next.value));
        else current.lowest = Math.min(current.lowest, index);
        continue;
      }
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, current.lowest);
      if (current.lowest < current.index) continue;
      const component = new Set(open.splice(current.index));
      for (const file of component) this.components.set(file, component);
    }
  }

  /** The project's files that load when this one does. */
  private loadedBy(file: string): string[] {
    const { project } = this.program;
    return cached(this.loaded, file, () => {
      if (project.imports(file).length === 0) return [];
      return this.specifiersIn(file)
        .map(specifier => project.resolve(specifier, file))
        .flatMap(target => (target.kind === 'source' ? [target.file, ...(target.alternatives ?? [])] : []))
        .filter(isSourceFile);
    });
  }

  /** Compilers drop an import that is used only as a type. */
  private specifiersIn(file: string): string[] {
    const source = this.program.source(file);
    const keepsAll = !isTypeScript(file) || this.program.project.tsconfigOf(file)?.options.verbatimModuleSyntax;
    const aliases = [...exportsOf(source).named.values()].flatMap(entry =>
      entry.kind === 'alias' ? [entry.node] : [],
    );
    const used = new Set<ts.Node>([source, ...aliases].flatMap(statementsNamedIn));
    const specifiers: (ts.Expression | undefined)[] = [];
    walkValues(source, node => {
      if (ts.isImportDeclaration(node) && node.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword) {
        if (keepsAll || !node.importClause || used.has(node)) specifiers.push(node.moduleSpecifier);
      } else if (ts.isExportDeclaration(node) && !node.isTypeOnly) specifiers.push(node.moduleSpecifier);
      else if (ts.isExternalModuleReference(node)) specifiers.push(node.expression);
      else if (ts.isCallExpression(node) && keyText(node.expression) === 'require') specifiers.push(node.arguments[0]);
    });
    return specifiers.flatMap(specifier => literalText(specifier) ?? []);
  }
}
