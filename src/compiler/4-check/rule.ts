import type * as z from 'zod';
import type { SchemaRole } from '../../model/catalog.js';
import type { RuleInfo } from '../../model/diagnostics.js';
import type { Range } from '../../model/location.js';
import type { Config } from '../../project/config.js';
import type { SchemaNode } from './schema-nodes.js';
import type { Code, Traced } from './source/code.js';
import type { Subject } from './subject.js';

export interface Finding {
  /** What is wrong, what will happen, and what to write instead. The tool and the field are put in front. */
  message: string;
  /** Absent for a finding about the tool as a whole. */
  role?: SchemaRole;
  /** Within the schema of `role`, or else within the tool's entry. */
  at?: Pick<SchemaNode, 'pointer' | 'fields'>;
  /** Set where the fault is neither at the field nor at the registration, as in a handler. */
  location?: Range;
  /** Finds the cause in the code behind the finding, and the edits that cure it. */
  trace?: (code: Code) => Traced | undefined;
  /** Set where the cause is an installed library, so that a file gets one finding for each message. */
  isOfLibrary?: boolean;
  /** Set where the rule cannot be sure, so that the finding is a warning at most. */
  isDoubtful?: boolean;
  /** Set where it hardly matters to this project, so that it is an info unless the config gives the rule a level. */
  isMinor?: boolean;
}

export interface FindingAmongMany extends Finding {
  /** A registration, or the name of a tool that exists only in the config. */
  about: Subject | string;
}

export interface Context<Options> {
  config: Config;
  options: Options;
  /** Whether the server may offer more than the subjects. */
  hasGaps: boolean;
}

/** A rule has whichever of the three methods it needs. */
export interface Rule<Name extends string = string, Options = unknown> extends RuleInfo<Name> {
  /** Each option has a default. */
  options?: z.ZodType<Options>;
  /** Set for a limit from the config, which every variant of a tool must keep. Other errors need proof in all of them. */
  bindsEveryVariant?: true;
  /** Looks at one tool, prompt, elicitation or converter call. */
  each?(subject: Subject, context: Context<Options>): Finding[];
  /** Looks at the listed tools of one server. Of a tool's variants it gets the largest. */
  server?(tools: Subject[], context: Context<Options>): FindingAmongMany[];
  /** Looks at every registration at once. */
  project?(subjects: Subject[], context: Context<Options>): FindingAmongMany[];
}

export function defineRule<Name extends string, Options = unknown>(rule: Rule<Name, Options>): Rule<Name, Options> {
  return rule;
}

export const ROLES = ['input', 'output'] as const;

/** The place of a field that is known by its names alone. */
export function atFields(fields: string[]): Finding['at'] {
  return { fields, pointer: fields.flatMap(field => ['properties', field]) };
}

/** `runBatch` and `run_batch` both give `run batch`. */
export function words(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .toLowerCase()
    .trim();
}

export const quote = (value: unknown): string => String(JSON.stringify(value));
