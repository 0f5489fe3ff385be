// Sorts the writes to a variable by when they run, as seen from one mention of it.
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import {
  accessedName,
  contains,
  type FunctionNode,
  isFunction,
  isOperator,
  iteratedBy,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Gates } from '../reach/gates.js';
import type { Change } from './changes.js';

export interface Step extends Change {
  /** Set where `node` is a call of a function that holds further steps. */
  called?: { callee: FunctionNode; steps: Step[] };
  /** What it depends on whether the step's module is loaded. */
  doubt?: string;
}

export interface History {
  /** Those that run before the mention. */
  earlier: Step[];
  /** Those that run at a time that the text does not show. */
  elsewhere: Change[];
  /** Whether an earlier round or call may have run a write that stands after the mention. */
  isUnsure: boolean;
}

const { SyntaxKind } = ts;
/** How many functions may lie between a write and the code that starts the server. */
const DEEPEST_CALL = 6;

/** The function or file that runs the node. A `forEach` callback counts as a loop of the code around it. */
export function bodyOf(node: ts.Node): ts.Node {
  const isBody = (above: ts.Node): boolean =>
    ts.isSourceFile(above) || (isFunction(above) && !iteratedBy(above)) || ts.isPropertyDeclaration(above);
  return ts.findAncestor(node.parent, isBody) ?? node;
}

export function isLoop(node: ts.Node): boolean {
  return ts.isIterationStatement(node, false) || (isFunction(node) && iteratedBy(node) !== undefined);
}

export function isInLoop(node: ts.Node, loop: ts.Node): boolean {
  return contains(ts.isIterationStatement(loop, false) ? loop.statement : loop, node);
}

export class Histories {
  private readonly analysis: Analysis;
  private readonly gates: Gates;

  constructor(analysis: Analysis, gates: Gates) {
    this.analysis = analysis;
    this.gates = gates;
  }

  /** `isDone` tells the calls that have run already when the variable gets its first value. */
  of(declaration: ts.Node, writes: Change[], mention: ts.Node, isDone?: (call: ts.Node) => boolean): History {
    const history: History = { earlier: [], elsewhere: [], isUnsure: false };
    const home = bodyOf(declaration);
    const distant: Change[] = [];
    for (const write of writes) {
      const body = bodyOf(write.node);
      const isSharedLoop = (above: ts.Node): boolean =>
        isLoop(above) && isInLoop(mention, above) && !contains(above, declaration);
      const isRepeated = body !== home || !!ts.findAncestor(write.node, isSharedLoop);
      if (body !== home && !contains(body, mention)) distant.push(write);
      else if (isRepeated && accumulates(write)) history.elsewhere.push(write);
      else if (precedes(write.node, mention)) history.earlier.push(write);
      history.isUnsure ||= isRepeated;
    }
    const isStart = (body: ts.Node): boolean =>
      body === home || contains(body, mention) || ts.isSourceFile(body) || this.gates.startsServer(body);
    const running = distant.filter(({ node }) => this.gates.runsAtStart(node));
    const steps = this.ofDistant(running, isStart, isDone);
    if (!steps || (!isOrderFree(running) && countOf(steps) > 1)) history.elsewhere.push(...running);
    else history.earlier.push(...steps.filter(({ node }) => precedes(node, mention)));
    // What encloses the rest runs first.
    const rankOf = ({ node }: Step): number => (bodyOf(node) === home ? 0 : contains(bodyOf(node), mention) ? 2 : 1);
    history.earlier.sort(
      (a, b) => rankOf(a) - rankOf(b) || (rankOf(a) === 2 ? bodyOf(a.node).pos - bodyOf(b.node).pos : 0),
    );
    return history;
  }

  /** The outermost calls that lead to the writes. Undefined if some cannot be found. */
  private ofDistant(
    writes: Step[],
    isStart: (body: ts.Node) => boolean,
    isDone?: (call: ts.Node) => boolean,
  ): Step[] | undefined {
    const outermost: Step[] = [];
    const byBody = new Map<ts.Node, Step[]>();
    const add = (step: Step, callees: ts.Node[]): boolean => {
      const body = bodyOf(step.node);
      if (isDone?.(step.node)) return true;
      if (isStart(body) || (isDone && ts.isConstructorDeclaration(body))) {
        const isLoaded = ts.isSourceFile(body) ? this.gates.isLoaded(body) : true;
        if (isLoaded) outermost.push(isLoaded === true ? step : { ...step, doubt: isLoaded });
        return true;
      }
      if (!isFunction(body) || callees.includes(body) || callees.length >= DEEPEST_CALL) return false;
      const steps = cached(byBody, body, () => []);
      if (steps.push(step) > 1) return true;
      const { calls, isComplete } = this.analysis.calls.callersOf(body);
      const running = calls.filter(({ node }) => this.gates.runsAtStart(node));
      const call = (node: ts.Node): Step => ({ node, path: sharedPath, called: { callee: body, steps } });
      return isComplete && calls.length > 0 && running.every(({ node }) => add(call(node), [...callees, body]));
    };
    const key = writes[0]?.path[0];
    const sharedPath = writes.every(({ path }) => path[0] === key) ? [key] : [];
    return writes.every(write => add(write, [])) ? outermost : undefined;
  }
}

function precedes(node: ts.Node, mention: ts.Node): boolean {
  return bodyOf(node) !== bodyOf(mention) || node.end <= mention.pos;
}

/** Whether running it twice gives something else than running it once, as counting does. */
function accumulates({ node }: Change): boolean {
  const { EqualsToken, QuestionQuestionEqualsToken, BarBarEqualsToken } = SyntaxKind;
  const isSetting = isOperator(node, EqualsToken, QuestionQuestionEqualsToken, BarBarEqualsToken);
  return !isSetting && !ts.isCallExpression(node) && !ts.isForOfStatement(node);
}

/** Whether the writes only add to a collection, so that their order decides no more than that of its items. */
function isOrderFree(writes: Change[]): boolean {
  return writes.every(({ node, path, inner }) => {
    if (inner) return isOrderFree(inner.changes);
    if (ts.isCallExpression(node)) return /^(push|unshift|add|set|assign)$/.test(accessedName(node.expression) ?? '');
    return isOperator(node, SyntaxKind.EqualsToken) && path.length > 0 && path.at(-1) === undefined;
  });
}

/** How many separate runs of code the steps stand for. Within one body the order is known. */
function countOf(steps: Step[]): number {
  return new Set(steps.map(({ node }) => bodyOf(node))).size;
}

/** Mentions share a cell where the same writes come before them, inside the same branches and loops. */
export function versionOf({ earlier, elsewhere, isUnsure }: History, mention: ts.Node): string {
  const around = ts.findAncestor(mention, node => earlier.some(write => contains(node, write.node)));
  const place = around && !ts.isSourceFile(around) ? `${around.pos}-${around.end}` : '';
  return `${earlier.map(({ node }) => node.pos).join()} ${elsewhere.length} ${isUnsure} ${place}`;
}
