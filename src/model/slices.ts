// The program that `discover` cuts out of the sources and `evaluate` runs. Numbers are positions in `fragments`.
import type { Location } from './location.js';
import type { Cause } from './reasons.js';

export interface SliceSource {
  fragments: Fragment[];
  /** Whether any of them can reach the clock, random numbers or this machine. */
  mayVary: boolean;
  cells: Cell[];
  owners: Owner[];
  gates: Gate[];
  /** For each shape that the code reads from a definition, those that have it. */
  shapeMatches: Definition[][];
  /** In the order of the discovered sites. */
  sites: SlicedSite[];
}

/** A TypeScript expression that reads everything from outside through `__s`. */
export type Fragment = (string | Operand)[];

/** Data in a fragment's code. It is kept apart from the text, since an edit elsewhere may renumber or move it. */
export type Operand = { cell: number } | { owner: number } | { site: number } | { cause: Cause } | { path: string };

export function codeOf(fragment: Fragment): string {
  return fragment.map(part => (typeof part === 'string' ? part : JSON.stringify(Object.values(part)[0]))).join('');
}

/** What must hold for a place to be reached. The members of `all` and `any` are positions in `gates`. */
export type Gate = { all: number[] } | { any: number[] } | Test;

/** The first two gates. */
export const [ALWAYS, NEVER] = [0, 1];

export interface Test {
  text: string;
  /** Absent where there is nothing to evaluate. */
  test?: number;
  /** The same for tests that always have the same value. */
  question?: string;
  wanted?: boolean;
  /** Set where only literals go into it, so that its value at build time is sure. */
  isFixed?: boolean;
  /** Set where it cannot hold before the first list is sent. */
  isLater?: boolean;
}

/** The source of a test on one short line, negated if it must be false. */
export function conditionText(source: string, wanted: boolean): string {
  const line = source.replace(/\s+/g, ' ');
  const text = line.length > 60 ? `${line.slice(0, 59)}…` : line;
  if (wanted) return text;
  return /^[\w$.?]+(\([^()\s]*\))?$/.test(text) ? `!${text}` : `!(${text})`;
}

/** A declaration, evaluated when it is first read. */
export interface Cell {
  fragment: number;
  /** Declared in a function or a loop, so that its value depends on the arguments. */
  isLocal?: boolean;
  /** A package that may have effects. Only a schema or a tool's name may need one. */
  runsCode?: boolean;
  /** A variable that the function which reads it also fills. Each tool starts with a new one. */
  isMemo?: boolean;
}

/** A function, a loop or a class around a site, with the edges by which it gets its arguments. */
export interface Owner {
  edges: CallEdge[];
  /** Why its arguments have no value, where no edge gives them. */
  unknown: Cause;
  /** Set if it may also get them from somewhere that cannot be found. */
  isOpen?: boolean;
  /** Definitions that look like what the code reads from one argument, for where no edge gives it. */
  shapeMatches?: { argument: number; list: number; isEntry: boolean };
}

export interface Definition {
  /** Its key in a table, where it has no name of its own. */
  name?: string;
  location: Location;
  fragment: number;
  gate: number;
}

/** Starts the string with which the copy of a registering function begins. */
export const MARK = '__registers ';

/** Among the arguments of a call, the list of those from position n on is at this index less n. */
export const REST = -2;

/** A call, or what a loop, a `forEach` or a `map` runs over. */
export interface CallEdge {
  /** Absent for a loop, whose tools stay at the site. */
  location?: Location;
  /** By position. `this` comes before the first, at -1. */
  args: Record<number, number>;
  collection?: number;
  isCallback?: boolean;
  /** False only where the call is not made. */
  guard?: number;
  gate?: number;
  /** The edges of other owners that go with this one. */
  implies?: { owner: number; edge: number }[];
}

export interface SlicedSite {
  /** From the name on, without the handler. */
  args: number[];
  /** Where some are spread: the list of them all. `args` then holds at most the name. */
  spread?: number;
  guard?: number;
  gate?: number;
  /** A converter function, a framework's function, or the schema whose `toJSONSchema` is called. */
  subject?: number;
  /** Written beside a converter call, in a tool that the project lists itself. */
  name?: number;
  description?: number;
}
