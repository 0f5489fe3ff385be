// Finds what must hold for a place to be reached, and for what it registers to stay in the list.
import { STORES } from '../../../adapters/schema-uses.js';
import { ALWAYS, NEVER } from '../../../model/slices.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached, cachedRecursively } from '../../../program/cached.js';
import { accessedName, excerpt, isAccess, isFunction, rewrap, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isBundledServer } from '../bundled.js';
import type { Site } from '../sites.js';
import { isHandler } from '../slice/literals.js';
import type { Slicer } from '../slice/slicer.js';
import { CaughtErrors } from './caught.js';
import { GateGraph } from './gate-graph.js';
import { type Guard, guardsOf, isRunOnce, opposite, without } from './guards.js';
import { type HandleUses, handleUsesOf, type Switch, switchAt } from './handles.js';
import { optionsAfter } from './indirect.js';
import { forwardingCalls, removalsFrom } from './interceptions.js';
import { Liveness } from './liveness.js';
import { memberOf, type Unit, unitOf } from './units.js';

/** Conditions further out than this many functions are not looked for. */
const DEEPEST_CALL = 100;

export class Gates {
  readonly graph: GateGraph;
  private readonly slicer: Slicer;
  private readonly analysis: Analysis;
  private readonly liveness: Liveness;
  private readonly caught: CaughtErrors;
  private readonly ofMethods = new Map<string, number>();
  private readonly ofUnits = new Map<Unit, number>();
  /** For each registration, and each call of a function that returns one, what becomes of its handle. */
  private readonly handles = new Map<ts.Node, HandleUses>();
  private readonly ofResults = new Map<Unit, number>();
  private readonly registering: Set<Unit>;
  private loose?: Switch[];
  private depth = 0;

  constructor(slicer: Slicer, analysis: Analysis, servers: ts.Node[], sites: ts.Node[]) {
    this.slicer = slicer;
    this.analysis = analysis;
    this.graph = new GateGraph(slicer, analysis);
    this.liveness = new Liveness(analysis, servers, sites);
    this.caught = new CaughtErrors(analysis, this.liveness);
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

  ofSite(site: Site): number {
    const isMethod = this.slicer.isServerCall(site.node) && site.form.syntax === 'method';
    return this.graph.both([
      this.ofCall(site.node),
      isMethod ? cached(this.ofMethods, site.method, () => this.ofMethod(site)) : ALWAYS,
    ]);
  }

  /** The calls that are sure to change a registration before there is a list. */
  updatesAtStart(): ts.Node[] {
    const updates = new Set([...this.handles.values()].flatMap(handle => handle.updates));
    return [...updates].filter(node => this.at(node) !== NEVER && !this.isLater(node));
  }

  /** The place is reached, and what it registers is not switched off afterwards. */
  ofCall(node: ts.Node): number {
    return this.graph.both([this.at(node), this.whileOn(node)]);
  }

  /** For the instances of a class whose methods register: each counts where it is seen to get such a call. */
  ofInstances(owner: ts.ClassLikeDeclaration): (made: ts.Node) => number {
    const methods = owner.members.filter(member => this.registering.has(member));
    const calls = methods.flatMap(method => this.callsOf(method)).filter(ts.isCallExpression);
    const receivers = calls.map(({ expression }) => {
      const callee = unwrap(expression);
      return isAccess(callee) ? this.analysis.sources.seen(callee.expression) : [];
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
        ? this.graph.either(own.map(call => this.at(call)))
        : this.graph.add({ text: `whether it gets the call ${excerpt(calls[0]!)}` });
    };
  }

  /** For a definition that was found by its shape, which the server may or may not pick. */
  ofDefinition(node: ts.Node): number {
    const unit = ts.isClassLike(node) || ts.isSourceFile(node) ? node : unitOf(node);
    if (!this.liveness.isLive(unit)) return NEVER;
    const outside = this.liveness.fromOutside(unit);
    return this.graph.add({ text: typeof outside === 'string' ? outside : 'a list that is made at run time' });
  }

  /** False for code that never runs, or only once a client calls something. */
  runsAtStart(node: ts.Node): boolean {
    return this.at(node) !== NEVER && !this.graph.needsCall(this.at(node));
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
    const reached = this.ofUnit(unitOf(node));
    return reached === NEVER ? NEVER : this.graph.both([reached, this.graph.ofGuards(this.guardsAt(node))]);
  }

  /** What may come between any call of a server's method and the list. */
  private ofMethod({ method, kind }: Site): number {
    const { analysis, liveness } = this;
    // One that calls the method in turn holds a site, and is evaluated for each registration.
    const overrides = analysis.libraries.methods.has(method) ? analysis.overrides.of(method).functions : [];
    const forwarded = overrides
      .filter(
        override => !this.registering.has(override) && !isBundledServer(override.parent) && liveness.isLive(override),
      )
      .map(override => forwardingCalls(analysis, override))
      .filter(calls => calls.length > 0)
      .map(calls => this.graph.either(calls.map(call => this.graph.ofGuards(this.guardsAt(call)))));
    const followed = this.followedSwitches();
    const removal = (STORES[kind] ? removalsFrom(analysis, STORES[kind]) : []).find(
      node =>
        !followed.has(node) &&
        !ts.findAncestor(node, isBundledServer) &&
        liveness.isLive(unitOf(node)) &&
        !this.isLater(node),
    );
    return this.graph.both([
      ...forwarded,
      removal ? this.graph.add({ text: `whether ${excerpt(removal)} runs` }) : ALWAYS,
    ]);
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
    const gate = this.graph.both([owner ? this.ofUnit(owner) : ALWAYS, this.ofUses(unit)]);
    this.depth--;
    this.ofUnits.set(unit, gate === NEVER ? ALWAYS : gate);
    return this.ofUnits.get(unit)!;
  }

  private ofUses(unit: Unit): number {
    if (this.answersCalls(unit)) return this.graph.add({ text: 'a call of another tool', isLater: true });
    const gates: number[] = [];
    for (const use of this.liveness.units.usesOf(unit)) {
      gates.push(
        this.answersCalls(use)
          ? this.graph.add({ text: 'a call of another tool', isLater: true })
          : this.ofUse(unit, use),
      );
      if (gates.at(-1) === ALWAYS) return ALWAYS;
    }
    if (this.liveness.connectsIn(unit).length > 0) return ALWAYS;
    const used = this.graph.either(gates);
    const outside = this.liveness.fromOutside(unit);
    if (used !== NEVER && (ts.isSourceFile(unit) || outside !== true)) return used;
    return typeof outside === 'string' ? this.graph.add({ text: outside }) : outside ? ALWAYS : NEVER;
  }

  private ofUse(unit: Unit, use: ts.Node): number {
    const reached = this.at(use);
    if (reached === NEVER) return NEVER;
    const options = optionsAfter(this.analysis, unit, use).map(guards => this.graph.ofGuards(this.thatMatter(guards)));
    return this.graph.both([reached, this.graph.either(options)]);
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

  private guardsAt(node: ts.Node): Guard[] {
    return this.thatMatter([...guardsOf(node), ...this.caught.guardsAt(node)]);
  }

  /** Leaves out what decides whether there is a server at all, and what only keeps code from running twice. */
  private thatMatter(guards: Guard[]): Guard[] {
    return guards.filter(guard => {
      const { test, otherwise } = guard;
      if (otherwise === 'exits' || (otherwise && !this.caught.isSurvived(test)) || isRunOnce(guard)) return false;
      const unit = unitOf(test.parent);
      const starts = [...this.liveness.buildsIn(unit), ...this.liveness.connectsIn(unit)];
      return (
        without(
          [guard],
          starts.flatMap(start => guardsOf(start)),
        ).length > 0
      );
    });
  }

  /** Holds unless the registration's handle is removed or disabled at start. */
  private whileOn(call: ts.Node): number {
    const { switches = [], isReturned, isLost, isShared } = this.handles.get(call) ?? {};
    const isHere = ({ node }: Switch): boolean => !isShared && unitOf(node) === unitOf(call) && node.end >= call.end;
    let gate = isReturned ? this.ofResult(unitOf(call)) : ALWAYS;
    for (const { node, enables } of switches.filter(isHere).sort((a, b) => a.node.pos - b.node.pos)) {
      const guards = without(guardsOf(node), guardsOf(call)).filter(({ otherwise }) => !otherwise);
      const isOn = enables === true ? ALWAYS : enables ? this.graph.ofGuard({ test: enables, wanted: true }) : NEVER;
      const runs = this.graph.ofGuards(guards);
      const isSkipped = this.graph.either(guards.map(guard => this.graph.ofGuard(opposite(guard))));
      gate = this.graph.either([this.graph.both([gate, isSkipped]), this.graph.both([runs, isOn])]);
    }
    const others = [...switches.filter(each => !isHere(each)), ...(isLost ? this.looseSwitches() : [])].filter(
      ({ node }) => this.liveness.isLive(unitOf(node)),
    );
    const off = others.find(({ node, enables }) => enables !== true && !this.isLater(node));
    const on = others.find(({ enables }) => enables !== false);
    if (off) gate = this.graph.both([gate, this.graph.add({ text: `whether ${excerpt(off.node)} runs` })]);
    return on && gate !== ALWAYS
      ? this.graph.either([gate, this.graph.add({ text: `whether ${excerpt(on.node)} runs` })])
      : gate;
  }

  /** Holds if any caller leaves the handle on that the function returns. */
  private ofResult(unit: Unit): number {
    return cachedRecursively(this.ofResults, unit, ALWAYS, () => {
      const calls = this.callsOf(unit);
      return calls.length === 0 ? ALWAYS : this.graph.either(calls.map(call => this.whileOn(call)));
    });
  }

  private callsOf(unit: Unit): ts.Node[] {
    return isFunction(unit) ? this.analysis.calls.callersOf(unit).calls.map(({ node }) => node) : [];
  }

  /** The calls that may switch a handle which was put in a collection. */
  private looseSwitches(): Switch[] {
    const { members, program, sources } = this.analysis;
    const mayBeHandle = (read: ts.Node): boolean =>
      isAccess(read) && !program.packageOf(read) && !sources.of(read.expression).some(ts.isNewExpression);
    return (this.loose ??= ['disable', 'enable', 'remove']
      .flatMap(name => members.found(name).reads.filter(mayBeHandle))
      .flatMap(switchAt)
      .filter(({ node }) => !this.followedSwitches().has(node)));
  }

  private followedSwitches(): Set<ts.Node> {
    return new Set([...this.handles.values()].flatMap(({ switches }) => switches.map(({ node }) => node)));
  }

  /** Whether the place is in a handler or a listener. */
  private isLater(node: ts.Node): boolean {
    const isListener = (above: ts.Node): boolean => isFunction(above) && ts.isBinaryExpression(above.parent);
    return this.graph.needsCall(this.at(node)) || !!ts.findAncestor(node, isListener);
  }
}
