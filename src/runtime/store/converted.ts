import { deepFreeze, type JsonObject } from '../json.js';

/** One way to turn a schema into JSON. */
export interface Converter {
  /** Names the function, its direction and its options. */
  id: string;
  /** Null where the SDK lists nothing for the schema. */
  convert(schema: object): JsonObject | null;
  /** Whether the caller sees the result itself, so that a date in it must not become a string. */
  exact?: boolean;
}

/** A schema's JSON, as the runtime hands it out. */
export interface Converted {
  /** Whether the build produced it, and so has checked it. */
  readonly generated: boolean;
  shared(): JsonObject | null;
  copy(): JsonObject | null;
}

export class Remembered implements Converted {
  readonly generated: boolean;
  private readonly text: string;
  private frozen: JsonObject | null | undefined;

  constructor(text: string, generated: boolean) {
    this.text = text;
    this.generated = generated;
  }

  shared(): JsonObject | null {
    return (this.frozen ??= deepFreeze(this.copy()));
  }

  copy(): JsonObject | null {
    return JSON.parse(this.text) as JsonObject | null;
  }
}

/** A result that holds for this use only. */
export function once(json: JsonObject | null): Converted {
  return { generated: false, shared: () => json, copy: () => json };
}
