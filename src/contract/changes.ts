// What a comparison takes and gives. report/diff/wording.ts has the words.
import type { ListedTool, SchemaRole } from '../model/catalog.js';

export const LEVELS = ['breaking', 'risky', 'safe'] as const;
export type Level = (typeof LEVELS)[number];

export interface ListedPrompt {
  name: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
}

/** The tools or the prompts of one side. A name comes several times if it differs between configurations. */
export interface Listing<Item> {
  items: Item[];
  /** Names that may be on the server, but whose definitions are not known. */
  unknown: string[];
}

/** What a server offers its clients. */
export interface Contract {
  tools: Listing<ListedTool>;
  /** Absent if the source says nothing about prompts, as a saved tool list does not. */
  prompts?: Listing<ListedPrompt>;
}

export type Side = 'base' | 'head';

/** One step into a value: a field's name, a tuple's index, or any other item or field. */
export type Step = string | number | { any: 'item' | 'field' };

/** How a value can fail the schema that should include it: the new one of an input, or the old one of an output. */
export type Shortfall =
  | { kind: 'type-changed' | 'values-changed' | 'branch-changed'; listed: string[] }
  | { kind: 'limit-changed'; keyword: string; limit: number }
  | { kind: 'pattern-changed'; pattern: string }
  | { kind: 'format-changed'; format: string }
  | { kind: 'constraint-changed'; keyword: string }
  | { kind: 'required-changed' | 'field-forbidden' };

export type Subject = 'tool' | 'prompt';

export type Detail =
  | Shortfall
  | { kind: `${Subject}-added` | `${Subject}-removed` | 'variants-changed' }
  | { kind: `${Subject}-renamed` | 'field-renamed'; to: string }
  | { kind: `${Subject}-unknown`; sides: Side[] }
  | { kind: 'field-added' | 'field-removed' | 'output-added' | 'output-removed' | 'undecided' }
  | { kind: 'relaxed'; was: Shortfall }
  | { kind: 'reworded' | 'restated' }
  | { kind: 'default-changed' | 'header-changed' | 'tasks-changed'; before?: unknown; after?: unknown }
  | { kind: 'hint-changed'; hint: string; after: unknown }
  | { kind: 'metadata-changed'; key: string };

/** A change within one tool or prompt. */
export type Difference = Detail & {
  level: Level;
  role?: SchemaRole;
  path?: Step[];
  /** Into the entry in the head's list, or in the base's for what is gone. */
  pointer?: string;
  /** A whole arguments object or result, which Ajv accepts on one side and refuses on the other. */
  example?: unknown;
};

/** `name` is the one that the base has, if it has one. It is absent for a registration whose name is not known. */
export type Change = Difference & { subject: Subject; name?: string };

export type Bump = 'major' | 'minor' | 'patch' | 'none';

export function bumpFor(changes: Difference[]): Bump {
  if (changes.some(({ level }) => level === 'breaking')) return 'major';
  // What both sides could not reach is no sign of a change.
  const seen = changes.filter(change => !('sides' in change && change.sides.length > 1));
  if (seen.some(({ kind }) => kind !== 'reworded' && kind !== 'restated')) return 'minor';
  return seen.length > 0 ? 'patch' : 'none';
}

/** A path as people write it, such as `filter.tags[].name`. */
export function pathText(path: Step[]): string {
  const textOf = (step: Step): string =>
    typeof step === 'string' ? `.${step}` : typeof step === 'number' ? `[${step}]` : step.any === 'item' ? '[]' : '.*';
  return path.map(textOf).join('').replace(/^\./, '');
}
