// What `list` shows: each tool as clients get it, with what it costs.
import type { ListedTool } from './catalog.js';
import type { Location } from './location.js';

/** A field of a tool's input. A nested one has a dotted name, with `[]` for an array's items. */
export interface Argument {
  name: string;
  isNested: boolean;
  /** As TypeScript would write it. */
  type: string;
  required: boolean;
  description?: string;
  default?: unknown;
  tokens: number;
}

export interface InventoryTool extends Location {
  /** Null if it is known only at run time. */
  name: string | null;
  /** In a workspace, the folder of the package that lists it. */
  package?: string;
  /** Null if the tool could not be evaluated, like `bytes` and `tool`. */
  tokens: number | null;
  bytes: number | null;
  /** `cached` and `deferred` tools are compiled too. */
  status: 'compiled' | 'cached' | 'deferred' | 'not-compiled';
  /** Why it is not compiled. */
  reason?: { code: string; message: string };
  /** The members of `tool` that the server sets, but that the build could not evaluate, and so did not count. */
  unknownKeys?: string[];
  arguments: Argument[];
  tool: ListedTool | null;
}

export interface Inventory {
  /** In the order of the sources. A tool that differs between configurations appears once for each. */
  tools: InventoryTool[];
  /** Of a tool's variants, the largest counts. `unmeasured` tools are in the count, but not in the sums. */
  totals: { tools: number; unmeasured: number; tokens: number; bytes: number; isComplete: boolean };
  /** A field that several tools share is summed over them. */
  heaviestFields: { field: string; tools: string[]; tokens: number }[];
  /** Why the server may list more, or otherwise. */
  notes: string[];
}
