// Trying values on a project's live schemas, to learn what their JSON does not tell. No handler runs.

/** Values for the schema of one tool or prompt. Each is a whole arguments object, or a whole result. */
export interface Trial {
  kind: 'tool' | 'prompt';
  name: string;
  role: 'input' | 'output';
  /** Picks the schema of the converter call with this record, which has no name of its own. */
  converted?: { json?: string; fingerprint?: string };
  /** Leave them out to learn how the fields are parsed. */
  values?: unknown[];
}

export interface Issue {
  path: (string | number)[];
  message: string;
}

export type Verdict =
  /** `received` is what the handler would get. What JSON cannot hold is spelt out, as in `{ "(Date)": "2000-…" }`. */
  | { is: 'accepted'; received: unknown }
  | { is: 'refused'; issues: Issue[] }
  /** The user's own code threw, is asynchronous, or reads a setting. */
  | { is: 'unknown'; why: string };

/** Something that zod does to a value, and that the listed JSON does not show. */
export interface Trait {
  /** Such as `coerce`, `flags`, `refine` or `catch`. */
  name: string;
  /** Its options, or its code with that of the helpers and constants which it names. */
  detail: string;
  /** Set where it only qualifies a listed keyword, and goes when that does. */
  qualifies?: string;
  /** Set where it runs the user's code, which may judge the fields inside too. */
  runsCode?: true;
}

/** How one field is parsed, without the fields inside it. Items, branches and wrappers count with their field. */
export interface FieldParsing {
  /** The field names on the way here. */
  path: string[];
  /** Equal digests mean equal definitions in one version of zod, apart from wording. */
  digest: string;
  traits: Trait[];
  /** The strings that its enums and literals name. */
  choices?: string[];
}

/** What one form of a tool's schema gave. A tool has several where its schema differs between configurations. */
export interface TrialResult {
  /** As the converter gave it, before batch caps and `portable`. */
  json?: string;
  /** For a trial with values, one for each. */
  verdicts?: Verdict[];
  /** For a trial without. Empty for a library other than zod. */
  fields?: FieldParsing[];
}
