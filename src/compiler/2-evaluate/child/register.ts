// Hands evaluated arguments to a private server of the project's own SDK, and records what it makes of them.
import { onTheWire } from '../../../adapters/evaluation.js';
import type { SchemaRecord } from '../../../model/catalog.js';
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import {
  markWithoutMetadata,
  type RegisteredTool,
  type RequestHandler,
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
  try {
    receiver[method]!('scratch', ...args, noop);
  } catch (error) {
    return { schemas: [failureOf(method, args, error)] };
  }
  // Early versions of v1 neither return the tool nor can remove it.
  const tool = server._registeredTools.scratch!;
  if (typeof tool.remove === 'function') tool.remove();
  else delete server._registeredTools.scratch;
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

/** `config` is what `registerPrompt` takes. */
export function registerPrompt(server: SdkServer, name: string | undefined, config: JsonObject, label: Label): Found {
  const sdk = sdkOf(server);
  const given = config.argsSchema;
  const mistake = sdk.line === 'v1' ? mistakeInShape(given) : undefined;
  if (mistake) return { schemas: [], inspection: { argumentFacts: factsOfMistake(mistake) } };
  let argsSchema: object | undefined;
  try {
    if (given) argsSchema = sdk.line === 'v1' ? promptRoot(server, given) : sdk.normalize(given);
  } catch (error) {
    return { schemas: [recordFailure('input', error, [], mistakeIn(given))] };
  }
  return recordPrompt(sdk, { ...config, argsSchema }, label, name);
}

/** Every version of v1 has `prompt()`. */
function promptRoot(server: SdkServer, shape: unknown): object | undefined {
  server._registeredPrompts = {};
  (server as unknown as Record<string, Register>).prompt!('scratch', shape, noop);
  return server._registeredPrompts.scratch!.argsSchema;
}

/** `args` are those before the handler. What a template's own `list` adds is the server's data, and is not asked for. */
export async function registerResource(Server: SdkClass, method: string, args: unknown[]): Promise<Found> {
  const server = new Server({ name: 'mcp-aot', version: '0' }, { logger: {} });
  const handlers = new Map<unknown, RequestHandler>();
  // v2 names the method; v1 passes the request's zod schema.
  server.server.setRequestHandler = (key, handler) =>
    handlers.set((key as { shape?: { method: JsonObject } }).shape?.method.value ?? key, handler);
  (server as unknown as Record<string, Register>)[method]!(...args, noop);
  const [kind, list] =
    typeof args[1] === 'string'
      ? (['resource', 'resources/list'] as const)
      : (['resourceTemplate', 'resources/templates/list'] as const);
  const result = (await handlers.get(list)!({}, {})) as Record<string, JsonObject[]>;
  return { kind, schemas: [], offered: onTheWire(result[`${kind}s`]![0]!) };
}
