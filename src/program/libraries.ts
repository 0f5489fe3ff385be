// What this layer must be told about the libraries that take schemas. It knows JavaScript and zod alone.
import type { ts } from './typescript.js';
import type { Signature } from './zod-api.js';

/** Recognises a call that takes schemas and only reads them. `method` is set where the project could override it. */
export type ConsumerOf = (call: ts.CallExpression) => { method?: string } | undefined;

export interface Libraries {
  /** The names of the methods that take schemas, to know them where they are bound or passed on. */
  methods: ReadonlySet<string>;
  /** The keys under which such a method takes a schema, and under which its result shows it. */
  schemaKeys: ReadonlySet<string>;
  /** The properties in which a library keeps those results. */
  stores: ReadonlySet<string>;
  /** A library's function that builds or marks a schema. */
  builderOf(specifier: string, path: string[]): Builder | undefined;
}

export interface Builder extends Signature {
  /** Whether lists show the very object that it was given, so that whoever edits a list edits the schema. */
  listsArgument?: boolean;
}
