// What the child process learns about live schemas for the rules.

/** Stands in a listing for a value that differs from one run to the next. */
export const VARIES = '(varies)';

/** A known way of giving a schema wrongly. `path` names the field, and is empty for the root. */
export type Mistake = { path: string[] } & (
  | { code: 'json-schema' }
  /** A whole schema, where the SDK takes only a raw shape. */
  | { code: 'schema-for-shape' }
  /** What `registerTool` takes, given to `tool()` or `prompt()`. */
  | { code: 'config-for-shape' }
  | { code: 'hint-among-fields' }
  /** `found` is the value's `typeof`, or `array`. */
  | { code: 'not-a-schema'; found: string }
  | { code: 'mixed-zod' }
  | { code: 'record-without-value' }
  | { code: 'zod4-for-zod3-converter' }
);

/** How a top-level field treats what a caller may send. What only the user's own code decides is left undefined. */
export interface FieldFacts {
  name: string;
  mayBeOmitted?: boolean;
  refusesStrings?: boolean;
  /** An array that validation lets grow without bound. */
  isUnbounded?: boolean;
  isTransformed?: boolean;
  /** Whether `.catch()`, and no default, fills it in when it is missing. */
  isCaught?: boolean;
  /** Whether the field, or a schema inside its wrappers, has a description. */
  isDescribed?: boolean;
}

/** What rules need to know about a live schema, since its JSON does not show it. */
export interface SchemaFacts {
  library: 'zod3' | 'zod4' | 'other';
  /** Set for the SDK's `fromJsonSchema`, whose issues have no path. */
  isFromJson?: true;
  /** `4.6.7`, or `3` for zod 3. */
  zodVersion?: string;
  fields: FieldFacts[];
  /** Whether the root is a union, so that `fields` are those of all its branches. */
  hasBranches?: boolean;
  /** The user's own regular expressions. */
  patterns: { path: string[]; source: string; flags: string }[];
  coercedBooleans: string[][];
  /** Fields that no JSON value passes. `kind` is zod's name for the type. */
  unsatisfiable: { path: string[]; kind: string }[];
  /** In zod 4, the fields that are optional around a default, which is what `.partial()` makes of one. */
  filledOptionals?: string[][];
  /** The version of a zod copy whose metadata the converter cannot see. */
  lostMetadata?: { path: string[]; version: string };
  mistake?: Mistake;
}

/** As in `prompts/list`. */
export interface PromptArgument {
  name: string;
  description?: string;
  required: boolean;
}

/** What rules need to know about a registration as a whole. */
export interface Inspection {
  promptArguments?: PromptArgument[];
  /** For a v1 prompt, which has no schema record because nothing converts its arguments. */
  argumentFacts?: SchemaFacts;
  /** The `requestedSchema` of an `elicitInput` call, as it is sent. */
  form?: unknown;
  /** Set where v1's `tool()` took another of its arguments for the handler. */
  hasLostHandler?: boolean;
}
