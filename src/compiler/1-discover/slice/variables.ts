// The value that a declaration has where it is mentioned.
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import { initializerOf } from '../../../program/program.js';
import { isModuleLevel, isVar, isVariable, type Variable } from '../../../program/scopes.js';
import {
  contains,
  enclosingFunction,
  excerpt,
  type FunctionNode,
  isFunction,
  isOperator,
  keyText,
  runtimeParameters,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Change, Changes } from './changes.js';
import { failure, operand } from './operands.js';
import type { Owners } from './owners.js';
import { versionOf } from './history.js';
import { Replay } from './replay.js';
import type { Slicer } from './slicer.js';
import { unseenFills } from './unseen-fills.js';

const quote = JSON.stringify;

export class Variables {
  private readonly slicer: Slicer;
  private readonly owners: Owners;
  private readonly writes: Changes;
  private readonly analysis: Analysis;
  private readonly unseen = new Map<ts.Node, ts.Node | undefined>();

  constructor(slicer: Slicer, analysis: Analysis, owners: Owners, writes: Changes) {
    this.analysis = analysis;
    this.slicer = slicer;
    this.owners = owners;
    this.writes = writes;
  }

  /** `root` is the piece of source that is copied with the mention in it. */
  read(declaration: ts.Node, mention: ts.Node, root: ts.Node): string {
    const { slicer } = this;
    const code = this.replayed(declaration, mention, root);
    const unseen = cached(this.unseen, declaration, () =>
      unseenFills(this.analysis, this.writes, declaration).find(call => slicer.gates.runsAtStart(call)),
    );
    if (!unseen) return code;
    const name = excerpt((declaration as ts.NamedDeclaration).name ?? mention);
    return `__s.inPart(${code}, ${operand({ cause: { kind: 'changed', code: name, at: slicer.program.where(unseen) } })})`;
  }

  private replayed(declaration: ts.Node, mention: ts.Node, root: ts.Node): string {
    const { slicer } = this;
    const isLocal = !isModuleLevel(declaration);
    // esbuild writes an enum as `var Kind = ((Kind2) => { … })(Kind || {})`.
    if (
      isVar(declaration.parent) &&
      contains(declaration, mention) &&
      enclosingFunction(mention) === enclosingFunction(declaration)
    )
      return 'undefined';
    const writes = this.writesTo(declaration);
    if (writes.length === 0) return slicer.cell(declaration, () => this.initial(declaration), { isLocal });

    const isInCopiedFunction = (node: ts.Node): boolean =>
      contains(root, enclosingFunction(node) ?? node.getSourceFile());
    const isMemo = isInCopiedFunction(mention) && writes.some(({ node }) => isInCopiedFunction(node));
    const relevant = isMemo
      ? writes.filter(({ node }) => enclosingFunction(node) === enclosingFunction(declaration))
      : writes;
    const history = slicer.histories.of(declaration, relevant, mention);
    const key = `${slicer.program.fileOf(declaration)} ${declaration.pos} ${isMemo} ${versionOf(history, mention)}`;
    const name = excerpt((declaration as ts.NamedDeclaration).name ?? mention);
    const replay = new Replay(slicer, { is: node => node === declaration, name, declaration, mention });
    return slicer.cell(key, () => replay.after(this.initial(declaration), history), {
      isLocal: isLocal || history.isUnsure,
      isMemo,
    });
  }

  private writesTo(declaration: ts.Node): Change[] {
    const writes = this.writes.to(declaration);
    if (compiledEnumOf(declaration) || this.onlyAssignment(declaration)) return [];
    const loop = loopAround(declaration);
    return loop ? writes.filter(({ node }) => contains(loop.statement, node)) : writes;
  }

  /** A bundler that starts a module on first use declares its variables apart, and assigns each once. */
  private onlyAssignment(declaration: ts.Node): ts.Expression | undefined {
    if (!isVar(declaration.parent) || initializerOf(declaration) || !isModuleLevel(declaration)) return undefined;
    const [write, ...others] = this.writes.to(declaration);
    const node = write?.isAssignment && others.length === 0 ? write.node : undefined;
    const owner = node && ts.isExpressionStatement(node.parent) && node.parent.parent.parent;
    return owner && ts.isMethodDeclaration(owner) && ts.isStringLiteral(owner.name) ? initializerOf(node) : undefined;
  }

  private initial(node: ts.Node): string {
    const { slicer } = this;
    const compiledEnum = compiledEnumOf(node);
    if (compiledEnum) return `((members) => ((${slicer.copy(compiledEnum)})(members), members))({})`;
    if (isFunction(node) || ts.isClassLike(node) || ts.isEnumDeclaration(node)) {
      const name = node.name?.getText();
      return name ? `(() => { ${slicer.copy(node)}\nreturn ${name}; })()` : slicer.copy(node);
    }
    const value = isVariable(node) ? this.valueOf(node) : initializerOf(node) && slicer.copy(initializerOf(node)!);
    const code = excerpt((node as ts.NamedDeclaration).name ?? node);
    return value ?? failure({ kind: 'no-value', code, at: slicer.program.where(node) });
  }

  private valueOf(node: Variable): string | undefined {
    const { slicer, owners } = this;
    if (ts.isVariableDeclaration(node)) {
      const loop = loopAround(node);
      if (loop) return owners.element(loop, node);
      const initializer = node.initializer ?? this.onlyAssignment(node);
      if (initializer) return slicer.copy(initializer);
      return this.writes.to(node).length > 0 && !ts.isCatchClause(node.parent) ? 'undefined' : undefined;
    }
    const callee = node.parent as FunctionNode;
    const value = ts.isBindingElement(node)
      ? this.ofElement(node)
      : node.dotDotDotToken
        ? owners.rest(callee, runtimeParameters(callee).indexOf(node))
        : owners.argument(callee, runtimeParameters(callee).indexOf(node), node);
    if (!value || !node.initializer) return value;
    return `__s.or('=', () => ${value}, () => (${slicer.copy(node.initializer)}), ${quote(excerpt(node.name))})`;
  }

  private ofElement(element: ts.BindingElement): string | undefined {
    const pattern = element.parent;
    const holder = pattern.parent;
    const whole = this.slicer.cell(holder, () => this.initial(holder), { isLocal: !isModuleLevel(holder) });
    if (ts.isArrayBindingPattern(pattern)) {
      const index = pattern.elements.indexOf(element);
      return element.dotDotDotToken ? `[...${whole}].slice(${index})` : `[...${whole}][${index}]`;
    }
    const keyOf = ({ propertyName, name }: ts.BindingElement): string | undefined => keyText(propertyName ?? name);
    if (element.dotDotDotToken) return `__s.without(${whole}, ${quote(pattern.elements.slice(0, -1).map(keyOf))})`;
    return keyOf(element) && `${whole}[${quote(keyOf(element))}]`;
  }
}

/** The loop that declares this variable in its head. */
function loopAround(declaration: ts.Node): ts.IterationStatement | undefined {
  const loop = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : undefined;
  return loop && ts.isIterationStatement(loop, false) ? loop : undefined;
}

/** tsc writes an enum as `var Kind; (function (Kind) { … })(Kind || (Kind = {}));`. */
function compiledEnumOf(node: ts.Node): ts.Node | undefined {
  if (!ts.isVariableDeclaration(node) || node.initializer || !ts.isSourceFile(node.parent.parent.parent))
    return undefined;
  const { statements } = node.getSourceFile();
  const next = statements[statements.indexOf(node.parent.parent as ts.Statement) + 1];
  const call =
    next && ts.isExpressionStatement(next) && ts.isCallExpression(next.expression) ? next.expression : undefined;
  const argument = call?.arguments[0];
  const isEnum =
    argument && isOperator(argument, ts.SyntaxKind.BarBarToken) && argument.left.getText() === node.name.getText();
  return isEnum ? unwrap(call.expression) : undefined;
}
