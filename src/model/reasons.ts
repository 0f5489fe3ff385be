// Why a schema is left to run time. Code tests `code`; report/reasons.ts has the words.

/** What kept a slice from standing for the real code. `code` is a piece of source, and `at` is `file:line`. */
export type Cause =
  | { kind: 'parameter' | 'assigned' | 'changed' | 'no-value' | 'unsupported'; code: string; at: string }
  | { kind: 'import-missing'; specifier: string; at: string }
  | { kind: 'bundled'; libraries: string[]; file: string }
  | { kind: 'needs-loader'; file: string }
  | { kind: 'converter-throws' | 'threw'; message: string }
  | { kind: 'circular' | 'spread' | 'syntax' | 'effects' | 'empty-loop' | 'long-loop' };

/** Why a registration could not be evaluated, and so was not checked either. */
export type Unreached =
  { code: 'unresolved'; cause: Cause } | { code: 'threw'; message: string } | { code: 'unsupported-sdk' };

/** Why a schema that was evaluated has no JSON in the output. */
export type Uncompiled =
  | { code: 'varies' }
  | { code: 'reads-environment'; expression: string }
  | { code: 'assumes-default'; expression: string }
  | { code: 'converter-defaults'; at: string }
  | { code: 'ambiguous' }
  | { code: 'not-comparable' }
  | { code: 'not-zod' }
  | { code: 'opaque-options' }
  | { code: 'not-plain-json' };

/** Why a server will not use JSON that is ready for it. `at` is `file:line`. */
export type Unwired =
  | { code: 'call-unwired' }
  | { code: 'call-not-editable'; at: string }
  | { code: 'server-unwired'; at: string }
  | { code: 'server-not-editable'; at: string }
  | { code: 'table-unimported' }
  | { code: 'table-dropped' }
  | { code: 'no-server' }
  | { code: 'server-of-dependency' }
  | { code: 'own-require'; specifier: string; at: string }
  | { code: 'converted-by-dependency' };

export type Reason = Unreached | Uncompiled | Unwired;

/** Why the server may list more, or otherwise, than was found. `at` is `file:line`. */
export type Gap =
  | { code: 'server-escapes'; callee: string; at: string }
  | { code: 'list-replaced' | 'updated' | 'found-by-shape' | 'uncounted'; at: string }
  /** In these, `at` names a saved list. */
  | { code: 'more-pages' | 'saved-in-part' | 'saved-before-handler'; at: string }
  /** `at` names an entry, or a server that was asked. */
  | { code: 'list-failed'; list: 'tools' | 'prompts' | 'resources' | 'resourceTemplates'; message: string; at: string };

/** What to try where reading the code was not enough. */
export type EntryAdvice =
  | { code: 'add-another-entry' }
  | { code: 'entry-list-failed'; entry: string; message: string }
  | { code: 'name-an-entry'; command: string; entry?: string; isProgram?: boolean };

/** Whether running the server would find what the slices could not. */
export function needsEntry(reason: Reason): boolean {
  // An entry would stop at the same import.
  return reason.code === 'unresolved' ? reason.cause.kind !== 'import-missing' : reason.code === 'threw';
}

/** Whether `init` or a plugin removes this reason, with no work by the user. */
export function isCuredByWiring({ code }: Reason): boolean {
  return ['call-unwired', 'call-not-editable', 'server-unwired', 'server-not-editable', 'table-unimported'].includes(
    code,
  );
}

/** Whether the server is out of our sight, so that the user must hand it to `precompile`. */
export function needsPrecompile({ code }: Reason): boolean {
  return code === 'no-server' || code === 'server-of-dependency';
}

/** Whether the server may have tools that were not even counted. */
export function hidesTools(gap: Gap): boolean {
  if (gap.code === 'list-failed') return gap.list === 'tools';
  return gap.code !== 'list-replaced' && gap.code !== 'saved-before-handler';
}
