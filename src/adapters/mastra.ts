// Mastra's MCPServer takes tables of tools, agents and workflows, and lists each entry as a tool under its key.
import type { ListedTool, RegistrationKind } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import { type Adapter, type Form, instructionsOption } from './adapter.js';
import { firstListed } from './evaluation.js';
import { offeredEntry } from './low-level.js';

type ServerClass = new (options: JsonObject) => { createServerInstance(): unknown };

function table(key: string, prefix: string): Form {
  return {
    syntax: 'option',
    name: 'MCPServer',
    kind: 'tool',
    option: { argument: 0, key },
    each: { of: 'entries' },
    evaluate(run) {
      const entry = run.argument(0) as [key: string, value: JsonObject | undefined];
      run.readName(() => prefix + entry[0]);
      const given = run.force(entry[1]);
      // Mastra skips a tool that it cannot run.
      if (key === 'tools' && typeof given?.execute !== 'function') return undefined;
      const MCPServer = run.load('MCPServer') as ServerClass;
      return run.listedTool({ input: given?.inputSchema, output: prefix ? undefined : given?.outputSchema }, () => {
        const server = new MCPServer({ name: 'mcp-aot', version: '0', tools: {}, [key]: { [entry[0]]: given } });
        return firstListed<ListedTool>(server.createServerInstance(), 'tools/list');
      });
    },
  };
}

/** A function of the project's own that returns the entries as they are sent. */
function callback(key: string, kind: RegistrationKind, essential: string): Form {
  const option = { argument: 0, key };
  return {
    syntax: 'option',
    name: 'MCPServer',
    kind,
    option,
    each: { of: 'results' },
    evaluate: offeredEntry(essential),
  };
}

export const mastra = {
  name: 'mastra',
  packages: ['@mastra/mcp'],
  framework: '@mastra/mcp',
  serverClass: 'MCPServer',
  addsTools: ['toolActions', 'add'],
  forms: [
    table('tools', ''),
    table('agents', 'ask_'),
    table('workflows', 'run_'),
    callback('prompts.listPrompts', 'prompt', 'arguments'),
    callback('resources.listResources', 'resource', 'uri'),
    callback('resources.resourceTemplates', 'resourceTemplate', 'uriTemplate'),
    instructionsOption('MCPServer', 0),
  ],
} satisfies Adapter;
