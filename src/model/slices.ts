// The program that `discover` cuts out of the sources and `evaluate` runs. Numbers are positions in `fragments`.
import type { Location } from './location.js';

export interface SliceSource {
  /** TypeScript expressions that read everything from outside through `__s`. */
  fragments: string[];
  /** Whether any of them can reach the clock, random numbers or this machine. */
  mayVary: boolean;
  cells: Cell[];
  owners: Owner[];
  /** In the order of the discovered sites. */
  sites: SlicedSite[];
}

/** A declaration, evaluated when it is first read. */
export interface Cell {
  fragment: number;
  /** Declared in a function or a loop, so that its value depends on the arguments. */
  isLocal?: boolean;
  /** A package, or a function that may have effects. Only a schema or a tool's name may need one. */
  runsCode?: boolean;
}

/** A function or a loop around a site, with the ways in which it gets its arguments. */
export interface Owner {
  calls: { location: Location; args: number[] }[];
  /** What a loop, a `forEach` or a `map` runs over. */
  collection?: number;
  isCallback: boolean;
  /** Set if it may also be called from somewhere that cannot be found. */
  unknownCallers?: string;
}

export interface SlicedSite {
  args: number[];
  /** A converter function, or the schema whose `toJSONSchema` is called. */
  subject?: number;
  /** Written beside a converter call, in a tool that the project lists itself. */
  name?: number;
  description?: number;
}
