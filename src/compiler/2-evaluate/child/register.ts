// Hands evaluated arguments to a private server of the project's own SDK, and records what it makes of them.
import { isJsonObject } from '../../../model/json.js';
import {
  markWithoutMetadata,
  type RegisteredTool,
  type SdkClass,
  sdkOf,
  type SdkServer,
} from '../../../runtime/build-time.js';
import type { Label } from '../job.js';
import { type Found, recordFailure, recordPrompt, recordTool } from './record.js';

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
  let tool: RegisteredTool;
  try {
    tool = receiver[method === 'update' ? 'registerTool' : method]!('scratch', ...args, noop);
  } catch (error) {
    return { schemas: [recordFailure('input', error)] };
  }
  tool.remove();
  const given = args.flatMap(value => (isJsonObject(value) ? [value.inputSchema, value.outputSchema] : []));
  for (const schema of [tool.inputSchema, tool.outputSchema])
    if (schema && !given.includes(schema)) markWithoutMetadata(schema);
  return recordTool(sdkOf(server), name, tool, label);
}

/** `readSchema` evaluates the prompt's arguments schema, as it was given. What it throws must pass through. */
export function registerPrompt(server: SdkServer, readSchema: () => unknown, label: Label): Found | undefined {
  const sdk = sdkOf(server);
  if (sdk.line === 'v1') return undefined;
  const given = readSchema();
  let argsSchema: object | undefined;
  try {
    argsSchema = given ? sdk.normalize(given) : undefined;
  } catch (error) {
    return { schemas: [recordFailure('input', error)] };
  }
  return recordPrompt(sdk, { argsSchema }, label);
}
