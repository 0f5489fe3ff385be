// Decides what copied code may put off until it is read. A schema then runs only what it needs, even inside a helper.
import type { Analysis } from '../../../program/analysis.js';
import { constructorAmong, ownLineageOf } from '../../../program/classes.js';
import { functionNamedBy, initializerOf } from '../../../program/program.js';
import { isModuleLevel } from '../../../program/scopes.js';
import {
  calleeName,
  contains,
  hasNode,
  isFunction,
  isOperator,
  isReference,
  keyText,
  rewrap,
  runtimeParameters,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { writeAt } from '../../../program/writes.js';
import type { Changes } from './changes.js';

export class Laziness {
  private readonly analysis: Analysis;
  private readonly writes: Changes;
  private readonly variables = new Map<ts.Node, boolean>();

  constructor(analysis: Analysis, writes: Changes) {
    this.analysis = analysis;
    this.writes = writes;
  }

  /** Whether evaluating it later gives the same value, and leaves out no change that the code in `root` relies on. */
  canWait(expression: ts.Node, root: ts.Node): boolean {
    const value = ts.isExpression(expression) ? unwrap(expression) : expression;
    if (ts.isLiteralExpression(value) || isFunction(value)) return false;
    let isSteady = true;
    walkValues(expression, node => {
      if (ts.isYieldExpression(node) || node.kind === ts.SyntaxKind.SuperKeyword) {
        isSteady &&= !ts.findAncestor(node, above => isFunction(above) && contains(root, above));
      } else if (node.kind === ts.SyntaxKind.ThisKeyword)
        isSteady &&= isBeingBuilt(node) || !contains(root, thisOwner(node));
      else if (isReference(node)) {
        const declaration = this.analysis.program.declarationOf(node);
        if (declaration && !contains(expression, declaration)) isSteady &&= !this.isChangedIn(declaration, root);
      }
      return isSteady;
    });
    return isSteady;
  }

  /** Whether a variable or parameter may hold a value that is not yet evaluated, so that each use must ask for it. */
  isDeferred(variable: ts.Node): boolean {
    if (!this.variables.has(variable)) this.variables.set(variable, this.mayDefer(variable));
    return this.variables.get(variable)!;
  }

  /** Whether another mention of the variable has a fallback. Where that is taken, this one must be missing too. */
  hasFallbackElsewhere(variable: ts.Node, mention: ts.Node): boolean {
    return !isGivenFallback(mention) && this.analysis.references.to(variable).some(isGivenFallback);
  }

  /** Whether the function that is called waits for this argument. */
  takesLater(call: ts.CallExpression | ts.NewExpression, index: number): boolean {
    const { program } = this.analysis;
    const declaration = program.declarationOf(call.expression);
    if (!declaration || this.writes.to(declaration).some(({ isAssignment }) => isAssignment)) return false;
    if (call.arguments!.slice(0, index + 1).some(ts.isSpreadElement)) return false;
    const callee = ts.isNewExpression(call)
      ? constructorAmong(ownLineageOf(program, call.expression))
      : functionNamedBy(program, call.expression);
    const parameter = callee && runtimeParameters(callee)[index];
    return !!parameter && !parameter.initializer && this.isDeferred(parameter);
  }

  /** A closure of the copied code counts too, since it may change the variables beside it. */
  private isChangedIn(declaration: ts.Node, root: ts.Node): boolean {
    if (this.writes.to(declaration).some(write => contains(root, write.node))) return true;
    if (declaration === root || !contains(root, declaration) || isModuleLevel(declaration)) return false;
    if (isFunction(initializerOf(declaration) ?? declaration)) return true;
    const users = this.analysis.references.to(declaration).map(({ parent }) => parent);
    return users.some(user => ts.isCallExpression(user) && this.mayChange(user, declaration));
  }

  private mayChange(call: ts.CallExpression, variable: ts.Node): boolean {
    const { program } = this.analysis;
    const callee = functionNamedBy(program, call.expression);
    const parameter =
      callee && runtimeParameters(callee)[call.arguments.findIndex(given => program.declarationOf(given) === variable)];
    return !!parameter && this.writes.to(parameter).some(({ isAssignment }) => !isAssignment);
  }

  private mayDefer(variable: ts.Node): boolean {
    if (ts.isParameter(variable)) {
      const owner = variable.parent;
      const isNamed =
        ts.isFunctionDeclaration(owner) ||
        ts.isConstructorDeclaration(owner) ||
        initializerOf(rewrap(owner).parent) !== undefined;
      if (!isNamed || variable.dotDotDotToken || readsArguments(owner)) return false;
    } else {
      if (!ts.isVariableDeclaration(variable) || !variable.initializer || isFunction(unwrap(variable.initializer)))
        return false;
      if (!ts.isVariableStatement(variable.parent.parent) || !(variable.parent.flags & ts.NodeFlags.Const))
        return false;
    }
    const { name } = variable;
    if (ts.isIdentifier(name)) return this.writes.to(variable).length === 0;
    if (ts.isVariableDeclaration(variable) && !this.canWait(variable.initializer!, variable.getSourceFile()))
      return false;
    const isPlain = (element: ts.BindingElement): boolean =>
      ts.isIdentifier(element.name) &&
      !element.dotDotDotToken &&
      keyText(element.propertyName ?? element.name) !== undefined &&
      this.writes.to(element).length === 0;
    return ts.isObjectBindingPattern(name) && name.elements.every(isPlain);
  }
}

function readsArguments(owner: ts.Node): boolean {
  return hasNode(owner, node => isReference(node) && node.text === 'arguments');
}

function isGivenFallback(mention: ts.Node): boolean {
  const node = rewrap(mention);
  return isOperator(node.parent, ts.SyntaxKind.QuestionQuestionToken) && node.parent.left === node;
}

/** The generator in `__awaiter(this, void 0, void 0, function* () { … })`, as tsc writes an async function. */
export function isCompiledAsync(node: ts.Node | undefined): node is ts.FunctionExpression {
  if (!node || !ts.isFunctionExpression(node) || !node.asteriskToken || !ts.isCallExpression(node.parent)) return false;
  return keyText(calleeName(node.parent)) === '__awaiter';
}

/** The function or field whose `this` a node sees. */
export function thisOwner(node: ts.Node): ts.Node {
  const owns = (above: ts.Node): boolean =>
    (isFunction(above) && !ts.isArrowFunction(above) && !isCompiledAsync(above)) ||
    ts.isClassElement(above) ||
    ts.isSourceFile(above);
  return ts.findAncestor(node, owns)!;
}

/** In a constructor or a field's initializer, and only read there. */
function isBeingBuilt(self: ts.Node): boolean {
  const owner = thisOwner(self);
  const { parent } = self;
  if (!ts.isConstructorDeclaration(owner) && !ts.isPropertyDeclaration(owner)) return false;
  // `this.shape = { ...this.shape, more }` would otherwise read itself.
  const target = ts.findAncestor(self, above => ts.isBinaryExpression(above) && !!writeAt(above.left)) as
    ts.BinaryExpression | undefined;
  return !writeAt(self) && target?.left.getText() !== parent.getText();
}
