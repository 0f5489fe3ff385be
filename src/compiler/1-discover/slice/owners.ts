// The call edges by which a parameter, a loop's variable or `this` gets its values. A site is evaluated once for each.
import type { Cause } from '../../../model/reasons.js';
import { type CallEdge, type Definition, type Owner, REST } from '../../../model/slices.js';
import type { Analysis } from '../../../program/analysis.js';
import { constructorAmong, familyOf, holderOf, ownLineageOf, subclassesOf } from '../../../program/classes.js';
import type { Call } from '../../../program/flow/forward.js';
import type { Variable } from '../../../program/scopes.js';
import {
  calleeName,
  enclosingFunction,
  excerpt,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  iteratedBy,
  rewrap,
  runtimeParameters,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { functionNamedBy } from '../../../program/program.js';
import type { Changes } from './changes.js';
import { guardOf } from './conditions.js';
import { readInstance } from './fields.js';
import { Copier } from './fragment.js';
import { failure, operand } from './operands.js';
import { thisOwner } from './laziness.js';
import { isHandler } from './literals.js';
import { type ShapeMatch, shapeMatchesOf, shapeOf } from './shape-matches.js';
import type { Slicer } from './slicer.js';

const THIS = -1;

export class Owners {
  readonly all: Owner[] = [];
  readonly shapeMatches: Definition[][] = [];
  private readonly shapes = new Map<string, number>();
  private readonly slicer: Slicer;
  private readonly analysis: Analysis;
  private readonly ids = new Map<ts.Node, number>();
  private readonly calls = new Map<ts.Node, Call[]>();
  private readonly changes: Changes;
  private readonly filled = new Set<string>();
  private shared?: Set<ts.Node>;

  constructor(slicer: Slicer, analysis: Analysis, changes: Changes) {
    this.changes = changes;
    this.slicer = slicer;
    this.analysis = analysis;
  }

  /** The code that reads a function's argument. */
  argument(callee: FunctionNode, index: number, variable?: Variable): string {
    const id = this.ofFunction(callee, variable);
    if (!this.filled.has(`${id} ${index}`)) {
      this.filled.add(`${id} ${index}`);
      this.callsOf(callee).forEach((call, position) => {
        if (!call.collection) this.all[id]!.edges[position]!.args[index] = this.slicer.add(this.given(call, index));
      });
      if (variable) this.addShapeMatches(id, index, variable);
    }
    return readArgument(id, index);
  }

  /** The code that reads a rest parameter. */
  rest(callee: FunctionNode, index: number): string {
    return this.argument(callee, REST - index);
  }

  /** The code that reads a variable of a loop's head. */
  element(loop: ts.IterationStatement, variable: ts.VariableDeclaration): string {
    const id = this.ofLoop(loop)!;
    const index = (variable.parent as ts.VariableDeclarationList).declarations.indexOf(variable);
    if (ts.isForOfStatement(loop)) this.addShapeMatches(id, index, variable);
    return readArgument(id, index);
  }

  /** The code that reads each element of an array in turn. */
  eachOf(collection: ts.Expression, code: () => string): string {
    const edges = [{ args: {}, collection: this.slicer.add(code()), isCallback: true }];
    return readArgument(this.all.push({ edges, unknown: this.cause('no-value', collection) }) - 1, 0);
  }

  /** Undefined for a `while` loop, whose rounds cannot be listed apart from its body. */
  ofLoop(loop: ts.Node): number | undefined {
    if (isFunction(loop)) return iteratedBy(loop) && this.ofFunction(loop);
    if (!ts.isForOfStatement(loop) && !ts.isForInStatement(loop) && !ts.isForStatement(loop)) return undefined;
    const head = loop.initializer;
    if (!head || !ts.isVariableDeclarationList(head)) return undefined;
    return this.owner(loop, this.cause('no-value', head), () => [
      { args: {}, collection: this.slicer.add(this.roundsOf(loop, head)) },
    ]);
  }

  /** The code that reads `this`, from outside the class or the object that it belongs to. */
  self(node: ts.Node): string {
    const member = thisOwner(node);
    const { parent } = member;
    if (parent && ts.isObjectLiteralExpression(parent)) return this.slicer.cellOf(parent);
    if (!parent || !ts.isClassLike(parent))
      return failure(this.cause('unsupported', isAccess(node.parent) ? node.parent : node));
    if (hasModifier(member, ts.SyntaxKind.StaticKeyword)) return this.slicer.read(holderOf(parent), node);
    const family = familyOf(this.analysis.references, parent);
    const instances = (): CallEdge[] => {
      const gateOf = this.slicer.gates.ofInstances(parent);
      return family.flatMap(kind => this.instancesOf(kind, gateOf));
    };
    const code = ts.isConstructorDeclaration(member)
      ? this.argument(member, THIS)
      : readArgument(this.owner(parent, this.cause('no-value', node.parent), instances), THIS);
    return readInstance(this.slicer, this.analysis, this.changes, { node, family, code });
  }

  /** The code for a call's arguments. A function that comes last is taken for the handler, which no schema needs. */
  listOf(args: readonly ts.Expression[], endsWithHandler: boolean): string {
    const isLeftOut = (node: ts.Expression): boolean =>
      node === args.at(-1) && (isFunction(unwrap(node)) || (endsWithHandler && !ts.isSpreadElement(node)));
    return `[${args.map(node => (isLeftOut(node) ? '() => {}' : this.slicer.copy(node))).join(', ')}]`;
  }

  /** The edge of one call. Undefined if the function is not known to be called there. */
  edgeTo(callee: FunctionNode, call: ts.Node): { owner: number; edge: number } | undefined {
    const edge = this.callsOf(callee).findIndex(({ node }) => node === call);
    return edge === -1 ? undefined : { owner: this.ofFunction(callee), edge };
  }

  private owner(node: ts.Node, unknown: Cause, findEdges: () => CallEdge[], isOpen = false): number {
    if (!this.ids.has(node)) {
      const owner: Owner = { edges: [], unknown, isOpen };
      this.ids.set(node, this.all.push(owner) - 1);
      owner.edges = findEdges();
    }
    return this.ids.get(node)!;
  }

  /** Wrappers named like the SDK's method all seem to call each other. Each is evaluated with the outermost calls. */
  private callsOf(callee: FunctionNode): Call[] {
    // A handler's arguments come from a request.
    if (isHandler(callee) || isHandler(rewrap(callee).parent)) return [];
    const isSite = ({ node }: Call): boolean => this.slicer.isServerCall(node);
    const isInWrapper = ({ node }: Call): boolean => {
      const owner = enclosingFunction(node);
      return !!owner && this.analysis.calls.callersOf(owner).calls.some(isSite);
    };
    if (!this.calls.has(callee))
      this.calls.set(
        callee,
        this.analysis.calls.callersOf(callee).calls.filter(call => !isSite(call) || !isInWrapper(call)),
      );
    return this.calls.get(callee)!;
  }

  private ofFunction(callee: FunctionNode, variable?: Variable): number {
    const calls = this.callsOf(callee);
    const { isComplete } = this.analysis.calls.callersOf(callee);
    const unknown = this.cause('parameter', variable?.name ?? runtimeParameters(callee)[0]?.name ?? callee, callee);
    return this.owner(callee, unknown, () => calls.map(call => this.edgeOf(call, callee)), !isComplete);
  }

  private edgeOf({ node, collection, via }: Call, callee?: FunctionNode): CallEdge {
    const { slicer } = this;
    const guard = [guardOf(node, part => slicer.copy(part)), callee && this.dispatchOf(node, callee)]
      .filter(Boolean)
      .join(' && ');
    const implies = via.flatMap(({ callee: other, node: call }) => this.edgeTo(other, call) ?? []);
    const common = {
      args: {},
      implies,
      gate: slicer.gates.ofCall(node),
      guard: guard ? slicer.add(guard) : undefined,
    };
    if (collection) return { ...common, collection: slicer.fragmentOf(collection), isCallback: true };
    return { ...common, location: this.analysis.program.locate(ts.isCallExpression(node) ? calleeName(node) : node) };
  }

  /** A method is matched by its name. In `tool.add(server, tool.name)`, the other tools have an `add` of their own. */
  private dispatchOf(call: Call['node'], callee: FunctionNode): string | undefined {
    const { slicer } = this;
    const isNamed = functionNamedBy(slicer.program, call.expression) === callee;
    const mark = !isNamed && ts.isCallExpression(call) && !slicer.isServerCall(call) && slicer.markOf(callee);
    if (!mark || !this.sharedCalls().has(call)) return undefined;
    return `__s.mayRun(() => (${slicer.copy(call.expression)}), ${mark})`;
  }

  /** The calls that seem to run several registering functions. */
  private sharedCalls(): Set<ts.Node> {
    if (this.shared) return this.shared;
    const seen = new Set<ts.Node>();
    const calls = [...this.slicer.registering].flatMap(owner =>
      this.analysis.calls.callersOf(owner).calls.map(({ node }) => node),
    );
    return (this.shared = new Set(calls.filter(node => seen.has(node) || !seen.add(node))));
  }

  private given({ node, args }: Call, index: number): string {
    if (index === THIS) return ts.isNewExpression(node) ? this.slicer.copy(node) : this.self(node.expression);
    const list = (): string => this.listOf(args, this.slicer.endsWithHandler(node));
    if (index <= REST) return `${list()}.slice(${REST - index})`;
    if (args.slice(0, index + 1).some(ts.isSpreadElement)) return `${list()}[${index}]`;
    return args[index] ? this.slicer.copy(args[index]) : 'undefined';
  }

  /** Code for a list of rounds, each with the values of the loop's variables. */
  private roundsOf(
    loop: ts.ForOfStatement | ts.ForInStatement | ts.ForStatement,
    head: ts.VariableDeclarationList,
  ): string {
    if (ts.isForOfStatement(loop))
      return `(function* () { for (const item of (${this.slicer.copy(loop.expression)})) yield [item]; })()`;
    if (ts.isForInStatement(loop)) return `Object.keys(${this.slicer.copy(loop.expression)}).map(key => [key])`;
    const { print } = new Copier(this.slicer, loop);
    const parts = [head, loop.condition, loop.incrementor].map(part => (part ? print(part) : ''));
    return `(function* () { for (${parts.join('; ')}) yield [${head.declarations.map(({ name }) => name.getText()).join(', ')}]; })()`;
  }

  /** Each `new` that names the class. One that is only handed around is built with arguments that have no value. */
  private instancesOf(kind: ts.ClassLikeDeclaration, gateOf: (made: ts.Node) => number): CallEdge[] {
    const { slicer } = this;
    const { program } = this.analysis;
    const { calls, isComplete } = this.analysis.calls.callersOf(kind);
    const edges = calls.map(call => ({
      ...this.edgeOf(call),
      args: { [THIS]: slicer.fragmentOf(call.node) },
      gate: slicer.gates.graph.both([slicer.gates.ofCall(call.node), gateOf(call.node)]),
    }));
    const isLeaf = subclassesOf(this.analysis.references, kind).length === 0;
    if (edges.length > 0 || hasModifier(kind, ts.SyntaxKind.AbstractKeyword) || (isComplete && !isLeaf)) return edges;
    const args = { [THIS]: slicer.add(this.blankInstance(kind)) };
    return [
      {
        location: program.locate(kind.name ?? kind),
        args,
        gate: slicer.gates.graph.both([slicer.gates.ofUnit(kind), gateOf(kind)]),
      },
    ];
  }

  private blankInstance(kind: ts.ClassLikeDeclaration): string {
    const { laziness } = this.slicer;
    const constructor = constructorAmong(ownLineageOf(this.analysis.program, kind));
    const args = (constructor ? runtimeParameters(constructor) : []).map(parameter => {
      const code = failure(this.cause('parameter', parameter.name));
      return parameter.initializer ? 'undefined' : laziness.isDeferred(parameter) ? `__s.later(() => ${code})` : code;
    });
    return `new (${this.slicer.read(holderOf(kind), kind)})(${args.join(', ')})`;
  }

  private addShapeMatches(id: number, argument: number, variable: Variable): void {
    const owner = this.all[id]!;
    const mayNeedThem =
      owner.isOpen || owner.edges.length === 0 || owner.edges.some(edge => edge.collection !== undefined);
    const shape = !owner.shapeMatches && mayNeedThem && shapeOf(this.analysis, variable);
    if (!shape) return;
    const key = JSON.stringify(shape);
    if (!this.shapes.has(key)) {
      const definitions: Definition[] = [];
      this.shapes.set(key, this.shapeMatches.push(definitions) - 1);
      for (const { node, key: name } of shapeMatchesOf(this.analysis, shape))
        definitions.push({
          name,
          location: this.analysis.program.locate(node),
          fragment: this.slicer.add(this.valueOf(node)),
          gate: this.slicer.gates.ofDefinition(node),
        });
    }
    const list = this.shapes.get(key)!;
    if (this.shapeMatches[list]!.length > 0) owner.shapeMatches = { argument, list, isEntry: shape.isEntry };
  }

  private valueOf(node: ShapeMatch): string {
    const { slicer } = this;
    if (ts.isSourceFile(node))
      return slicer.link({ kind: 'module', file: this.analysis.program.fileOf(node) }, node, node)!;
    if (ts.isClassDeclaration(node)) return this.blankInstance(node);
    // `const tool = define({ … })` stands for what `define` makes of it.
    const holder = ts.findAncestor(node.parent, above => !ts.isExpression(above));
    const value =
      holder &&
      (ts.isVariableDeclaration(holder)
        ? holder.initializer
        : ts.isExportAssignment(holder)
          ? holder.expression
          : undefined);
    const whole = value && unwrap(value);
    const isWhole =
      whole === node ||
      (whole &&
        ts.isCallExpression(whole) &&
        ts.isIdentifier(whole.expression) &&
        whole.arguments[0] &&
        unwrap(whole.arguments[0]) === node);
    return isWhole ? slicer.read(holder!, node.getSourceFile().endOfFileToken) : slicer.cellOf(node);
  }

  private cause(kind: 'parameter' | 'no-value' | 'unsupported', node: ts.Node, place = node): Cause {
    return { kind, code: excerpt(node), at: this.analysis.program.where(place) };
  }
}

function readArgument(owner: number, index: number): string {
  return `__s.argument(${operand({ owner })}, ${index})`;
}
