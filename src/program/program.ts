import { isKnownExport, REPLACED } from '../adapters/index.js';
import type { Replaced } from '../model/facts.js';
import type { Location, Span } from '../model/location.js';
import { isSourceFile } from '../project/paths.js';
import type { Project } from '../project/project.js';
import { cached } from './cached.js';
import { exportsOf, INTEROP_HELPERS, isExportsObject, WHOLE_EXPORT } from './exports.js';
import { FileMemos } from './file-memos.js';
import { parseSource } from './parse.js';
import { isVariable, lookUp } from './scopes.js';
import { accessedName, type FunctionNode, isAccess, isFunction, keyText, literalText, unwrap } from './syntax.js';
import { ts } from './typescript.js';

export interface PackageMeaning {
  kind: 'package';
  specifier: string;
  /** The specifier as it is written, which may be in another file that re-exports it. */
  source: ts.Expression;
  /** The members read from the module, such as `['z', 'object']`. */
  path: string[];
  /** Whether it is reached through the generated folder. */
  isWired: boolean;
}

/** What a name, a `require` call or a member of an imported module stands for. */
export type Meaning =
  | { kind: 'declared'; node: ts.Node }
  | { kind: 'module'; file: string }
  | PackageMeaning
  | { kind: 'global'; name: string }
  /** `MAX_BATCH_OPERATIONS`, which may not be on disk yet. */
  | { kind: 'batch-limit' }
  | { kind: 'missing'; specifier: ts.Expression };

/** What a file's `export *` statements pass on, as far as they have been read. */
interface Stars {
  rest: Iterator<Meaning>;
  /** The file that declares each name. */
  owners: Map<string, string>;
  packages: PackageMeaning[];
}

/** The specifier of a `PackageMeaning` for a generated module that replaces no library. */
const GENERATED = 'mcp-aot:generated';

/** A tree belongs to one file, whichever program asked for it. */
const files = new WeakMap<ts.SourceFile, string>();

/** Parses files on demand, and says what their names mean. */
export class Program {
  readonly project: Project;
  /** Whether what `ofFile` keeps may serve a later run. */
  readonly isKept: boolean;
  private readonly replacedByName: (name: string) => Replaced | undefined;
  private readonly memos: FileMemos;
  private readonly stars = new Map<string, Stars>();

  constructor(project: Project, replacedByName: (name: string) => Replaced | undefined, memos?: FileMemos) {
    this.isKept = !!memos;
    this.memos = memos ?? new FileMemos();
    this.project = project;
    this.replacedByName = replacedByName;
  }

  source(file: string): ts.SourceFile {
    const memo = this.memos.of(file);
    if (memo.source) return memo.source;
    memo.source = parseSource(file, this.project.read(file), this.project.relative(file));
    files.set(memo.source, file);
    return memo.source;
  }

  fileOf(node: ts.Node): string {
    return files.get(node.getSourceFile())!;
  }

  /** Keeps what `read` gives for a file. That may depend on the file and on what it imports, but on no other. */
  ofFile<Answer>(file: string, read: (program: Program, file: string) => Answer): Answer {
    return cached(this.memos.of(file).answers, read, () => read(this, file)) as Answer;
  }

  /** The expression that an earlier phase noted by its span. */
  expressionAt(file: string, { start, end }: Span): ts.Expression {
    const within = (node: ts.Node): ts.Node | undefined => (node.pos <= start && end <= node.end ? node : undefined);
    let node: ts.Node = this.source(file);
    while (!(ts.isExpression(node) && node.end === end && node.getStart() === start)) {
      node = node.forEachChild(within, children => childAround(children, start, end))!;
    }
    return node;
  }

  locate(node: ts.Node): Location {
    const { line, character } = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
    return { file: this.project.relative(this.fileOf(node)), line: line + 1, column: character + 1 };
  }

  /** `file:line`, for a message. */
  where(node: ts.Node): string {
    const { file, line } = this.locate(node);
    return `${file}:${line}`;
  }

  /** Undefined for an expression that is not a reference. */
  meaning(expression: ts.Expression): Meaning | undefined {
    const node = unwrap(expression);
    if (!ts.isIdentifier(node) && !isAccess(node) && !ts.isCallExpression(node) && !ts.isAwaitExpression(node))
      return undefined;
    return this.remembered(node, () => {
      if (ts.isIdentifier(node)) {
        const declaration = lookUp(node.text, node);
        return declaration ? this.ofDeclaration(declaration) : { kind: 'global', name: node.text };
      }
      if (isAccess(node)) return this.ofAccess(node, accessedName(node));
      if (ts.isAwaitExpression(node)) return this.ofImportCall(unwrap(node.expression), 'import');
      return this.ofImportCall(node, 'require');
    });
  }

  declarationOf(expression: ts.Expression): ts.Node | undefined {
    const meaning = this.meaning(expression);
    return meaning?.kind === 'declared' ? meaning.node : undefined;
  }

  packageOf(expression: ts.Expression): PackageMeaning | undefined {
    const meaning = this.meaning(expression);
    return meaning?.kind === 'package' ? meaning : undefined;
  }

  /** The name of a global or of a member of one, such as `Object.keys`. */
  builtIn(expression: ts.Expression): string | undefined {
    const node = unwrap(expression);
    const meaning = this.meaning(isAccess(node) ? node.expression : node);
    if (meaning?.kind !== 'global') return undefined;
    return isAccess(node) ? `${meaning.name}.${accessedName(node)}` : meaning.name;
  }

  /** What an import specifier stands for. */
  module(specifier: ts.Expression): Meaning | undefined {
    const text = literalText(specifier);
    if (text === undefined) return undefined;
    const target = this.project.resolve(text, this.fileOf(specifier));
    if (target.kind === 'missing') return { kind: 'missing', specifier };
    if (target.kind === 'source') return { kind: 'module', file: target.file };
    if (target.kind === 'package')
      return { kind: 'package', specifier: text, source: specifier, path: [], isWired: false };
    const replaced = this.replacedByName(target.name);
    return {
      kind: 'package',
      specifier: replaced ? REPLACED[replaced]! : GENERATED,
      source: specifier,
      path: [],
      isWired: true,
    };
  }

  exported(file: string, name: string, visited = new Set<string>()): Meaning | undefined {
    if (!isSourceFile(file)) return name === 'default' ? { kind: 'module', file } : undefined;
    const visit = `${file}#${name}`;
    if (visited.has(visit)) return undefined;
    const { named, isCommonJs } = exportsOf(this.source(file));
    const entry = named.get(name);
    if (entry?.kind === 'declared') return this.ofDeclaration(entry.node);
    if (entry?.kind === 'alias') return this.meaning(entry.node);
    if (entry) {
      const module = this.module(entry.specifier);
      if (entry.name === undefined) return module;
      if (module?.kind !== 'module') return this.member(module, entry.name);
      return this.exported(module.file, entry.name, visited.add(visit));
    }
    if (name === 'default') return isCommonJs ? this.required({ kind: 'module', file }) : undefined;
    const stars = cached(this.stars, file, () => ({ rest: this.starsOf(file), owners: new Map(), packages: [] }));
    const owner = this.ownerAmong(stars, name);
    if (owner) return this.exported(owner, name, visited.add(visit));
    // A package's names are not known, so it is taken only when no source has the name.
    const { packages } = stars;
    const likeliest = packages.find(({ specifier }) => isKnownExport(specifier, name)) ?? packages[0];
    return name === WHOLE_EXPORT ? undefined : this.member(likeliest, name);
  }

  exportedNames(file: string): string[] {
    if (!isSourceFile(file)) return [];
    const namesOf = (owner: string): string[] => [...exportsOf(this.source(owner)).named.keys()];
    const inherited = [...this.starsOf(file)].flatMap(star => (star.kind === 'module' ? namesOf(star.file) : []));
    return [...new Set([...namesOf(file), ...inherited.filter(name => name !== 'default')])];
  }

  private ownerAmong({ rest, owners, packages }: Stars, name: string): string | undefined {
    while (!owners.has(name)) {
      const star = rest.next();
      if (star.done) break;
      if (star.value.kind === 'package') packages.push(star.value);
      if (star.value.kind !== 'module') continue;
      const { file } = star.value;
      for (const exported of exportsOf(this.source(file)).named.keys()) cached(owners, exported, () => file);
    }
    return owners.get(name);
  }

  /** What a file passes on through `export *`, at any depth. It is lazy, so that a search parses few files. */
  private *starsOf(file: string, visited = new Set([file])): Generator<Meaning> {
    for (const specifier of exportsOf(this.source(file)).stars) {
      const star = this.module(specifier);
      if (star?.kind === 'package') yield star;
      if (star?.kind !== 'module' || !isSourceFile(star.file) || visited.has(star.file)) continue;
      yield star;
      yield* this.starsOf(star.file, visited.add(star.file));
    }
  }

  private remembered(node: ts.Node, find: () => Meaning | undefined): Meaning | undefined {
    const { answers } = this.memos.of(this.fileOf(node));
    if (answers.has(node)) return answers.get(node) as Meaning | undefined;
    // An alias that leads back to itself then means nothing.
    answers.set(node, undefined);
    try {
      const meaning = find();
      answers.set(node, meaning);
      return meaning;
    } catch (error) {
      answers.delete(node);
      throw error;
    }
  }

  private member(owner: Meaning | undefined, name: string | undefined): Meaning | undefined {
    if (owner?.kind === 'missing') return owner;
    if (name === undefined) return undefined;
    if (owner?.kind === 'module') return this.exported(owner.file, name);
    if (owner?.kind !== 'package') return undefined;
    if (owner.specifier === GENERATED && name === 'MAX_BATCH_OPERATIONS') return { kind: 'batch-limit' };
    return { ...owner, path: [...owner.path, name] };
  }

  private ofAccess(node: ts.PropertyAccessExpression | ts.ElementAccessExpression, name?: string): Meaning | undefined {
    const isOwnExport = isExportsObject(node.expression) && !lookUp('exports', node);
    return this.member(isOwnExport ? { kind: 'module', file: this.fileOf(node) } : this.meaning(node.expression), name);
  }

  private ofImportCall(node: ts.Expression, keyword: 'import' | 'require'): Meaning | undefined {
    if (!ts.isCallExpression(node) || node.arguments.length === 0) return undefined;
    const callee = unwrap(node.expression);
    if (callee.kind === ts.SyntaxKind.ImportKeyword)
      return keyword === 'import' ? this.module(node.arguments[0]!) : undefined;
    const name = ts.isIdentifier(callee) ? callee.text : accessedName(callee);
    if (INTEROP_HELPERS.has(name)) return this.meaning(node.arguments[0]!);
    return name === 'require' && ts.isIdentifier(callee) ? this.required(this.module(node.arguments[0]!)) : undefined;
  }

  private required(module: Meaning | undefined): Meaning | undefined {
    return (module?.kind === 'module' && this.exported(module.file, WHOLE_EXPORT)) || module;
  }

  private ofDeclaration(node: ts.Node): Meaning | undefined {
    return this.remembered(node, () => {
      if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
        return this.required(this.module(node.moduleReference.expression));
      }
      const statement = ts.findAncestor(node, ts.isImportDeclaration);
      if (!statement) return this.ofAlias(node) ?? { kind: 'declared', node };
      const module = this.module(statement.moduleSpecifier);
      if (ts.isNamespaceImport(node)) return module;
      return this.member(module, ts.isImportSpecifier(node) ? (node.propertyName ?? node.name).text : 'default');
    });
  }

  /** A variable that only renames a module or one of its members, as `const { z } = require('zod')` does. */
  private ofAlias(node: ts.Node): Meaning | undefined {
    if (!isVariable(node) || ts.isParameter(node)) return undefined;
    if (ts.isBindingElement(node)) {
      if (node.dotDotDotToken || node.initializer || !ts.isObjectBindingPattern(node.parent)) return undefined;
      return this.member(this.ofAlias(node.parent.parent), keyText(node.propertyName ?? node.name));
    }
    if (!node.initializer || node.parent.flags & ts.NodeFlags.Let) return undefined;
    const meaning = this.meaning(node.initializer);
    return meaning?.kind === 'declared' || meaning?.kind === 'global' ? undefined : meaning;
  }
}

/** The expression that gives a declaration its value. */
export function initializerOf(declaration: ts.Node): ts.Expression | undefined {
  if (ts.isVariableDeclaration(declaration) || ts.isPropertyAssignment(declaration)) return declaration.initializer;
  if (ts.isExportAssignment(declaration)) return declaration.expression;
  return ts.isBinaryExpression(declaration) ? declaration.right : undefined;
}

/** The initializer of the variable that a name stands for, or else its declaration. */
export function valueNamedBy(program: Program, name: ts.Expression): ts.Node | undefined {
  const declaration = program.declarationOf(name);
  const initializer = declaration && initializerOf(declaration);
  return initializer ? unwrap(initializer) : declaration;
}

export function functionNamedBy(program: Program, name: ts.Expression): FunctionNode | undefined {
  const value = valueNamedBy(program, name);
  return value && isFunction(value) ? value : undefined;
}

/** By bisection, since a function may hold thousands of registrations. */
function childAround(children: readonly ts.Node[], start: number, end: number): ts.Node | undefined {
  let [low, high] = [0, children.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (children[middle]!.end < end) low = middle + 1;
    else high = middle;
  }
  const child = children[low];
  return child && child.pos <= start ? child : undefined;
}
