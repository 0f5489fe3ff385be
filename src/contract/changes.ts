// What a comparison takes and gives. report/diff/wording.ts has the words.
import type { SchemaRole } from '../model/catalog.js';
import type { ContractItem } from '../model/contract.js';

export const LEVELS = ['breaking', 'risky', 'safe'] as const;
export type Level = (typeof LEVELS)[number];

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
  /** With `choices`, the object at the path needs one of those groups of fields. */
  | { kind: 'required-changed'; choices?: string[][] }
  | { kind: 'field-forbidden' };

export type Subject = 'tool' | 'prompt' | 'resource' | 'template' | 'instructions';

/** What a version of zod adds to a schema by itself: `integer` for its bounds, or a format for its pattern. */
export type Overlooked = string;

export type Detail =
  | Shortfall
  | { kind: `${Subject}-added` | 'variants-changed' }
  /** `isDefined` is set where the code still has it, but no server registers it. */
  | { kind: `${Subject}-removed`; isDefined?: true }
  | { kind: `${Subject}-renamed` | 'field-renamed'; to: string }
  | { kind: `${Subject}-unknown`; sides: Side[] }
  /** `conditions` are those that are new. There are none where it is now always offered. */
  | { kind: 'presence-changed'; conditions: string[] }
  | { kind: 'field-added' | 'field-removed' | 'fields-unlisted' | 'undecided' }
  | { kind: 'output-added' | 'output-removed' | 'output-opened' }
  | { kind: 'root-changed'; isObject: boolean }
  | { kind: 'relaxed'; was: Shortfall }
  | { kind: 'reworded'; key: string; before?: unknown; after?: unknown }
  /** A report may tell those of several `fields` as one. */
  | { kind: 'description-removed'; fields?: string[] }
  | { kind: 'restated'; overlooked?: Overlooked[] }
  | { kind: 'default-changed' | 'header-changed' | 'tasks-changed'; before?: unknown; after?: unknown }
  | { kind: 'header-invalid'; header: unknown }
  | { kind: 'hint-changed'; hint: string; after: unknown }
  | { kind: 'metadata-changed'; key: string; before?: unknown; after?: unknown }
  /** What zod does and does not list. `traits` names what is new, gone or different. */
  | { kind: 'parsing-changed'; traits: string[] };

/** What the live schemas made of a call that worked on the base. */
export type Effect =
  | { is: 'fails'; message?: string }
  | { is: 'dropped' | 'passes'; call: unknown }
  /** `before` and `after` are what the handler gets at the change's path. */
  | { is: 'altered'; call: unknown; before: unknown; after: unknown };

/** A change within one thing that a server offers. */
export type Difference = Detail & {
  level: Level;
  role?: SchemaRole;
  path?: Step[];
  /** Into the entry in the head's list, or in the base's for what is gone. */
  pointer?: string;
  /** A whole arguments object or result that one side accepts and the other refuses. */
  example?: unknown;
  /** Absent where only the listed schemas were asked. */
  effect?: Effect;
};

/** One thing on the two sides. `name` is the base's, if it has one, and is absent where it is not known. */
export interface Match {
  subject: Subject;
  name?: string;
  before?: ContractItem<unknown>;
  after?: ContractItem<unknown>;
  differences: Difference[];
  /** Set where the differences are about all of its forms, and not between two definitions. */
  isWhole?: boolean;
}

export type Change = Difference & Pick<Match, 'subject' | 'name'>;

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

/** The field names on a path. */
export function namesIn(path: Step[] = []): string[] {
  return path.filter(step => typeof step === 'string');
}

export function startsWith(path: Step[], start: Step[]): boolean {
  return start.length <= path.length && JSON.stringify(path.slice(0, start.length)) === JSON.stringify(start);
}
