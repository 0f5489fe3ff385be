// xmcp takes each file of a folder for a tool, a prompt or a resource. Its compiler puts those into a ready-made server,
// in place of a few global names. That same server is run here, on one module at a time and on streams in memory.
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import readline from 'node:readline';
import { PassThrough } from 'node:stream';
import vm from 'node:vm';
import type { ListedTool } from '../model/catalog.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import type { Adapter, Folder, Form } from './adapter.js';
import type { Evaluation, Found } from './evaluation.js';

type Group = 'tools' | 'prompts' | 'resources';

const CONFIG_FILE = 'xmcp.config';
const METADATA_KEYS = ['title', 'description', 'mimeType', 'size', 'annotations', '_meta'];
const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'mcp-aot', version: '0' } };

/** Starts the server, and gives a function that sends it a request. */
function start(libraryFile: string, group: Group, modules: JsonObject): (method: string) => Promise<JsonObject> {
  const file = path.join(path.dirname(libraryFile), 'runtime', 'stdio.js');
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  // Its working folder is where it looks for a `.env` file, which must not be read.
  const overrides = { stdin, stdout, env: {}, cwd: () => path.dirname(file), on() {}, once() {}, exit() {} };
  const ownProcess: unknown = Object.create(process, Object.getOwnPropertyDescriptors(overrides));
  const load = createRequire(file);
  const globals = {
    INJECTED_TOOLS: {},
    INJECTED_PROMPTS: {},
    INJECTED_RESOURCES: {},
    [`INJECTED_${group.toUpperCase()}`]: modules,
    SERVER_INFO: HELLO.clientInfo,
    STDIO_CONFIG: {},
    process: ownProcess,
    require: (name: string): unknown => (name === 'process' || name === 'node:process' ? ownProcess : load(name)),
    module: { exports: {} },
    exports: {},
  };
  const run = vm.compileFunction(fs.readFileSync(file, 'utf8'), Object.keys(globals), { filename: file });
  Reflect.apply(run, undefined, Object.values(globals));
  const lines = readline.createInterface({ input: stdout });
  let id = 0;
  return async method => {
    stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params: id === 1 ? HELLO : {} })}\n`);
    const [line] = (await once(lines, 'line')) as [string];
    const { result, error } = JSON.parse(line) as { result: JsonObject; error?: Error };
    if (error) throw new Error(error.message);
    return result;
  };
}

/** Gives the module's schemas, and a function that asks for the first entry of a list. */
function serve(run: Evaluation, group: Group): [JsonObject, (method: string) => Promise<JsonObject | undefined>] {
  const exported = run.argument(0) as { metadata?: JsonObject } & JsonObject;
  const file = run.argument(1) as string;
  const name = run.readName(() => exported.metadata?.name ?? path.posix.parse(file).name);
  const [schema, outputSchema] = run.force([exported.schema, exported.outputSchema]);
  const metadata = { name, ...run.members(exported.metadata ?? {}, METADATA_KEYS) };
  const module = { default() {}, metadata, schema, outputSchema };
  const list = async (method: string): Promise<JsonObject | undefined> => {
    const ask = start(run.libraryFile, group, { [file]: () => Promise.resolve(module) });
    const { capabilities } = await ask('initialize');
    if (!(group in (capabilities as JsonObject))) return undefined;
    return (Object.values(await ask(method)).find(Array.isArray) as JsonObject[])[0];
  };
  return [module, list];
}

function tool(run: Evaluation): Promise<Found> {
  const [{ schema, outputSchema }, list] = serve(run, 'tools');
  return run.listedTool({ input: schema, output: outputSchema }, () => list('tools/list') as Promise<ListedTool>);
}

function prompt(run: Evaluation): Promise<Found> {
  return serve(run, 'prompts')[1]('prompts/list').then(offered => ({ schemas: [], offered }));
}

/** A path with a parameter makes a template, and one with no scheme makes nothing. */
function resource(run: Evaluation): Promise<Found | undefined> {
  const [, list] = serve(run, 'resources');
  return list('resources/list').then(async direct => {
    const offered = direct ?? (await list('resources/templates/list'));
    return offered && { kind: direct ? 'resource' : 'resourceTemplate', schemas: [], offered };
  });
}

function folderOf(group: Group): Folder {
  return {
    configFile: CONFIG_FILE,
    files: /\.tsx?$/,
    exports: ['metadata', 'schema', 'outputSchema'],
    path(config) {
      const given = isJsonObject(config) && isJsonObject(config.paths) ? config.paths[group] : undefined;
      return typeof given === 'string' ? given : given === false ? undefined : `src/${group}`;
    },
  };
}

const TOOL_SCHEMAS: Form['schemas'] = [
  { role: 'input', argument: 0, key: 'schema' },
  { role: 'output', argument: 0, key: 'outputSchema' },
];

export const xmcp = {
  name: 'xmcp',
  packages: ['xmcp'],
  framework: 'xmcp',
  forms: [
    {
      syntax: 'exports',
      name: 'tools',
      kind: 'tool',
      folder: folderOf('tools'),
      schemas: TOOL_SCHEMAS,
      evaluate: tool,
    },
    { syntax: 'exports', name: 'prompts', kind: 'prompt', folder: folderOf('prompts'), evaluate: prompt },
    { syntax: 'exports', name: 'resources', kind: 'resource', folder: folderOf('resources'), evaluate: resource },
    {
      syntax: 'exports',
      name: 'config',
      kind: 'instructions',
      folder: { configFile: CONFIG_FILE, path: () => '.', files: /^xmcp\.config\.\w+$/, exports: ['default'] },
      evaluate(run) {
        const instructions = (run.argument(0) as { default?: { template?: JsonObject } }).default?.template
          ?.instructions;
        return instructions ? { schemas: [], offered: { instructions } } : undefined;
      },
    },
  ],
} satisfies Adapter;
