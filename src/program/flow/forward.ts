// Follows a function forward along the instructions of lower.ts, to the calls that may run it.
import type { Analysis } from '../analysis.js';
import {
  accessedName,
  callOf,
  contains,
  type FunctionNode,
  isFunction,
  isIterating,
  isOperator,
  keyText,
  rewrap,
  runtimeParameters,
  unwrap,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { ANY, type Part, readerOf } from './lower.js';

export interface Call {
  node: ts.CallExpression | ts.NewExpression;
  args: readonly ts.Expression[];
  /** Set where `forEach` or `map` makes the call, for each element of this. */
  collection?: ts.Expression;
  /** The calls of other functions that handed this one in or out. Their parameters go with it. */
  via: { callee: FunctionNode; node: ts.Node }[];
}

export interface Callers {
  calls: Call[];
  /** False where the function also goes somewhere that cannot be followed. */
  isComplete: boolean;
}

/** A function on its way to a call, with the arguments that `bind` gave it. */
interface Trail {
  bound: readonly ts.Expression[];
  via: Call['via'];
  /** Set while it travels in an array, as in `return [add, tools]`. */
  position?: number;
}

/** Matching by name can lead through most of a large project, which would overflow the stack. */
const MOST_STEPS = 200;
/** Each match by name adds calls that are none. A real wrapper goes by a few names, so a search ends after these. */
const MOST_NAMES = 8;

export class CallSearch {
  private readonly analysis: Analysis;
  private readonly target: FunctionNode | ts.ClassLikeDeclaration;
  private readonly result: Callers;
  private readonly nesting: { depth: number };
  private readonly visited = new Set<ts.Node>();
  private readonly names = new Set<string>();

  /** `result` is filled as calls are found, since a search that this one starts may ask for it. */
  constructor(analysis: Analysis, target: CallSearch['target'], result: Callers, nesting: { depth: number }) {
    this.analysis = analysis;
    this.target = target;
    this.result = result;
    this.nesting = nesting;
  }

  run(): void {
    const { target } = this;
    const start: Trail = { bound: [], via: [] };
    if (ts.isMethodDeclaration(target)) this.followMember(keyText(target.name) ?? target.name.getText(), start);
    else this.follow(target, start);
  }

  /** `holder` is an expression that gives the function, or a declaration that holds it. */
  private follow(holder: ts.Node, trail: Trail): void {
    if (!ts.isExpression(holder)) return this.followUses(holder, trail);
    const node = rewrap(holder) as ts.Expression;
    if (this.visited.has(node)) return;
    if (this.nesting.depth >= MOST_STEPS) return this.lose();
    this.visited.add(node);
    this.nesting.depth++;
    this.step(node, trail);
    this.nesting.depth--;
  }

  private followUses(declaration: ts.Node, trail: Trail): void {
    const { references } = this.analysis;
    if (references.escapeThroughModule(declaration)) this.lose();
    for (const reference of references.to(declaration)) this.follow(reference, trail);
  }

  private step(node: ts.Expression, trail: Trail): void {
    const reader = readerOf(node);
    const instruction = this.analysis.instructionOf(reader);
    if (isFunction(reader)) this.followResult(reader, trail);
    else if (trail.position !== undefined) this.unpack(reader, trail);
    else if (ts.isCallExpression(reader) || ts.isNewExpression(reader)) this.followCall(reader, node, trail);
    else if (ts.isPropertyDeclaration(reader)) this.followMember(keyText(reader.name), trail);
    else if (isOperator(reader, ts.SyntaxKind.EqualsToken)) this.followAssignment(reader, node, trail);
    else if (instruction?.op === 'build') this.followPart(reader, instruction.parts, node, trail);
    else if (instruction?.op === 'load') this.followMethod(reader, instruction.key, trail);
    else if ((instruction?.op === 'copy' ? instruction.from : instruction?.fallback)?.includes(node))
      this.follow(reader, trail);
  }

  private followResult(callee: FunctionNode, trail: Trail): void {
    const { calls, isComplete } = this.analysis.calls.callersOf(callee);
    if (!isComplete) this.lose();
    for (const { node } of calls) this.follow(node, { ...trail, via: [...trail.via, { callee, node }] });
  }

  private unpack(holder: ts.Node, { position, ...trail }: Trail): void {
    const pattern = ts.isVariableDeclaration(holder) && ts.isArrayBindingPattern(holder.name) ? holder.name : undefined;
    const element = pattern?.elements[position!];
    if (!pattern || pattern.elements.some(one => ts.isBindingElement(one) && one.dotDotDotToken)) this.lose();
    else if (element && ts.isBindingElement(element)) this.follow(element, trail);
  }

  private followCall(call: Call['node'], node: ts.Expression, trail: Trail): void {
    if (call.expression === node) return this.add(call, call.arguments ?? [], trail);
    if (ts.isNewExpression(call)) return this.lose();
    const method = unwrap(call.expression);
    if (isIterating(method)) return this.add(call, [], trail, method.expression);
    const likely = this.analysis.calls.likelyCalleesOf(method);
    const callees = likely.length <= 1 || this.mayMatch(accessedName(method)!) ? likely : [];
    if (callees.length === 0) this.lose();
    for (const callee of callees) {
      const parameter = runtimeParameters(callee)[call.arguments.indexOf(node)];
      if (parameter) this.follow(parameter, { ...trail, via: [...trail.via, { callee, node: call }] });
      else this.lose();
    }
  }

  private followAssignment({ left, right }: ts.BinaryExpression, node: ts.Expression, trail: Trail): void {
    if (right !== node) return;
    const variable = this.analysis.program.declarationOf(left);
    if (variable) this.followUses(variable, trail);
    else this.followMember(accessedName(unwrap(left)), trail);
  }

  private followPart(literal: ts.Node, parts: Part[], node: ts.Expression, trail: Trail): void {
    const position = parts.findIndex(({ value }) => value === node);
    const key = parts[position]?.key;
    if (ts.isObjectLiteralExpression(literal)) return key === undefined ? undefined : this.followMember(key, trail);
    if (parts.some(({ value }) => ts.isSpreadElement(value))) this.lose();
    else this.follow(literal, { ...trail, position });
  }

  /** One of the methods that every function has. */
  private followMethod(access: ts.Node, name: string, trail: Trail): void {
    const call = callOf(access);
    const args = call?.arguments.slice(1) ?? [];
    if (call && name === 'call') this.add(call, args, trail);
    else if (call && name === 'bind') this.follow(call, { ...trail, bound: [...trail.bound, ...args] });
    else if (name === 'apply') this.lose();
  }

  private followMember(name: string | undefined, trail: Trail): void {
    if (name === undefined || name === ANY || !this.mayMatch(name)) return this.lose();
    for (const reader of this.analysis.members.found(name).reads)
      if (ts.isBindingElement(reader) || this.mayCall(reader as ts.AccessExpression)) this.follow(reader, trail);
  }

  /** False where a member of the right name is plainly another's, or is called with too many arguments. */
  private mayCall(access: ts.AccessExpression): boolean {
    const parameters = isFunction(this.target) ? runtimeParameters(this.target) : undefined;
    const most = !parameters || parameters.at(-1)?.dotDotDotToken ? Infinity : parameters.length;
    return (callOf(access)?.arguments.length ?? 0) <= most && this.analysis.calls.mayRead(access, this.target);
  }

  private mayMatch(name: string): boolean {
    return this.names.has(name) || (this.names.size < MOST_NAMES && !!this.names.add(name));
  }

  private add(node: Call['node'], args: Call['args'], { bound, via }: Trail, collection?: ts.Expression): void {
    if (ts.isClassLike(this.target) || !contains(this.target, node))
      this.result.calls.push({ node, args: [...bound, ...args], via, collection });
  }

  private lose(): void {
    this.result.isComplete = false;
  }
}
