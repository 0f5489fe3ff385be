// What `list` shows: each tool as clients get it, with what it costs.
import type { ListedTool } from './catalog.js';
import type { Condition, ListedPrompt, ListedResource, ListedTemplate, Presence } from './contract.js';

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

export interface Row {
  /** What clients ask for it by: a name, a URI or a URI template. Null if it is known only at run time. */
  name: string | null;
  /** In a workspace, the folder of the package that lists it. */
  package?: string;
  /** Null, like `line` and `column`, for a server that was only asked. */
  file: string | null;
  line: number | null;
  column: number | null;
  presence: Presence;
  conditions?: Condition[];
  /** The members that the server sets, but that the build could not evaluate, and so did not count. */
  unknownKeys?: string[];
}

export interface OtherRow<Definition> extends Row {
  /** Null if it could not be evaluated. */
  definition: Definition | null;
}

export interface InventoryTool extends Row {
  /** Null if the tool could not be evaluated, like `bytes` and `tool`. */
  tokens: number | null;
  bytes: number | null;
  /** `cached` and `deferred` tools are compiled too. A `checked` one has nothing to compile, or no code in sight. */
  status: 'compiled' | 'cached' | 'deferred' | 'not-compiled' | 'checked';
  /** Why it is not compiled. */
  reason?: { code: string; message: string };
  /** Why its input schema, or a part of it, is built anew for each request although it is compiled. */
  notCached?: { code: string; message: string; file: string; line: number };
  arguments: Argument[];
  tool: ListedTool | null;
}

export interface Inventory {
  /** In the order of the sources. A tool that differs between configurations appears once for each. */
  tools: InventoryTool[];
  /** A list is absent where the source says nothing of it. */
  prompts?: OtherRow<ListedPrompt>[];
  resources?: OtherRow<ListedResource>[];
  resourceTemplates?: OtherRow<ListedTemplate>[];
  instructions?: OtherRow<string>[];
  /** Of a tool's variants, the largest counts. `unmeasured` tools are in the count, but not in the sums. */
  totals: {
    tools: number;
    unmeasured: number;
    tokens: number;
    bytes: number;
    isTotalKnown: boolean;
    isComplete: boolean;
  };
  /** A field that several tools share is summed over them. */
  heaviestFields: { field: string; tools: string[]; tokens: number }[];
  /** Why the server may list more, or otherwise, and what is defined but not listed. */
  notes: string[];
}
