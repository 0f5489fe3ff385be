// Hands evaluated arguments to a private server of the project's own SDK, and records what it makes of them.
import type { SchemaRecord } from '../../../model/catalog.js';
import { isJsonObject } from '../../../model/json.js';
import {
  markWithoutMetadata,
  type RegisteredTool,
  type SdkClass,
  sdkOf,
  type SdkServer,
} from '../../../runtime/build-time.js';
import type { Label } from '../job.js';
import { factsOfMistake } from './facts.js';
import { mistakeIn, mistakeInShape } from './mistakes.js';
import { type Found, recordFailure, recordPrompt, recordTool } from './record.js';
import { isZod } from './zod-tree.js';

type Register = (...args: unknown[]) => RegisteredTool;

const servers = new Map<SdkClass, SdkServer>();
const noop = (): void => {};

export function privateServer(Server: SdkClass): SdkServer {
  if (!servers.has(Server)) servers.set(Server, new Server({ name: 'mcp-aot', version: '0' }, { logger: {} }));
  return servers.get(Server)!;
}

/** `args` are those between the name and the handler. */
export function registerTool(
  server: SdkServer,
  method: string,
  name: string | undefined,
  args: unknown[],
  label: Label,
): Found {
  const tasks = (server as { experimental?: { tasks?: object } }).experimental?.tasks;
  const receiver = (method === 'registerToolTask' ? tasks : server) as unknown as Record<string, Register>;
  // Older versions of v1 take a whole schema for annotations, and list the tool with no input.
  if (method === 'tool' && args.some(isZod)) return { schemas: [failureOf(method, args, 'it is no raw shape')] };
  let tool: RegisteredTool;
  try {
    tool = receiver[method === 'update' ? 'registerTool' : method]!('scratch', ...args, noop);
  } catch (error) {
    return { schemas: [failureOf(method, args, error)] };
  }
  tool.remove();
  const given = args.flatMap(value => (isJsonObject(value) ? [value.inputSchema, value.outputSchema] : []));
  for (const schema of [tool.inputSchema, tool.outputSchema])
    if (schema && !given.includes(schema)) markWithoutMetadata(schema);
  return recordTool(sdkOf(server), name, tool, label);
}

/** The SDK does not say which schema it refused, or why in the user's terms. */
function failureOf(method: string, args: unknown[], error: unknown): SchemaRecord {
  const [config] = args.filter(isJsonObject);
  if (method === 'tool') return recordFailure('input', error, [], mistakeInShape(config));
  const input = mistakeIn(config?.inputSchema);
  const output = input ? undefined : mistakeIn(config?.outputSchema);
  return recordFailure(output ? 'output' : 'input', error, [], input ?? output);
}

/** `readSchema` evaluates the prompt's arguments schema, as it was given. What it throws must pass through. */
export function registerPrompt(server: SdkServer, readSchema: () => unknown, label: Label): Found {
  const sdk = sdkOf(server);
  const given = readSchema();
  const mistake = sdk.line === 'v1' ? mistakeInShape(given) : undefined;
  if (mistake) return { schemas: [], inspection: { argumentFacts: factsOfMistake(mistake) } };
  let argsSchema: object | undefined;
  try {
    argsSchema = given ? sdk.normalize(given) : undefined;
  } catch (error) {
    return { schemas: [recordFailure('input', error, [], mistakeIn(given))] };
  }
  return recordPrompt(sdk, { argsSchema }, label);
}
