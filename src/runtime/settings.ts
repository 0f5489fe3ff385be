import type { JsonObject } from './json.js';

export type OnMiss = 'silent' | 'warn' | 'throw';

/**
 * A function that builds a schema's JSON anew, then the keys under which it is found. There is no function where the
 * build saw one key with two results, and the runtime must then remember nothing under it.
 */
export type Row = readonly [build: (() => JsonObject | null) | null, ...keys: string[]];

/** What the generated folder passes to the runtime. */
export interface Settings {
  schemas: readonly Row[];
  onMiss: OnMiss;
  /** What to do about a miss, which depends on how the server was compiled. */
  remedy: string;
  /** The SDK's classes from which a framework will build servers that are then passed to `precompile`. */
  expected?: unknown[];
  /** Whether other packages of a workspace hand their tables to this runtime. */
  hasGuests?: boolean;
  /** Whether this table is handed to such a runtime, as well as being used here. */
  lendsTable?: boolean;
}

/** The global list to which those packages add their tables. Its number changes with the meaning of a key. */
export const GUEST_TABLES = 'mcp-aot.tables.1';

export type Mode = OnMiss | 'off';

/** The configured `onMiss`, unless the variable MCP_AOT overrides it. */
export function currentMode(onMiss: OnMiss): Mode {
  let chosen: string | undefined;
  try {
    chosen = (globalThis as { process?: { env?: Record<string, string> } }).process?.env?.MCP_AOT;
  } catch {
    // Deno refuses the read without a permission.
  }
  return chosen === 'off' || chosen === 'silent' || chosen === 'warn' || chosen === 'throw' ? chosen : onMiss;
}
