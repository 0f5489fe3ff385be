import type { Registration, SchemaRecord, SchemaRole } from '../../model/catalog.js';
import type { JsonObject } from '../../model/json.js';
import type { EntryAdvice, Reason } from '../../model/reasons.js';
import type { Config } from '../../project/config.js';
import { explain, type Explanation } from '../../report/reasons.js';
import { type SchemaNode, schemaNodes } from './schema-nodes.js';

export interface Finding {
  /** What is wrong, what will happen, and what to write instead. The tool and the field are put in front. */
  message: string;
  /** Absent for a finding about the tool as a whole. */
  role?: SchemaRole;
  at?: Pick<SchemaNode, 'pointer' | 'fields'>;
  /** Set where the rule cannot be sure, so that the finding is a warning at most. */
  isDoubtful?: boolean;
}

/** A registration as the rules see it. Only a tool has listed JSON. */
export class Subject {
  readonly registration: Registration;
  private readonly entryAdvice: EntryAdvice | undefined;
  private readonly walked = new Map<SchemaRole, SchemaNode[]>();

  constructor(registration: Registration, entryAdvice?: EntryAdvice) {
    this.registration = registration;
    this.entryAdvice = entryAdvice;
  }

  explain(reason: Reason): Explanation {
    return explain(reason, this.entryAdvice);
  }

  json(role: SchemaRole): JsonObject | undefined {
    return this.record(role)?.failure ? undefined : this.registration.listing?.[`${role}Schema`];
  }

  record(role: SchemaRole): SchemaRecord | undefined {
    return this.registration.schemas.find(schema => schema.role === role);
  }

  nodes(role: SchemaRole): SchemaNode[] {
    if (!this.walked.has(role)) this.walked.set(role, schemaNodes(this.json(role)));
    return this.walked.get(role)!;
  }
}

export type Rule = (subject: Subject, config: Config) => Finding[];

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
