// What `verify` and the process that runs the server tell each other.
import type { Listing } from '../../compiler/2-evaluate/conversation.js';

/** For each tool, the arguments to validate. */
export type Calls = [tool: string, args: unknown[]][];

export interface Question {
  /** Without them, one server is asked for its lists, and that is all. */
  calls?: Calls;
  isTimed?: boolean;
}

export type Verdict = { accepted: unknown } | { refused: string };

/** What one server answered. */
export interface Round {
  listed: Listing;
  /** In the order of the calls. Null for a tool that is on no McpServer, whose handler alone would validate. */
  verdicts?: (Verdict[] | null)[];
  /** The tools again, now that their schemas have been used. */
  listedAfter?: unknown;
}

/** In milliseconds of CPU. */
export interface Costs {
  list?: number;
  call?: number;
  /** Whether each of those requests built a server. */
  buildsServer: boolean;
}

export interface Observation {
  rounds: Round[];
  /** Whether the code that `apply` generates was loaded. */
  hasRuntime: boolean;
  costs?: Costs;
}
