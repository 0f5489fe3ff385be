export type OnMiss = 'silent' | 'warn' | 'throw';

/** A converter's id, a schema's fingerprint, and the JSON text that the converter gave. */
export type GeneratedSchema = readonly [converter: string, fingerprint: string, json: string];

/** What the generated folder passes to the runtime. */
export interface Settings {
  schemas: readonly GeneratedSchema[];
  /** The JSON of Valibot schemas whose defaults the build saw to be constants. */
  steady: readonly string[];
  onMiss: OnMiss;
  batchLimit: number;
  batchTools: readonly (readonly [tool: string, fields: readonly string[]])[];
}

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
