import { inspect } from 'node:util';
import { McpServer as V1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer as V2 } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { McpServer as V1Oldest } from 'sdk-v1-oldest/server/mcp.js';
import { McpServer as V2Oldest } from 'sdk-v2-oldest';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import { lazyToolOf } from '../../src/runtime/sdk/lazy-tool.ts';
import { layoutOf } from '../../src/runtime/sdk/tool-layout.ts';
import { call, callTool, converseInMemory, LIST, listTools } from '../support/client.js';
import { runtime } from '../support/runtime.js';
import { seed } from '../support/seed.js';

const INFO = { name: 'test', version: '1' };
const answer = text => args => ({ content: [{ type: 'text', text }], structuredContent: { a: args.a ?? 'none' } });
const isMade = tool => lazyToolOf(tool)?.tool !== undefined;
const text = z.string();

const CONFIGS = [
  () => ({}),
  shape => ({ inputSchema: shape, description: 'Raw', annotations: { readOnlyHint: true } }),
  shape => ({ inputSchema: z.object(shape), title: 'Root', _meta: { key: 1 } }),
  shape => ({ inputSchema: shape, outputSchema: { a: text } }),
  shape => ({ outputSchema: shape }),
];

/** What code does with a tool or its shape. Whatever a step returns is compared too. */
const STEPS = {
  disable: ({ tool }) => tool.disable(),
  enable: ({ tool }) => tool.enable(),
  remove: ({ tool }) => tool.remove(),
  rename: ({ tool }) => tool.update({ name: 'renamed' }),
  newInput: ({ tool, asSchema }) => tool.update({ paramsSchema: asSchema({ c: z.int().optional() }) }),
  newOutput: ({ tool, asSchema }) => tool.update({ outputSchema: asSchema({ a: z.string().min(1) }) }),
  newHandler: ({ tool }) => tool.update({ callback: answer('second') }),
  assign: ({ tool }) => void Object.assign(tool, { description: 'Assigned', inputSchema: z.object({ a: text }) }),
  hide: ({ tool }) => (tool.enabled = false),
  deleteOutput: ({ tool }) => delete tool.outputSchema,
  define: ({ tool }) => void Object.defineProperty(tool, 'title', { value: 'Defined', configurable: false }),
  freeze: ({ tool }) => Object.isFrozen(Object.freeze(tool)),
  seal: ({ tool }) => Object.isSealed(Object.seal(tool)),
  inherit: ({ tool }) => [(Object.create(tool).title = 'Heir'), tool.title],
  copy: ({ tool }) => Object.keys({ ...tool }.inputSchema?.shape ?? {}),
  reflect: ({ tool }) => [Reflect.ownKeys(tool), 'title' in tool, Object.getPrototypeOf(tool) === Object.prototype],
  identity: ({ tool, server }) => Object.entries(server._registeredTools).map(([name, own]) => [name, own === tool]),
  editRoot: ({ tool }) => tool.inputSchema && Reflect.set(tool.inputSchema.shape, 'd', text),
  editShape: ({ shape }) => void (shape.b = z.int().optional()),
  registerAgain: ({ server }) => void server.registerTool('tool', {}, answer('again')),
};

describe.each([
  ['v1', V1],
  ['v1, oldest', V1Oldest],
  ['v2', V2],
  ['v2, oldest', V2Oldest],
])('%s', (line, Plain) => {
  /** A class that has served one request. */
  function warmed(settings) {
    const Server = runtime(settings).serverClass(Plain);
    new Server(INFO).registerTool('tool', {}, answer('first'));
    return Server;
  }

  test('a tool whose name comes again is made by a call, and not by a list', async () => {
    const server = new (warmed())(INFO);
    const tool = server.registerTool('tool', { inputSchema: { a: text }, description: 'A tool' }, answer('first'));
    expect((await listTools(server))[0]).toMatchObject({ description: 'A tool', inputSchema: { required: ['a'] } });
    expect(isMade(tool)).toBe(false);
    expect((await callTool(server, 'tool', { a: 'x' })).structuredContent).toEqual({ a: 'x' });
    expect(isMade(tool)).toBe(true);
  });

  test('whatever is done with a tool, its server answers and notifies as the plain one does', async () => {
    const asSchema = line.startsWith('v1') ? shape => shape : z.object;
    async function observe(Server, config, steps) {
      const server = new Server(INFO);
      const notices = vi.spyOn(server, 'sendToolListChanged').mock.calls;
      const shape = { a: text };
      const tool = server.registerTool('tool', CONFIGS[config](shape), answer('first'));
      const results = steps.map(step => {
        try {
          return STEPS[step]({ server, tool, shape, asSchema });
        } catch (error) {
          return error.constructor.name;
        }
      });
      const requests = [LIST, call('tool', { a: 'x' }), call('renamed', { a: 1 }), LIST];
      return [results, await converseInMemory(server, requests), notices.length];
    }
    const steps = fc.array(fc.constantFrom(...Object.keys(STEPS)), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(fc.nat(CONFIGS.length - 1), steps, fc.boolean(), async (config, chosen, isWarm) => {
        const Server = isWarm ? warmed() : runtime().serverClass(Plain);
        expect(await observe(Server, config, chosen)).toEqual(await observe(Plain, config, chosen));
      }),
      { seed, numRuns: 200 },
    );
  });

  test('a schema that the SDK refuses is still refused at registration', () => {
    const register = inputSchema => () => new (warmed())(INFO).registerTool('tool', { inputSchema }, answer(''));
    expect(register({ a: text, b: z3.string() })).toThrow(/Zod/);
    expect(register({ type: 'object' })).toThrow(/Schema/);
  });

  test('a symbol among the fields of a shape is not lost', async () => {
    const Server = warmed();
    const key = Symbol('field');
    for (const inputSchema of [{ a: text }, { a: text, [key]: text }, { a: text }]) {
      const [plain, ours] = [Plain, Server].map(Class => {
        const server = new Class(INFO);
        server.registerTool('tool', { inputSchema }, answer(''));
        return listTools(server).catch(error => error.message);
      });
      expect(await ours).toEqual(await plain);
    }
  });

  test('a batch cap holds for a tool that is made late, and follows its new name', async () => {
    const server = new (warmed({ batchLimit: 1, batchTools: [['tool', ['calls']]] }))(INFO);
    server.registerTool('tool', { inputSchema: { calls: z.array(text) } }, answer('')).update({ name: 'renamed' });
    expect((await callTool(server, 'renamed', { calls: ['a', 'b'] })).content[0].text).toContain('takes at most 1');
  });

  test('Node prints the fields of the tool', () => {
    const tool = new (warmed())(INFO).registerTool('tool', { title: 'Shown' }, answer(''));
    expect(inspect(tool)).toContain("title: 'Shown'");
  });

  test('an SDK that does more at a registration is not postponed', () => {
    const stock = Plain.prototype._createRegisteredTool;
    expect(layoutOf(stock).converts).toBe(line === 'v2, oldest');
    function hooked(name, title, description, input, output, ...rest) {
      this.onToolRegistered?.(name);
      return stock.call(this, name, title, description, input, output, ...rest);
    }
    expect(layoutOf(hooked)).toBeUndefined();
  });
});
