// Gives a call that has failed validation another try, with its arguments in the JSON form that the schema wants.
import { isJsonObject, type JsonObject } from '../json.js';
import type { Context, Feature } from '../sdk/context.js';
import type { RegisteredTool, SdkMethods, SdkServer } from '../sdk/members.js';
import { jsonOrNothing } from '../sdk/pending.js';
import { type Issue, mended, valueAt } from './mend.js';
import { Refusal } from './refusal.js';

/** Each round reads one more level of JSON text within JSON text. */
const ROUNDS = 4;

export const argumentRepair: Feature = core => {
  core.overrides.push((context, base) => ({
    async validateToolInput(tool, args, name) {
      try {
        return await base.validateToolInput.call(this, tool, args, name);
      } catch (error) {
        return retry({ context, base, server: this, tool, name }, args, error);
      }
    },
  }));
};

interface Call {
  context: Context;
  /** Its validation includes the batch caps and the SDK's size limit, so they hold for what has been repaired. */
  base: SdkMethods;
  server: SdkServer;
  tool: RegisteredTool;
  name: string;
}

async function retry(call: Call, sent: unknown, firstError: unknown): Promise<unknown> {
  let [args, error] = [sent, firstError];
  for (let round = 0; round < ROUNDS && !(error instanceof Refusal); round++) {
    // A refinement may throw, and so does the size limit.
    args = await repaired(call, args).catch(() => undefined);
    if (args === undefined) break;
    try {
      return await call.base.validateToolInput.call(call.server, call.tool, args, call.name);
    } catch (next) {
      error = next;
    }
  }
  throw error instanceof Refusal ? error : firstError;
}

async function repaired({ context, server, tool, name }: Call, args: unknown): Promise<unknown> {
  // This callback has granted the call as it was sent, and might not grant what it means.
  if (tool.scopeChallenge) return undefined;
  // For a tool with no schema, the SDK checks only the size. What is too large must not reach the schema through us.
  await context.sdk.prototype.validateToolInput.call(server, {} as RegisteredTool, args, name);
  const result = mended(args, await issuesOf(tool.inputSchema as Validator, args));
  if (result === undefined || context.sdk.line === 'v1') return result;
  const json = jsonOrNothing(context, tool.inputSchema, 'input');
  return headerPaths(json).every(path => headerOf(args, path) === headerOf(result, path)) ? result : undefined;
}

interface Validator {
  safeParseAsync?(value: unknown): Promise<{ error?: { issues: Issue[] } }>;
  '~standard': { validate(value: unknown): Promise<{ issues?: Issue[] }> };
}

/** The SDK's error holds only their text. zod's Standard Schema would run an async refinement one more time. */
async function issuesOf(schema: Validator, args: unknown): Promise<Issue[]> {
  const outcome = schema.safeParseAsync
    ? (await schema.safeParseAsync(args)).error
    : await schema['~standard'].validate(args);
  return Array.from(outcome?.issues ?? []);
}

/** The SDK has compared these fields with their `Mcp-Param-*` headers before the call, and a gateway may trust those. */
function headerPaths(schema: unknown): string[][] {
  const properties = isJsonObject(schema) && isJsonObject(schema.properties) ? schema.properties : {};
  return Object.entries(properties).flatMap(([key, field]) =>
    (field as JsonObject | null)?.['x-mcp-header'] ? [[key]] : headerPaths(field).map(rest => [key, ...rest]),
  );
}

function headerOf(args: unknown, path: string[]): string | undefined {
  const value = valueAt(args, path) ?? undefined;
  return typeof value === 'string' ? value : JSON.stringify(value);
}
