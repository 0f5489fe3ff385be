// Lists a tool with the project's own FastMCP, and records its schemas as the stand-in will look them up.
import { FASTMCP_OPTIONS } from '../../../adapters/fastmcp.js';
import type { ListedTool, SchemaRecord, SchemaRole } from '../../../model/catalog.js';
import type { JsonObject } from '../../../model/json.js';
import { convertByStandard, hasStandardConverter } from '../../../runtime/build-time.js';
import type { Label } from '../job.js';
import { type Found, recordDirect, recordFailure } from './record.js';

type ListHandler = (request: JsonObject, extra: JsonObject) => Promise<{ tools: ListedTool[] }>;
export type SessionClass = new (options: JsonObject) => { server: { _requestHandlers: Map<string, ListHandler> } };

const KEYS = { input: 'parameters', output: 'outputSchema' } as const;

/** The schemas are converted at once, so that whatever they read is part of the current trace. */
export function recordFastMcpTool(Session: SessionClass, tool: JsonObject, label: Label): Promise<Found> {
  const roles = (['input', 'output'] as const).filter(role => tool[KEYS[role]]);
  const records = roles.map(role => {
    const schema = tool[KEYS[role]] as object;
    return hasStandardConverter(schema)
      ? { ...recordDirect('standard', convertByStandard, schema, FASTMCP_OPTIONS, label), role }
      : undefined;
  });
  // What FastMCP does to a converter's result changes nothing when it is done again, so the listed JSON can stand for it.
  const asListed = (role: SchemaRole, listing: ListedTool): SchemaRecord => {
    const key = KEYS[role];
    return { ...recordDirect('fastmcp', () => listing[`${role}Schema`]!, tool[key] as object, { key }, label), role };
  };
  return list(Session, tool).then(
    (listing): Found => ({
      schemas: roles.map((role, index) => records[index] ?? asListed(role, listing)),
      listing,
    }),
    (error: unknown) => ({ schemas: [records.find(record => record?.failure) ?? recordFailure('input', error)] }),
  );
}

async function list(Session: SessionClass, tool: JsonObject): Promise<ListedTool> {
  const empty = { prompts: [], resources: [], resourcesTemplates: [] };
  const { server } = new Session({ name: 'mcp-aot', version: '0.0.0', logger: console, ...empty, tools: [tool] });
  const { tools } = await server._requestHandlers.get('tools/list')!({ method: 'tools/list' }, {});
  return JSON.parse(JSON.stringify(tools[0])) as ListedTool;
}
