// Why a schema is left to run time. Code tests `code`; report/reasons.ts has the words.

/** Why a registration could not be evaluated, and so was not checked either. */
export type Unreached =
  { code: 'unresolved'; cause: string } | { code: 'threw'; message: string } | { code: 'unsupported-sdk' };

/** Why a schema that was evaluated has no JSON in the output. */
export type Uncompiled =
  | { code: 'varies' }
  | { code: 'reads-environment'; expression: string }
  | { code: 'not-comparable' }
  | { code: 'not-zod' }
  | { code: 'opaque-options' }
  | { code: 'not-plain-json' };

/** Why a server will not use JSON that is ready for it. `at` is `file:line`. */
export type Unwired =
  | { code: 'call-unwired' }
  | { code: 'server-unwired'; at: string }
  | { code: 'no-server' }
  | { code: 'server-of-dependency' }
  | { code: 'own-require'; specifier: string; at: string }
  | { code: 'converted-by-dependency' };

export type Reason = Unreached | Uncompiled | Unwired;

/** What to try where reading the code was not enough. */
export type EntryAdvice = { code: 'add-another-entry' } | { code: 'name-an-entry'; command: string; entry?: string };

/** Whether running the server would find what the slices could not. */
export function needsEntry({ code }: Reason): boolean {
  return code === 'unresolved' || code === 'threw';
}

/** Whether `init` or a plugin removes this reason, with no work by the user. */
export function isCuredByWiring({ code }: Reason): boolean {
  return code === 'call-unwired' || code === 'server-unwired';
}

/** Whether the server is out of our sight, so that the user must hand it to `precompile`. */
export function needsPrecompile({ code }: Reason): boolean {
  return code === 'no-server' || code === 'server-of-dependency';
}
