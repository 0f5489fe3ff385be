// Writes down what must hold for a place to be reached, as a graph of tests that the evaluation decides.
import { ALWAYS, type Gate, NEVER } from '../../../model/slices.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached, cachedRecursively } from '../../../program/cached.js';
import { originsOf } from '../../../program/origins.js';
import { accessedName, excerpt, isAccess, isFunction, rewrap, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { type Guard, guardsOf, isRunOnce, partsOf, textOf } from '../slice/conditions.js';
import { isHandler } from '../slice/literals.js';
import type { Slicer } from '../slice/slicer.js';
import { type HandleUses, handleUsesOf, type Switch, switchAt } from './handles.js';
import { Liveness } from './liveness.js';
import { memberOf, type Unit, unitOf } from './units.js';

/** Conditions further out than this many functions are not looked for. */
const DEEPEST_CALL = 100;

export class Gates {
  readonly all: Gate[] = [{ all: [] }, { any: [] }];
  private readonly slicer: Slicer;
  private readonly analysis: Analysis;
  private readonly liveness: Liveness;
  private readonly ofUnits = new Map<Unit, number>();
  private readonly tests = [new Map<ts.Node, number>(), new Map<ts.Node, number>()];
  /** For each registration, and each call of a function that returns one, what becomes of its handle. */
  private readonly handles = new Map<ts.Node, HandleUses>();
  private readonly ofResults = new Map<Unit, number>();
  private readonly registering: Set<Unit>;
  private readonly later = new Map<number, boolean>();
  private loose?: Switch[];
  private depth = 0;

  constructor(slicer: Slicer, analysis: Analysis, servers: ts.Node[], sites: ts.Node[]) {
    this.slicer = slicer;
    this.analysis = analysis;
    this.liveness = new Liveness(analysis, servers, sites);
    const calls = new Set<ts.Node>(sites.filter(site => slicer.isServerCall(site)));
    this.registering = new Set([...calls].map(unitOf));
    const returning = new Set<Unit>();
    for (const call of calls) {
      this.handles.set(call, handleUsesOf(analysis, call));
      if (!this.handles.get(call)!.isReturned || returning.has(unitOf(call))) continue;
      returning.add(unitOf(call));
      for (const outer of this.callsOf(unitOf(call))) calls.add(outer);
    }
  }

  /** The place is reached, and what it registers is not switched off afterwards. */
  ofCall(node: ts.Node): number {
    return this.both([this.at(node), this.whileOn(node)]);
  }

  /** For the instances of a class whose methods register: each counts where it is seen to get such a call. */
  ofInstances(owner: ts.ClassLikeDeclaration): (made: ts.Node) => number {
    const methods = owner.members.filter(member => this.registering.has(member));
    const calls = methods.flatMap(method => this.callsOf(method)).filter(ts.isCallExpression);
    const receivers = calls.map(({ expression }) => {
      const callee = unwrap(expression);
      return isAccess(callee) ? originsOf(this.analysis, callee.expression) : [];
    });
    if (
      !receivers.flat().some(ts.isNewExpression) ||
      receivers.flat().some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword)
    )
      return () => ALWAYS;
    return made => {
      const own = calls.filter((_, index) => receivers[index]!.includes(made as ts.Expression));
      const holder = rewrap(made).parent;
      if (ts.isVariableDeclaration(holder) && !this.liveness.isLive(holder)) return NEVER;
      return own.length > 0
        ? this.either(own.map(call => this.at(call)))
        : this.add({ text: `whether it gets the call ${excerpt(calls[0]!)}` });
    };
  }

  /** For a definition that was found by its shape, which the server may or may not pick. */
  ofDefinition(node: ts.Node): number {
    const unit = ts.isClassLike(node) || ts.isSourceFile(node) ? node : unitOf(node);
    if (!this.liveness.isLive(unit)) return NEVER;
    const outside = this.liveness.fromOutside(unit);
    return this.add({ text: typeof outside === 'string' ? outside : 'a list that is made at run time' });
  }

  /** False for code that never runs, or only once a client calls something. */
  runsAtStart(node: ts.Node): boolean {
    return this.at(node) !== NEVER && !this.needsCall(this.at(node));
  }

  /** Whether the function builds or connects a server, so that it has run by the time there is a list. */
  startsServer(node: ts.Node): boolean {
    const unit = ts.isConstructorDeclaration(node) ? node.parent : node;
    return this.liveness.buildsIn(unit).length + this.liveness.connectsIn(unit).length > 0;
  }

  /** Whether the server loads the module. A text says what that depends on. */
  isLoaded(source: ts.SourceFile): boolean | string {
    const { program } = this.analysis;
    if (this.startsServer(source)) return true;
    const isImported = this.liveness.units.usesOf(source).length > 0;
    const gate = this.ofUnit(source);
    return gate !== NEVER && ((isImported && gate === ALWAYS) || `an import of ${program.locate(source).file}`);
  }

  private at(node: ts.Node): number {
    const unit = unitOf(node);
    const reached = this.ofUnit(unit);
    return reached === NEVER ? NEVER : this.both([reached, ...this.guardsAt(node).map(guard => this.ofGuard(guard))]);
  }

  ofUnit(unit: Unit): number {
    const known = this.ofUnits.get(unit);
    if (known !== undefined) return known;
    if (!this.liveness.isLive(unit)) return NEVER;
    if (this.liveness.buildsIn(unit).length > 0 || this.depth >= DEEPEST_CALL) return ALWAYS;
    // A function that calls itself is not reached any more often for it.
    this.ofUnits.set(unit, NEVER);
    this.depth++;
    const owner = memberOf(unit)?.parent;
    const gate = this.both([owner ? this.ofUnit(owner) : ALWAYS, this.ofUses(unit)]);
    this.depth--;
    this.ofUnits.set(unit, gate === NEVER ? ALWAYS : gate);
    return this.ofUnits.get(unit)!;
  }

  private ofUses(unit: Unit): number {
    if (this.answersCalls(unit)) return this.add({ text: 'a call of another tool', isLater: true });
    const gates: number[] = [];
    for (const use of this.liveness.units.usesOf(unit)) {
      gates.push(this.answersCalls(use) ? this.add({ text: 'a call of another tool', isLater: true }) : this.at(use));
      if (gates.at(-1) === ALWAYS) return ALWAYS;
    }
    if (this.liveness.connectsIn(unit).length > 0) return ALWAYS;
    const used = this.either(gates);
    const outside = this.liveness.fromOutside(unit);
    if (used !== NEVER && (ts.isSourceFile(unit) || outside !== true)) return used;
    return typeof outside === 'string' ? this.add({ text: outside }) : outside ? ALWAYS : NEVER;
  }

  /** Whether it is given as a tool's handler, and so runs only once clients have the first list. */
  private answersCalls(node: ts.Node): boolean {
    const { parent } = rewrap(node);
    if (ts.isSourceFile(node)) return false;
    if (isHandler(node) || isHandler(parent)) return true;
    if (!ts.isCallExpression(parent) || parent.arguments.at(-1) !== rewrap(node)) return false;
    // A list handler is a site, and the handler of any other request is none.
    return this.slicer.isServerCall(parent) !== (accessedName(unwrap(parent.expression)) === 'setRequestHandler');
  }

  /** Leaves out what decides whether there is a server at all, and what only keeps code from running twice. */
  private guardsAt(node: ts.Node): Guard[] {
    const guards = guardsOf(node).filter(guard => !guard.isFatal && !isRunOnce(guard));
    if (guards.length === 0) return guards;
    const unit = unitOf(node);
    const starts = [...this.liveness.buildsIn(unit), ...this.liveness.connectsIn(unit)];
    return without(guards, starts.flatMap(guardsOf));
  }

  private ofGuard({ test, wanted }: Guard): number {
    if (!ts.isExpression(test)) return this.add({ text: textOf(test) });
    return partsOf(test, wanted, {
      ask: (part, value) => cached(this.tests[Number(value)]!, part, () => this.ofTest(part, value)),
      join: (needsBoth, gates) => (needsBoth ? this.both(gates) : this.either(gates)),
    });
  }

  private ofTest(test: ts.Expression, wanted: boolean): number {
    const isLiteral = (node: ts.Node): boolean =>
      ts.isLiteralExpression(node) ||
      node.kind === ts.SyntaxKind.TrueKeyword ||
      node.kind === ts.SyntaxKind.FalseKeyword;
    // An object's member may be changed by whatever gets the object.
    const isFixed = (node: ts.Node): boolean =>
      this.analysis.sources
        .of(node)
        .every(source =>
          ts.isBinaryExpression(source) && source === node
            ? isFixed(source.left) && isFixed(source.right)
            : isLiteral(source) && !ts.isPropertyAssignment(rewrap(source).parent),
        );
    // Copying a test asks which of its variables' writes are reached, which may lead back to it.
    const fragment = this.slicer.queuedFragmentOf(test);
    return this.add({ text: textOf(test, wanted), test: fragment, wanted, isFixed: isFixed(test) });
  }

  /** Holds unless the registration's handle is removed or disabled at start. */
  private whileOn(call: ts.Node): number {
    const { switches = [], isReturned, isLost, isShared } = this.handles.get(call) ?? {};
    const isHere = ({ node }: Switch): boolean => !isShared && unitOf(node) === unitOf(call) && node.end >= call.end;
    let gate = isReturned ? this.ofResult(unitOf(call)) : ALWAYS;
    for (const { node, enables } of switches.filter(isHere).sort((a, b) => a.node.pos - b.node.pos)) {
      const guards = without(guardsOf(node), guardsOf(call)).filter(({ isFatal }) => !isFatal);
      const isOn = enables === true ? ALWAYS : enables ? this.ofGuard({ test: enables, wanted: true }) : NEVER;
      const runs = this.both(guards.map(guard => this.ofGuard(guard)));
      const isSkipped = this.either(guards.map(guard => this.ofGuard({ ...guard, wanted: !guard.wanted })));
      gate = this.either([this.both([gate, isSkipped]), this.both([runs, isOn])]);
    }
    const others = [...switches.filter(each => !isHere(each)), ...(isLost ? this.looseSwitches() : [])].filter(
      ({ node }) => this.liveness.isLive(unitOf(node)),
    );
    const off = others.find(({ node, enables }) => enables !== true && !this.isLater(node));
    const on = others.find(({ enables }) => enables !== false);
    if (off) gate = this.both([gate, this.add({ text: `whether ${excerpt(off.node)} runs` })]);
    return on && gate !== ALWAYS ? this.either([gate, this.add({ text: `whether ${excerpt(on.node)} runs` })]) : gate;
  }

  /** Holds if any caller leaves the handle on that the function returns. */
  private ofResult(unit: Unit): number {
    return cachedRecursively(this.ofResults, unit, ALWAYS, () => {
      const calls = this.callsOf(unit);
      return calls.length === 0 ? ALWAYS : this.either(calls.map(call => this.whileOn(call)));
    });
  }

  private callsOf(unit: Unit): ts.Node[] {
    return isFunction(unit) ? this.analysis.callers.of(unit).calls.map(({ node }) => node) : [];
  }

  /** The calls that may switch a handle which was put in a collection. */
  private looseSwitches(): Switch[] {
    const { members, program, sources } = this.analysis;
    const mayBeHandle = (read: ts.Node): boolean =>
      isAccess(read) && !program.packageOf(read) && !sources.of(read.expression).some(ts.isNewExpression);
    const followed = (): Set<ts.Node> =>
      new Set([...this.handles.values()].flatMap(({ switches }) => switches.map(({ node }) => node)));
    return (this.loose ??= ['disable', 'enable', 'remove']
      .flatMap(name => members.found(name).reads.filter(mayBeHandle))
      .flatMap(switchAt)
      .filter(({ node }) => !followed().has(node)));
  }

  /** Whether the place is in a handler or a listener. */
  private isLater(node: ts.Node): boolean {
    const isListener = (above: ts.Node): boolean => isFunction(above) && ts.isBinaryExpression(above.parent);
    return this.needsCall(this.at(node)) || !!ts.findAncestor(node, isListener);
  }

  private needsCall(id: number): boolean {
    return cached(this.later, id, () => {
      const gate = this.all[id]!;
      const needsCall = (inner: number): boolean => this.needsCall(inner);
      return 'all' in gate ? gate.all.some(needsCall) : 'any' in gate ? gate.any.every(needsCall) : !!gate.isLater;
    });
  }

  both(gates: number[]): number {
    const all = [...new Set(gates)].filter(gate => gate !== ALWAYS);
    return all.includes(NEVER) ? NEVER : all.length > 1 ? this.add({ all }) : (all[0] ?? ALWAYS);
  }

  private either(gates: number[]): number {
    const any = [...new Set(gates)].filter(gate => gate !== NEVER);
    return any.includes(ALWAYS) ? ALWAYS : any.length > 1 ? this.add({ any }) : (any[0] ?? NEVER);
  }

  private add(gate: Gate): number {
    return this.all.push(gate) - 1;
  }
}

function without(guards: Guard[], others: Guard[]): Guard[] {
  return guards.filter(({ test, wanted }) => !others.some(other => other.test === test && other.wanted === wanted));
}
