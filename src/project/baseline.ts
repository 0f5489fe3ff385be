// mcp-aot.baseline.json: the findings and the breaks that a project has accepted. No entry names a line.
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../model/errors.js';
import { readJsonFile } from './json-file.js';
import { lineEnding, readTextFile } from './text-file.js';
import type { FileChange } from './write-files.js';

export const BASELINE_FILE = 'mcp-aot.baseline.json';

const findingSchema = z.looseObject({
  rule: z.string(),
  tool: z.string().nullable(),
  pointer: z.string().nullable(),
  /** Only for a finding that has no tool's name to go by. */
  file: z.string().optional(),
  /** How many findings have this key, where that is more than one. */
  count: z.int().positive().optional(),
});

const baselineSchema = z.looseObject({
  format: z.literal(1, 'this version of mcp-aot reads only format 1').default(1),
  findings: z.array(findingSchema).default([]),
  breaks: z.array(z.record(z.string(), z.unknown())).default([]),
});

export type Baseline = z.output<typeof baselineSchema>;
export type KnownFinding = z.output<typeof findingSchema>;

/** Empty where the folder has no such file. */
export function readBaseline(root: string): Baseline {
  const result = baselineSchema.safeParse(readJsonFile(path.join(root, BASELINE_FILE), BASELINE_FILE) ?? {});
  if (result.success) return result.data;
  const lines = result.error.issues.map(
    issue => `${BASELINE_FILE}: "${z.core.toDotPath(issue.path)}": ${issue.message}.`,
  );
  throw new UserError(lines.join('\n'));
}

/** Replaces one section, and keeps the other. A file that already says the same keeps its formatting. */
export function baselineChanges<Section extends 'findings' | 'breaks'>(
  root: string,
  section: Section,
  entries: Baseline[Section],
): FileChange[] {
  const file = path.join(root, BASELINE_FILE);
  const stored = readBaseline(root);
  const sorted = entries
    .map(entry => JSON.stringify(entry))
    .sort()
    .map(text => JSON.parse(text) as unknown);
  if (JSON.stringify(sorted) === JSON.stringify(stored[section])) return [];
  const before = readTextFile(file, BASELINE_FILE);
  const text = `${JSON.stringify({ ...stored, [section]: sorted }, undefined, 2)}\n`;
  return [{ file, before, after: text.replaceAll('\n', lineEnding(before?.text ?? '')) }];
}
