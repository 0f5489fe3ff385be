import path from 'node:path';
import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { UserError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { readJsonFile } from './json-file.js';

export const CONFIG_FILE = 'mcp-aot.config.json';

const entrySchema = z.strictObject({
  file: z.string().min(1).describe('The module to load, relative to the project.'),
  export: z.string().min(1).optional().describe('The export to call. Without it, the file is run as a stdio program.'),
  args: z.array(z.unknown()).default([]).describe('Command-line arguments, or the arguments of the export.'),
  env: z.record(z.string(), z.string()).default({}).describe('Variables to set. Only PATH is inherited.'),
});

const rewrite = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);
const portableSchema = z.strictObject({
  dialect: rewrite('Turns draft-07 into 2020-12.'),
  inlineRefs: rewrite('Replaces each $ref by what it refers to, except in a cycle.'),
  plainKeywords: rewrite('Avoids lists of types, const, exclusive integer bounds and arrays without items.'),
  compact: rewrite('Drops keywords that tell a model nothing.'),
  flattenRoot: rewrite("Turns a union at an input's root into one object."),
  openOutputs: rewrite('Lets output objects hold more fields.'),
});

const level = z.enum(['error', 'warning', 'off']).optional();
const ruleSetting = z.union(
  [level, z.tuple([level.unwrap(), z.record(z.string(), z.unknown())])],
  'Expected "error", "warning" or "off", or a list of a level and options',
);
const fieldName = z.string().min(1);

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  include: z.array(z.string().min(1)).optional().describe('Folders, files or globs to read, even ignored ones.'),
  exclude: z.array(z.string().min(1)).default([]).describe('Folders, files or globs to leave out.'),
  outDir: z.string().min(1).optional().describe('The generated folder.'),
  entries: z.array(entrySchema).default([]).describe('Programs or exports to run, for schemas built at run time.'),
  // Each rule holds its own name, so the compiler checks these keys.
  rules: z.record(z.string(), ruleSetting).default({}).describe('The level of each rule, or its level and options.'),
  batch: z
    .strictObject({
      limit: z.int().positive().default(100).describe('The most items that a capped array may hold.'),
      tools: z
        .record(
          z.string(),
          z.union([fieldName, z.array(fieldName).min(1)], "Expected a field's name, or a list of names"),
        )
        .default({})
        .describe('For each batch tool, the name of its array field, or a list of names.'),
    })
    .prefault({}),
  budget: z
    .strictObject({
      tokens: z.int().positive().optional().describe('The most tokens that the whole list may cost a model.'),
      toolTokens: z.int().positive().optional().describe('The most tokens that one tool may cost a model.'),
    })
    .default({}),
  portable: z
    .union([z.boolean(), portableSchema])
    .default(false)
    .describe('Rewrites listed schemas into forms that more clients accept. An object picks the rewrites.'),
  share: z
    .boolean()
    .optional()
    .describe('Whether requests share schemas. By default they do, unless the only transport is stdio.'),
  arguments: z
    .strictObject({
      repair: z.boolean().default(false).describe('Mends arguments that arrive in the wrong JSON form.'),
      unknown: z
        .enum(['allow', 'refuse'])
        .default('allow')
        .describe('What happens to a call with a top-level name that the schema would drop.'),
    })
    .prefault({}),
  clients: z
    .array(z.enum(['claude', 'openai', 'gemini', 'vscode']))
    .default([])
    .describe('The clients whose known limits the list is checked against.'),
  docs: z
    .array(z.string().min(1))
    .optional()
    .describe('The files that "mcp-aot docs" keeps current. The default is README.md and a bundle\'s manifest.json.'),
  toolsJson: z.boolean().default(true).describe('Whether the generated folder holds tools.json.'),
  onMiss: z.enum(['silent', 'warn', 'throw']).default('silent').describe('What a conversion at run time does.'),
  evaluationSeconds: z
    .number()
    .positive()
    .max(3600)
    .default(LIMITS.evaluationSeconds)
    .describe('The time limit for one schema or one entry.'),
});

export type Config = z.output<typeof configSchema>;
export type ConfigInput = z.input<typeof configSchema>;
export type Entry = z.output<typeof entrySchema>;

export interface ProjectOptions extends ConfigInput {
  /** The project's folder. The default is the working folder. */
  root?: string;
}

/** The config file, with `overrides` replacing whole keys. */
export function loadConfig(root: string, overrides: ConfigInput = {}): Config {
  const stored = readJsonFile(path.join(root, CONFIG_FILE), CONFIG_FILE) ?? {};
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  validate(stored, CONFIG_FILE);
  return validate({ ...stored, ...given }, 'mcp-aot options');
}

export function cappedFields({ batch }: Config): [tool: string, fields: string[]][] {
  return Object.entries(batch.tools).map(([tool, fields]) => [tool, [fields].flat()]);
}

function validate(value: unknown, source: string): Config {
  const result = configSchema.safeParse(value);
  if (result.success) return result.data;
  throw new UserError(result.error.issues.map(issue => `${source}: ${explain(issue)}`).join('\n'));
}

function explain(issue: z.core.$ZodIssue): string {
  const where = z.core.toDotPath(issue.path);
  if (issue.code !== 'unrecognized_keys') return `"${where}": ${issue.message}.`;
  const { batch, budget } = configSchema.shape;
  const owners: Record<string, z.ZodObject> = {
    entries: entrySchema,
    batch: batch.unwrap(),
    budget: budget.unwrap(),
    arguments: configSchema.shape.arguments.unwrap(),
    portable: portableSchema,
  };
  const known = Object.keys((owners[String(issue.path[0])] ?? configSchema).shape).filter(key => key !== '$schema');
  return issue.keys.map(key => explainUnknownKey(key, known, where)).join(' ');
}

export function explainUnknownKey(key: string, known: string[], where: string): string {
  const nearest = closest(key, known);
  const isNear = distance(key, nearest) <= Math.max(3, key.length / 2);
  const hint = isNear ? `Did you mean "${nearest}"?` : `The keys are ${known.join(', ')}.`;
  return `unknown key ${JSON.stringify(key)}${where && ` in "${where}"`}. ${hint}`;
}
