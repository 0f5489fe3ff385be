// Traces a value back along the instructions of lower.ts, to the expressions that it comes from.
import type { Analysis } from '../analysis.js';
import { cached, TrailCache } from '../cached.js';
import { isVar } from '../scopes.js';
import { accessedName, isAccess, isPlainFunction, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { ANY, bare, type Instruction, type Part, RESULT } from './lower.js';

const LONGEST_PATH = 8;

/** What is read from `node` along the keys of `path`. */
type Read = [node: ts.Node, path: string[]];
type Receive = Extract<Instruction, { op: 'receive' }>;

/** The functions that a search has entered, each with the calls that led in and the parameters that it has read. */
type Entered = Map<ts.Node, { calls: Set<ts.CallExpression>; reads: [index: number, path: string[]][] }>;

export class Sources {
  private readonly analysis: Analysis;
  private readonly known = new TrailCache<ts.Node, ts.Node[]>();
  private readonly firstHolders = new Map<ts.Node, ts.Node>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /**
   * All that may give the value, so a proof can rest on it. The trail ends before any step that could miss something,
   * as at a variable that is assigned, and that node is then the source.
   */
  of(start: ts.Node): ts.Node[] {
    const node = bare(start);
    return this.known.answer(node, [node], () => {
      const earlier = this.stepBack(node);
      return earlier ? [...new Set(earlier.flatMap(other => this.of(other)))] : [node];
    });
  }

  /**
   * The expressions that are seen to give `start` its value, or that of its property `key`. It takes every step, also
   * through tables and loops, so it may miss some. A call is entered only to read a part of its result.
   */
  seen(start: ts.Expression, key?: string, stopsAt?: (node: ts.Expression) => boolean): ts.Expression[] {
    const found = new Set<ts.Expression>();
    const visited = new Map<ts.Node, Set<string>>();
    const entered: Entered = new Map();
    const pending: Read[] = [[start, key === undefined ? [] : [key]]];
    for (let read = pending.pop(); read; read = pending.pop()) {
      const [written, path] = read;
      const node = stopsAt || entered.has(written.parent) ? bare(written) : this.firstHolder(bare(written));
      const paths = cached(visited, node, () => new Set<string>());
      if (path.length > LONGEST_PATH || paths.has(path.join())) continue;
      // Each mention opens its declaration again, which keeps the order within a cycle of calls.
      if (ts.isExpression(node)) paths.add(path.join());
      const isStop = path.length === 0 && ts.isExpression(node) && stopsAt?.(node);
      const earlier = isStop ? undefined : this.anyStep(node, path, entered);
      // Reversed, so that what is found comes in the order of the source.
      if (earlier) for (const next of earlier.reverse()) pending.push(next);
      else if (ts.isExpression(node)) found.add(node);
    }
    return [...found];
  }

  /** One step of `of`. Undefined unless these are all the places from which the node gets its value. */
  stepBack(node: ts.Node): ts.Node[] | undefined {
    const instruction = this.analysis.instructionOf(node);
    if (!instruction || instruction.op === 'build' || !this.isExact(node, instruction)) return undefined;
    if (instruction.op === 'copy') return instruction.from;
    if (instruction.op === 'receive') return [...this.argumentsFor(instruction), ...instruction.fallback];
    const { from, key } = instruction;
    const values = this.of(from).map(holder => this.sureParts(holder, key));
    if (!values.every(value => value !== undefined)) return undefined;
    return key === RESULT || (values.length > 0 && !this.analysis.members.isAssigned(key)) ? values.flat() : undefined;
  }

  /** Whether no other code can give the node a value than what its instruction names. */
  private isExact(node: ts.Node, instruction: Instruction): boolean {
    const { program, references, calls } = this.analysis;
    if (instruction.op === 'load') return ts.isPropertyAccessExpression(node) || ts.isCallExpression(node);
    if (instruction.op === 'receive') {
      const direct = calls.directCallersOf(instruction.owner);
      const isSpread = direct.calls.some(call => call.arguments.some(ts.isSpreadElement));
      const isRest = ts.isParameter(node) && !!node.dotDotDotToken;
      return direct.isClosed && direct.calls.length > 0 && !isSpread && !isRest;
    }
    if (!ts.isExpression(node)) return !ts.isBindingElement(node) && !isVar(node.parent);
    const declaration = program.declarationOf(node);
    if (!declaration) return true;
    const mayBeAnother = references.isConditional(declaration) && declaration.getSourceFile() !== node.getSourceFile();
    return !mayBeAnother && !references.reassignment(declaration);
  }

  private sureParts(holder: ts.Node, key: string): ts.Node[] | undefined {
    if (key === RESULT) return isPlainFunction(holder) ? this.partsOf(holder).map(({ value }) => value) : undefined;
    if (!ts.isObjectLiteralExpression(holder)) return undefined;
    // A later spread or computed key may replace it.
    const part = this.partsOf(holder).findLast(other => [key, ANY, undefined].includes(other.key));
    return part?.key === key && !ts.isAccessor(part.value) ? [part.value] : undefined;
  }

  /** Undefined where the node itself is what was looked for. */
  private anyStep(node: ts.Node, path: string[], entered: Entered): Read[] | undefined {
    const instruction = this.analysis.instructionOf(node);
    if (instruction?.op === 'copy') return instruction.from.map(from => [from, path]);
    if (instruction?.op === 'load' && !ts.isCallExpression(node))
      return [[instruction.from, [instruction.key, ...path]]];
    if (instruction?.op === 'receive') {
      // A trail that has entered a function by a call leaves it by that call's arguments.
      const entry = entered.get(instruction.owner);
      entry?.reads.push([instruction.index, path]);
      return this.argumentsFor(instruction, entry && [...entry.calls]).map(argument => [argument, path]);
    }
    const [key, ...rest] = path;
    if (key === undefined || (key === 'shape' && this.analysis.schemas.isSchema(node))) return undefined;
    if (ts.isCallExpression(node)) return this.intoCall(node, path, entered);
    const parts = this.partsOf(node).filter(part => part.key !== RESULT);
    const own = key === ANY ? undefined : parts.findLast(part => part.key === key);
    return (own ? [own] : parts).flatMap((part): Read[] => {
      if (part.key === undefined) return [[part.value, path]];
      return own || key === ANY || part.key === ANY ? [[part.value, rest]] : [];
    });
  }

  private intoCall(call: ts.CallExpression, path: string[], entered: Entered): Read[] {
    const argument = (index: number, read: string[]): Read[] =>
      call.arguments[index] ? [[call.arguments[index], read]] : [];
    const builtIn = this.analysis.program.builtIn(call.expression);
    const callee = unwrap(call.expression);
    if (builtIn === 'Object.values' || builtIn === 'Object.freeze') return argument(0, path);
    if (builtIn === 'Object.entries') return argument(0, [ANY, ...path.slice(2)]);
    if (isAccess(callee) && accessedName(callee) === 'filter') return [[callee.expression, path]];
    const target = this.analysis.calls.soleCalleeOf(call.expression);
    if (!target) return [];
    const { calls, reads } = cached(entered, target, () => ({ calls: new Set<ts.CallExpression>(), reads: [] }));
    const late = calls.has(call) ? [] : reads.flatMap(([index, read]) => argument(index, read));
    calls.add(call);
    return [...late, ...this.partsOf(target).map(({ value }): Read => [value, path])];
  }

  private partsOf(node: ts.Node): Part[] {
    const instruction = this.analysis.instructionOf(node);
    return instruction?.op === 'build' ? instruction.parts : [];
  }

  private argumentsFor({ owner, index }: Receive, calls?: ts.CallExpression[]): ts.Expression[] {
    return (calls ?? this.analysis.calls.directCallersOf(owner).calls).flatMap(call => call.arguments[index] ?? []);
  }

  /** Skips parameters that only pass a value on. Without it, each function in a chain would walk the whole chain. */
  private firstHolder(start: ts.Node): ts.Node {
    if (!ts.isParameter(start)) return start;
    const passed = new Set<ts.Node>();
    let holder: ts.Node = start;
    while (!this.firstHolders.has(holder) && !passed.has(holder)) {
      passed.add(holder);
      const instruction = this.analysis.instructionOf(holder);
      const given: ts.Expression[] = instruction?.op === 'receive' ? this.argumentsFor(instruction) : [];
      holder = (given.length === 1 && this.analysis.program.declarationOf(given[0]!)) || holder;
    }
    const first = this.firstHolders.get(holder) ?? holder;
    for (const each of passed) this.firstHolders.set(each, first);
    return first;
  }
}
