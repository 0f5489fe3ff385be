// Copies a piece of source so that it runs on its own. Each name from outside it becomes a cell, read on demand.
// The copy is lazy, and goes on past a condition that cannot be decided. For example,
//   { client: connect(key), shape: admin ? wide : narrow }
// becomes, in short,
//   __s.object([{ key: 'client', value: __s.later(() => __s.c1(__s.c2)) },
//               { key: 'shape', value: __s.later(() => __s.test('admin', () => __s.c3) ? __s.c4 : __s.c5) }])
import { adaptersOf } from '../../../adapters/index.js';
import type { Cause } from '../../../model/reasons.js';
import {
  accessedName,
  contains,
  dottedName,
  enclosingFunction,
  excerpt,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  isReference,
  isWritten,
  keyText,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { setsListener, writeAt } from '../../../program/writes.js';
import { copyConstructor, copyField } from './classes.js';
import { caseOf, either, isAskedByCase, isLogging, keyOf, testOf } from './conditions.js';
import { isCompiledAsync, thisOwner } from './laziness.js';
import { isSchemaLibrary, type Linker, memberKey } from './linker.js';
import { cellReadBy, failure, operand } from './operands.js';
import { copyLiteral } from './literals.js';

const quote = JSON.stringify;
const { SyntaxKind } = ts;
const WORD = /[\w$]/;
/** Methods of a schema that keep the object they are given. */
const KEEPING_METHOD = /^(extend|safeExtend|augment|meta|default|prefault|catch)$/;

/** Its copy is a plain function, whose body runs when its result is awaited. */
function isAsyncFunction(node: ts.Node): node is FunctionNode {
  return isFunction(node) && !node.asteriskToken && hasModifier(node, SyntaxKind.AsyncKeyword);
}

function isWaiting(node: ts.Node): node is ts.AwaitExpression | ts.YieldExpression {
  return ts.isAwaitExpression(node) || (ts.isYieldExpression(node) && isCompiledAsync(enclosingFunction(node)));
}

/** The name for all of a destructured value. It is as unique as the names in the pattern are. */
function wholeOf(pattern: ts.BindingPattern): string {
  const [first] = pattern.elements;
  return `__whole_${first ? (first as ts.BindingElement).name.getText() : pattern.parent.pos}`;
}

export class Copier {
  private readonly linker: Linker;
  private readonly root: ts.Node;
  /** Tells the declaration or the `this` whose writes are being replayed, and which is `__v` in the copy. */
  private readonly isReplayed: ((node: ts.Node) => boolean) | undefined;

  constructor(linker: Linker, root: ts.Node, isReplayed?: (node: ts.Node) => boolean) {
    this.linker = linker;
    this.root = root;
    this.isReplayed = isReplayed;
  }

  readonly print = (node: ts.Node): string => {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node) && node.kind !== SyntaxKind.ThisKeyword)
      return node.getText();
    if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isDecorator(node)) return '';
    if (ts.isPrivateIdentifier(node))
      return ts.isBinaryExpression(node.parent) ? quote(memberKey(node.text)) : memberKey(node.text);
    const code = (ts.isExpression(node) ? this.ofExpression(node) : this.ofOther(node)) ?? this.splice(node);
    const { parent } = node;
    return node !== this.root && isFunction(parent) && parent.body === node ? this.asBody(parent, code) : code;
  };

  private asBody(owner: FunctionNode, copy: string): string {
    const isBlock = ts.isBlock(owner.body!);
    const mark = this.linker.markOf(owner);
    const value = isAsyncFunction(owner)
      ? `__s.promised(() => ${isBlock ? copy : `(${copy})`})`
      : isBlock
        ? undefined
        : copy;
    if (!mark) return isBlock && value ? `{ return ${value}; }` : (value ?? copy);
    return `{ ${mark}; ${value ? `return (${value});` : copy} }`;
  }

  /** Code for a value that is evaluated when it is first used, where that is safe. */
  later(node: ts.Expression): string {
    const code = this.print(node);
    return this.linker.laziness.canWait(node, this.root) ? `__s.later(() => (${code}))` : `(${code})`;
  }

  /** The node's own text, with each child as `print` gives it. */
  private splice(node: ts.Node, print = this.print): string {
    const source = this.root.getSourceFile();
    const { text } = source;
    let position = node.getStart(source);
    const pieces: string[] = [];
    // Minified code has no space in `return{}`, and its copy needs one.
    const append = (piece: string): void => {
      if (piece) pieces.push(WORD.test(piece[0]!) && WORD.test(pieces.at(-1)?.at(-1) ?? '') ? ` ${piece}` : piece);
    };
    node.forEachChild(child => {
      append(text.slice(position, child.getStart(source)));
      append(print(child));
      position = child.end;
    });
    append(text.slice(position, node.end));
    return pieces.join('');
  }

  private ofOther(node: ts.Node): string | undefined {
    const { parent } = node;
    if (ts.isModifier(node)) {
      const isDropped =
        ts.isParameter(parent) ||
        node.kind === SyntaxKind.ExportKeyword ||
        node.kind === SyntaxKind.DefaultKeyword ||
        (node.kind === SyntaxKind.AsyncKeyword && isAsyncFunction(parent));
      return isDropped ? '' : undefined;
    }
    if (ts.isHeritageClause(node)) return node.token === SyntaxKind.ExtendsKeyword ? this.ofBase(node) : '';
    if (node.kind === SyntaxKind.AwaitKeyword) return '';
    if (ts.isIfStatement(node))
      return this.splice(node, child => (child === node.expression ? testOf(node, this.print) : this.print(child)));
    if (ts.isSwitchStatement(node) && isAskedByCase(node))
      return this.splice(node, child => (child === node.expression ? 'true' : this.print(child)));
    if (ts.isCaseClause(node) && isAskedByCase(node.parent.parent))
      return this.splice(node, child => (child === node.expression ? caseOf(node, this.print) : this.print(child)));
    if (ts.isExpressionStatement(node) && this.isSideWork(unwrap(node.expression))) return ';';
    if (ts.isPropertyDeclaration(node)) return copyField(this, node);
    if (ts.isConstructorDeclaration(node) && node.body) return copyConstructor(this, this.linker, node);
    if (ts.isShorthandPropertyAssignment(node) && !node.objectAssignmentInitializer)
      return `[${quote(node.name.text)}]: ${this.print(node.name)}`;
    if (ts.isObjectBindingPattern(node) && this.linker.laziness.isDeferred(parent)) return wholeOf(node);
    if (ts.isVariableDeclaration(node) && this.linker.laziness.isDeferred(node))
      return `${this.print(node.name)} = ${this.later(node.initializer!)}`;
    return undefined;
  }

  /** A statement that logs or sets a listener, in a function that also builds a schema. */
  private isSideWork(node: ts.Expression): boolean {
    if (ts.isCallExpression(node)) return isLogging(node);
    let root = unwrap(ts.isBinaryExpression(node) ? node.left : node);
    while (isAccess(root)) root = unwrap(root.expression);
    const write = writeAt(root);
    return !!write && setsListener(write);
  }

  /** The constructor of a server or of another package's class is never run. */
  private ofBase({ types: [base] }: ts.HeritageClause): string {
    const specifier = this.linker.program.packageOf(base!.expression)?.specifier;
    const isForeign =
      specifier !== undefined && (!isSchemaLibrary(specifier) || specifier.startsWith('@modelcontextprotocol/'));
    return `extends ${isForeign ? `__s.base(${operand({ cause: this.needs(base!) })})` : `(${this.print(base!.expression)})`}`;
  }

  private ofExpression(node: ts.Expression): string | undefined {
    if (this.isUnsupported(node)) return failure(this.needs(node));
    if (node.kind === SyntaxKind.ThisKeyword && this.isReplayed?.(node)) return '__v';
    if (node.kind === SyntaxKind.ThisKeyword)
      return contains(this.root, thisOwner(node)) ? undefined : this.linker.linkThis(node);
    if (isWaiting(node) && !this.linker.program.meaning(node))
      return `__s.awaited(() => (${this.print(node.expression!)}), ${operand({ cause: this.needs(node) })})`;
    if (ts.isMetaProperty(node) && node.keywordToken === SyntaxKind.ImportKeyword)
      return `__s.meta(${operand({ path: this.linker.program.fileOf(node) })})`;
    if (ts.isObjectLiteralExpression(node))
      return isWritten(node) || this.isGivenToLibrary(node) ? undefined : copyLiteral(this, node);
    if (ts.isConditionalExpression(node))
      return this.splice(node, child =>
        child === node.condition ? `!!${either(node.condition, this.print)}` : this.print(child),
      );
    if (ts.isBinaryExpression(node)) return this.ofOperator(node);
    if (ts.isTypeOfExpression(node) && this.linker.program.meaning(node.expression)?.kind === 'global')
      return `__s.unsure(${node.getText()})`;
    const code = this.isLinkable(node) ? this.ofName(node) : undefined;
    if (code === undefined)
      return ts.isCallExpression(node) || ts.isNewExpression(node) ? this.ofCall(node) : undefined;
    const outermost = ts.findAncestor(node, above => !isAccess(above.parent))!;
    return ts.isNewExpression(outermost.parent) && outermost.parent.expression === outermost ? `(${code})` : code;
  }

  private ofOperator(node: ts.BinaryExpression): string | undefined {
    const thunk = (side: ts.Expression): string => `() => (${this.print(side)})`;
    const {
      left,
      right,
      operatorToken: { kind },
    } = node;
    if (kind === SyntaxKind.AmpersandAmpersandToken)
      return `__s.and(${keyOf(unwrap(left))}, ${thunk(left)}, ${thunk(right)})`;
    if (kind === SyntaxKind.EqualsToken && ts.isExpressionStatement(node.parent) && isReference(left)) {
      const target = this.print(left);
      // A memo's key is often made of settings that no schema reads.
      return `${target} = ${cellReadBy(target) ? this.later(right) : this.print(right)}`;
    }
    if (kind !== SyntaxKind.QuestionQuestionToken && kind !== SyntaxKind.BarBarToken) return undefined;
    const code = this.print(left);
    return `__s.or(${quote(node.operatorToken.getText())}, () => (${code}), ${thunk(right)}, ${quote(excerpt(left))}, ${cellReadBy(code)})`;
  }

  private ofCall(call: ts.CallExpression | ts.NewExpression): string {
    const { laziness } = this.linker;
    const args: readonly ts.Expression[] = call.arguments ?? [];
    const callee = unwrap(call.expression);
    const method = accessedName(callee) ?? '';
    const name = dottedName(callee);
    if ((name === 'Object.freeze' || name === 'Object.seal') && args[0]) return `__s.use(${this.print(args[0])})`;
    if ((name === 'Promise.resolve' || name === 'Promise.all') && args[0])
      return `__s.promised(() => (${this.print(args[0])}), ${method === 'all'})`;
    const body = args[3];
    if (isCompiledAsync(body)) {
      const callback = `(${body.parameters.map(this.print).join(', ')}) => ${this.print(body.body)}`;
      return `__s.promised(() => (${callback})(...(${this.print(args[1]!)} ?? [])))`;
    }
    const converter = ts.isCallExpression(call) ? this.linker.converterAt(call) : undefined;
    const isKept = !!converter || this.isLibraryCall(call) || name === 'structuredClone';
    return this.splice(call, child => {
      if (converter && child === call.expression)
        return `__s.converter(${operand({ site: converter.index })}, ${this.print(converter.subject)})`;
      const index = args.indexOf(child as ts.Expression);
      if (index === -1 || ts.isSpreadElement(child) || ts.isLiteralExpression(child)) return this.print(child);
      if (method === 'filter' && index === 0)
        return `__s.keeping(${keyOf(ts.isArrowFunction(child) ? child.body : child)}, ${this.print(child)})`;
      if (isKept) return `__s.force(${this.print(child)})`;
      return laziness.takesLater(call, index) ? this.later(args[index]!) : this.print(child);
    });
  }

  private isLibraryCall({ expression }: ts.CallExpression | ts.NewExpression): boolean {
    const library = this.linker.program.packageOf(expression);
    return library ? isSchemaLibrary(library.specifier) : KEEPING_METHOD.test(accessedName(unwrap(expression)) ?? '');
  }

  private isGivenToLibrary({ parent }: ts.Node): boolean {
    return ts.isCallExpression(parent) && this.isLibraryCall(parent);
  }

  private ofName(node: ts.Expression): string | undefined {
    const meaning = this.linker.program.meaning(node);
    if (meaning?.kind !== 'declared') return meaning && this.linker.link(meaning, node, this.root);
    const declaration = meaning.node;
    if (this.isReplayed?.(declaration)) return '__v';
    if (!contains(this.root, declaration) || !ts.isIdentifier(node)) return this.linker.link(meaning, node, this.root);
    const code = this.ofLocal(declaration, node);
    const mayBeMissing = code && this.linker.laziness.hasFallbackElsewhere(declaration, node);
    return mayBeMissing ? `__s.orMissing(() => ${code})` : code;
  }

  private ofLocal(declaration: ts.Node, node: ts.Identifier): string | undefined {
    const { laziness } = this.linker;
    if (!ts.isBindingElement(declaration))
      return laziness.isDeferred(declaration) ? `__s.use(${node.text})` : undefined;
    const { propertyName, name, initializer, parent: pattern } = declaration;
    if (!laziness.isDeferred(pattern.parent)) return undefined;
    const member = `__s.use(${wholeOf(pattern)})[${quote(keyText(propertyName ?? name))}]`;
    return initializer
      ? `__s.or('=', () => ${member}, () => (${this.print(initializer)}), ${quote(excerpt(name))})`
      : member;
  }

  /** A name, a `require` call, or a member of a module. Other members are read from the value itself. */
  private isLinkable(node: ts.Expression): boolean {
    const { program } = this.linker;
    if (!isAccess(node))
      return (
        isReference(node) ||
        ts.isAwaitExpression(node) ||
        (ts.isCallExpression(node) && ts.isIdentifier(node.expression))
      );
    const library = program.packageOf(node.expression);
    return (
      !library ||
      accessedName(node) === 'default' ||
      program.meaning(node)?.kind === 'batch-limit' ||
      (library.isWired && adaptersOf(library.specifier).length === 0)
    );
  }

  private isUnsupported(node: ts.Expression): boolean {
    if (isAccess(node) && node.expression.kind === SyntaxKind.SuperKeyword)
      return !contains(this.root, thisOwner(node));
    const call = ts.isAwaitExpression(node) ? unwrap(node.expression) : node;
    if (ts.isCallExpression(call) && call.expression.kind === SyntaxKind.ImportKeyword)
      return !this.linker.program.meaning(node);
    if (ts.isYieldExpression(node)) return !isWaiting(node) && !contains(this.root, enclosingFunction(node)!);
    return ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node);
  }

  private needs(node: ts.Node): Cause {
    return { kind: 'unsupported', code: excerpt(node), at: this.linker.program.where(node) };
  }
}
