// Why a schema cannot be built once for all requests. report/refusals.ts has the wording.

/** `text` and `name` are short excerpts of the source, and `at` is a `file:line`. */
export type Refusal =
  // The project shares nothing.
  | { code: 'share-off' | 'stdio-only' }
  // The expression is outside the grammar.
  | { code: 'unsupported'; text: string }
  | { code: 'too-complex' }
  | { code: 'parameter' | 'not-constant' | 'conditional-import' | 'eval' | 'global' | 'captures'; name: string }
  | { code: 'assigned'; name: string; at: string }
  | { code: 'package'; text: string; specifier: string }
  | { code: 'unknown-method'; name: string }
  | { code: 'registers' }
  | { code: 'shared-default' | 'stateful-regex' | 'read-late' | 'may-be-missing'; text: string }
  /** It reads or calls something that is refused. */
  | { code: 'through'; name: string; cause: Refusal }
  // Its value goes where it may be changed.
  | { code: 'edited' | 'escapes' | 'repeats' | 'reused' | 'in-lazy' | 'list-edited'; at: string }
  // A cache could not guard one of its holes.
  | { code: 'side-effect'; text: string }
  | { code: 'local-function'; name: string }
  // It has no place at the top of its file.
  | { code: 'local-binding' | 'local-ignored' | 'local-type'; name: string }
  | { code: 'in-try' | 'may-throw' }
  | { code: 'import-cycle'; file: string }
  | { code: 'declared-late'; at: string }
  // The type checker rejected the edit.
  | { code: 'type-error'; message: string }
  | { code: 'name-changes'; name: string };
