import type { SchemaRole } from '../../../model/catalog.js';
import type { SchemaNode } from '../schema-nodes.js';
import type { Rewrite } from '../subject.js';

/** Something that a client is known to refuse, and that no other rule reports. */
export interface Claim {
  role: SchemaRole;
  /** What it refuses, to follow "refuses". */
  what: string;
  finds(node: SchemaNode, tool: string): boolean;
  /** Set where the fault is in the tool's name, and not in the schema. */
  isOfName?: boolean;
  advice: { zod: string; zod3?: string; json: string };
  /** The `portable` rewrite that can cure it. */
  cure?: Rewrite;
  /** A public report and its date, or the client's own source and the day on which it was read. */
  source: { at: string; date: string };
}

export interface Client {
  title: string;
  claims: Claim[];
}

export const isRoot = ({ pointer }: SchemaNode): boolean => pointer.length === 0;

export function valuesOf({ schema }: SchemaNode): unknown[] {
  return Array.isArray(schema.enum) ? schema.enum : 'const' in schema ? [schema.const] : [];
}
