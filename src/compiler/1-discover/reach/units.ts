// Divides the code into units that run only when something uses them, and finds those uses.
// A unit is a module, a function, a class, or a variable that holds a literal. Any mention counts as a use.
import type { Analysis } from '../../../program/analysis.js';
import { familyOf, ownLineageOf } from '../../../program/classes.js';
import { cached } from '../../../program/cached.js';
import { exportsOf, WHOLE_EXPORT } from '../../../program/exports.js';
import { initializerOf } from '../../../program/program.js';
import { lookUp } from '../../../program/scopes.js';
import {
  accessedName,
  baseOf,
  hasModifier,
  hasNode,
  isAccess,
  isFunction,
  isOperator,
  isWritten,
  keyText,
  rewrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

export type Unit = ts.Node;

/** The unit whose running evaluates the node. */
export function unitOf(node: ts.Node): Unit {
  const holder = literalHolder(node);
  if (holder) return holder;
  for (let inner = node; inner.parent; inner = inner.parent) {
    const { parent } = inner;
    if (ts.isDecorator(parent) || ts.isHeritageClause(parent))
      return ts.findAncestor(parent, ts.isClassLike) ?? node.getSourceFile();
    if (ts.isConstructorDeclaration(parent)) return parent.parent;
    if (isFunction(parent)) return parent;
    if (ts.isPropertyDeclaration(parent) && !hasModifier(parent, ts.SyntaxKind.StaticKeyword)) return parent.parent;
  }
  return node.getSourceFile();
}

/** The declaration that only keeps a name or a function, as in `const groups = { admin: [addAdmin] }`. */
function literalHolder(start: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(start) || ts.isNewExpression(start) || ts.isSourceFile(start)) return undefined;
  let node = rewrap(start);
  while (isLiteralPart(node.parent)) node = rewrap(node.parent);
  return isDeclaration(node.parent) && initializerOf(node.parent) === node ? node.parent : undefined;
}

function isLiteralPart(node: ts.Node): boolean {
  const isMember = ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node);
  const isSpread = ts.isSpreadAssignment(node) || ts.isSpreadElement(node);
  return isMember || isSpread || ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node);
}

/** Whether all mentions of what the node declares can be listed. Those of a namespace's members cannot. */
function isDeclaration(node: ts.Node): boolean {
  if (ts.findAncestor(node, ts.isModuleBlock)) return false;
  if (ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node))
    return !node.name || (ts.isIdentifier(node.name) && lookUp(node.name.text, node) === node);
  if (!ts.isExportAssignment(node) && !ts.isBinaryExpression(node)) return false;
  return cached(exportedNodes, node.getSourceFile(), () => {
    // The members of `module.exports = value` may be imported by names that lead nowhere.
    const entries = [...exportsOf(node.getSourceFile()).named].filter(([name]) => name !== WHOLE_EXPORT);
    return new Set(entries.flatMap(([, entry]) => (entry.kind === 'declared' ? [entry.node] : [])));
  }).has(node);
}

const exportedNodes = new WeakMap<ts.SourceFile, Set<ts.Node>>();

/** The member of a class that a function is, be it a method or a field's value. */
export function memberOf(unit: Unit): ts.ClassElement | undefined {
  if (!isFunction(unit)) return undefined;
  const member = ts.isExpression(unit) ? rewrap(unit).parent : unit;
  return ts.isClassElement(member) && ts.isClassLike(member.parent) ? member : undefined;
}

export class Units {
  private readonly analysis: Analysis;
  private readonly serverClasses: Set<ts.Node>;
  private readonly uses = new Map<Unit, ts.Node[]>();

  constructor(analysis: Analysis, serverClasses: ts.Node[]) {
    this.analysis = analysis;
    this.serverClasses = new Set(serverClasses);
  }

  /** The places that may make the unit run. A module stands for its own static imports. */
  usesOf(unit: Unit): ts.Node[] {
    return cached(this.uses, unit, () => {
      if (ts.isSourceFile(unit)) return this.importsOf(unit);
      const member = memberOf(unit);
      if (member) return this.ofMember(member);
      if (!isDeclaration(unit)) return [ts.isObjectLiteralElementLike(unit) ? unit.parent : unit];
      const mentions = this.analysis.references.to(unit).filter(isUse);
      // A decorator may hand its class to anyone, and so may static code that names it as `this`.
      return ts.isClassLike(unit) && (isDecorated(unit) || usesItself(unit)) ? [...mentions, unit.parent] : mentions;
    });
  }

  private ofMember(member: ts.ClassElement): ts.Node[] {
    const owner = member.parent as ts.ClassLikeDeclaration;
    const name = member.name && ts.isPrivateIdentifier(member.name) ? member.name.text : keyText(member.name);
    if (name === undefined || isDecorated(member)) return [member];
    const { reads, strings } = this.analysis.members.found(name);
    const own = reads.filter(read => !isAccess(read) || this.analysis.calls.mayRead(read, member));
    const uses = [...own, ...strings.filter(text => !ts.isImportDeclaration(text.parent))];
    const isPrivate = name.startsWith('#') || hasModifier(member, ts.SyntaxKind.PrivateKeyword);
    const isOwnCall = (read: ts.Node): boolean => isAccess(read) && read.expression.kind === ts.SyntaxKind.ThisKeyword;
    if (own.some(isOwnCall)) return uses;
    const family = familyOf(this.analysis.references, owner);
    const isCalledUnseen =
      (!isPrivate && family.some(kind => this.hasForeignBase(kind) || isDecorated(kind))) ||
      (own.length === 0 && family.some(kind => readsByKey(kind) || (!isPrivate && this.isHandedOut(kind))));
    return isCalledUnseen ? [member] : uses;
  }

  private hasForeignBase(kind: ts.ClassLikeDeclaration): boolean {
    const bases = ownLineageOf(this.analysis.program, kind).map(baseOf);
    return bases.every(base => base && !this.serverClasses.has(base));
  }

  /** Whether the class or an instance goes anywhere but into a variable whose members are read by name. */
  private isHandedOut(kind: ts.ClassLikeDeclaration): boolean {
    const { references } = this.analysis;
    const leaves = (mention: ts.Node): boolean => {
      const { parent } = rewrap(mention);
      if (ts.isNewExpression(parent) && parent.expression === rewrap(mention)) return leaves(parent);
      if (ts.isVariableDeclaration(parent) && ts.isNewExpression(mention)) return references.to(parent).some(leaves);
      const stays = ts.isExpressionStatement(parent) || ts.isExpressionWithTypeArguments(parent);
      return !stays && accessedName(parent) === undefined;
    };
    const mentions = isDeclaration(kind) ? references.to(kind) : undefined;
    return !mentions || !mentions.some(isUse) || mentions.some(leaves) || !!references.escapeThroughModule(kind);
  }

  private importsOf(source: ts.SourceFile): ts.Node[] {
    const { program, references } = this.analysis;
    const file = program.fileOf(source);
    return [...references.importersOf(file)].flatMap(importer => {
      const imports: ts.Node[] = [];
      const specifiers = program.project.specifiers(importer);
      walkValues(program.source(importer), node => {
        if (!ts.isStringLiteralLike(node) || !specifiers.includes(node.text)) return;
        const target = program.project.resolve(node.text, importer);
        if (target.kind === 'source' && [target.file, ...(target.alternatives ?? [])].includes(file))
          imports.push(node.parent);
      });
      return imports;
    });
  }
}

function isUse(mention: ts.Node): boolean {
  return !isWritten(mention) && !isOperator(rewrap(mention).parent, ts.SyntaxKind.InstanceOfKeyword);
}

function isDecorated(node: ts.Node): boolean {
  return ts.canHaveDecorators(node) && !!ts.getDecorators(node)?.length;
}

function usesItself({ members }: ts.ClassLikeDeclaration): boolean {
  const runsAtOnce = (member: ts.ClassElement): boolean =>
    ts.isClassStaticBlockDeclaration(member) ||
    (ts.isPropertyDeclaration(member) && hasModifier(member, ts.SyntaxKind.StaticKeyword));
  return members.filter(runsAtOnce).some(member => hasNode(member, ({ kind }) => kind === ts.SyntaxKind.ThisKeyword));
}

/** Whether the class uses itself otherwise than by naming a member, as in `this[name]()` or `mount(this)`. */
function readsByKey(kind: ts.ClassLikeDeclaration): boolean {
  return hasNode(kind, node => {
    if (node.kind !== ts.SyntaxKind.ThisKeyword) return false;
    const { parent } = rewrap(node);
    const isBound = ts.isCallExpression(parent) && accessedName(parent.expression) === 'bind';
    const isPattern = ts.isVariableDeclaration(parent) && !ts.isIdentifier(parent.name);
    return accessedName(parent) === undefined && !isBound && !isPattern && !ts.isReturnStatement(parent);
  });
}
