// Says where a value can go, and so whether several requests may hold the same one.
//
// The rule: a value is `contained` only if every use of it, and of each alias, holder and derived schema, is on a list
// of accepted uses (uses.ts, arguments.ts, methods.ts). Each accepted use either only reads the value, or names all the
// places that get it next. So the search meets every piece of the project that can hold the value, and a use that is
// not on the list ends it as an escape. An unforeseen construct therefore costs speed, and never correctness.
//
//   const add = (name, shape) => {
//     shape.account = z.string();                    // edits the holder, which the caller has copied: accepted
//     shape.query._def.description = name;           // edits a field: `edited`
//     audit(shape);                                  // a package gets the fields: `escapes`
//     server.registerTool(name, { inputSchema: shape }, handler);
//   };
//
// The libraries are trusted not to edit a schema. They do show it again, in what a registration returns and in their
// stores. Where those cannot be followed, the search goes on from every read of a key such as `inputSchema`.
import type { Analysis } from '../analysis.js';
import { cached } from '../cached.js';
import { type FunctionNode, isAccess, isOperator } from '../syntax.js';
import { ts } from '../typescript.js';
import { afterInstance } from './instances.js';
import { at, escapes, FIELD, inVariable, type Shared, type Step, type Stop, type Tracked } from './tracked.js';
import { afterExpression, afterResult, afterVariable } from './uses.js';

export type Destination =
  /** It reaches only zod, the libraries' own methods, and code of the project that reads it. */
  | { kind: 'contained' }
  /**
   * `edited`: it, or a part such as its `shape`, `_def` or `~standard`, is written to, registered or marked.
   * `escapes`: code that cannot be followed gets it.
   * `repeats`: it leaves its function and goes into another schema, which may so get it twice. Zod 3 lists an instance
   * that it meets twice as a `$ref`.
   * `in-lazy`: a getter or a lazy schema's function returns it.
   */
  | Stop;

/**
 * `schema`: the value itself is shared. `fields`: it is a raw shape of which each request gets a copy. `container`: it
 * is an array or an object, and what it holds does not matter.
 */
export type Sharing = 'schema' | 'fields' | 'container';

const BARE_CONTAINER: Shared = { members: new Map(), others: [] };

/** A path grows without end where a value is wrapped again on each round of a recursion. */
const LONGEST_PATH = 6;

const WANTED = {
  any: isStop,
  edit: ({ kind }: Step) => kind === 'edited',
  listing: ({ kind }: Step) => kind === 'listed',
};

/** A place that the search has met. States and their verdicts are kept, so that each is explored once in all. */
interface State {
  step: Step;
  next?: State[];
  /** The first stop of a kind that can be reached from here. Null once it is known that there is none. */
  stops: Partial<Record<keyof typeof WANTED, Step | null>>;
}

export class Destinations {
  private readonly analysis: Analysis;
  private readonly states = new Map<ts.Node | undefined, Map<string, State>>();
  private readonly ids = new Map<Shared, number>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** Where the value of an expression that builds a schema or a raw shape can go. `mayRepeat` is for zod 4. */
  of(expression: ts.Expression, sharing: Sharing, { mayRepeat = false } = {}): Destination {
    const path = sharing === 'fields' ? [FIELD] : [];
    const tracked: Tracked =
      sharing === 'container'
        ? { shared: BARE_CONTAINER, path, escapes: 'own' }
        : { shared: 'schema', path, escapes: 'all', depth: mayRepeat ? undefined : 0 };
    return this.search(at(expression, tracked));
  }

  /** Whether a schema, or one that is built from it, is seen to reach a registration or a converter. */
  isListed(schema: ts.Expression): boolean {
    return !!this.first(this.stateOf(at(schema, { shared: 'schema', path: [], escapes: 'all' })), 'listing');
  }

  /** The same for a variable's value, through all its references. */
  ofVariable(declaration: ts.Node, tracked: Omit<Tracked, 'path'>): Destination {
    return this.search(inVariable(declaration, { ...tracked, path: [] }));
  }

  /** An edit of anything that the project reads under a key such as `inputSchema`, be it a schema or a list's JSON. */
  editOfExposed(): Stop | undefined {
    return this.first(this.stateOf({ kind: 'exposed' }), 'edit') as Stop | undefined;
  }

  private search(start: Step): Destination {
    const state = this.stateOf(start);
    const stop = this.first(state, 'any');
    return stop ? ((this.first(state, 'edit') ?? stop) as Stop) : { kind: 'contained' };
  }

  private first(start: State, wanted: keyof typeof WANTED): Step | undefined {
    const cameFrom = new Map<State, State | undefined>([[start, undefined]]);
    for (const state of cameFrom.keys()) {
      const { step, stops } = state;
      const stop = WANTED[wanted](step) ? step : stops[wanted];
      if (stop) {
        for (let on: State | undefined = state; on; on = cameFrom.get(on)) on.stops[wanted] = stop;
        return stop;
      }
      if (stop === null) continue;
      state.next ??= this.stepsAfter(step).map(next => this.stateOf(next));
      for (const next of state.next) if (!cameFrom.has(next)) cameFrom.set(next, state);
    }
    for (const state of cameFrom.keys()) state.stops[wanted] = null;
    return undefined;
  }

  private stepsAfter(step: Step): Step[] {
    if (isStop(step) || step.kind === 'listed') return [];
    if (step.kind === 'exposed') return this.exposedReads();
    const { kind, node, tracked } = step;
    if (tracked.path.length > LONGEST_PATH) return escapes(node, tracked);
    if (kind === 'instance') return afterInstance(this.analysis, node as ts.ClassDeclaration, tracked);
    if (kind === 'result') return afterResult(this.analysis, node as FunctionNode, tracked);
    return (kind === 'variable' ? afterVariable : afterExpression)(this.analysis, node, tracked);
  }

  private exposedReads(): Step[] {
    const { libraries, members } = this.analysis;
    const tracked: Tracked = { shared: 'schema', path: [], escapes: 'all' };
    const mentions = [...libraries.schemaKeys].map(key => members.named(key));
    return [
      ...mentions.flatMap(({ strings }) => strings.filter(mayBecomeKey).flatMap(key => escapes(key, tracked))),
      ...mentions
        .flatMap(({ reads }) => reads)
        .filter(read => !isAccess(read) || !this.isConfig(read.expression))
        .map(read => (ts.isBindingElement(read) ? inVariable(read, tracked) : at(read, tracked))),
    ];
  }

  /** Whether an object is on its way into a library, where the search meets it anyway, and did not come out of one. */
  private isConfig(object: ts.Expression): boolean {
    const { sources, program, libraries, overrides } = this.analysis;
    const isOverride = (owner: ts.Node): boolean =>
      [...libraries.methods].some(name => overrides.of(name).functions.includes(owner as FunctionNode));
    return sources.of(object).every(source => {
      const declaration = (ts.isExpression(source) && program.declarationOf(source)) || source;
      return ts.isParameter(declaration) ? isOverride(declaration.parent) : ts.isObjectLiteralExpression(source);
    });
  }

  private stateOf(step: Step): State {
    const node = 'node' in step ? step.node : undefined;
    const atNode = cached(this.states, node, () => new Map<string, State>());
    const key = 'tracked' in step ? `${step.kind} ${this.keyOf(step.tracked)}` : step.kind;
    return cached(atNode, key, () => ({ step, stops: {} }));
  }

  private keyOf({ shared, path, escapes: counted, depth, isLasting }: Tracked): string {
    return JSON.stringify([cached(this.ids, shared, () => this.ids.size), counted, depth, isLasting, path]);
  }
}

/** Whether a string could end up in `object[key]`. */
function mayBecomeKey(text: ts.Node): boolean {
  const { parent } = text;
  const isName = (parent as ts.NamedDeclaration).name === text;
  return !isName && !isOperator(parent, ts.SyntaxKind.InKeyword, ts.SyntaxKind.EqualsEqualsEqualsToken);
}

function isStop(step: Step): step is Stop {
  return step.kind === 'edited' || step.kind === 'escapes' || step.kind === 'repeats' || step.kind === 'in-lazy';
}
