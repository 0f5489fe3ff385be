// Caches at the site, and deferred schemas, as `apply` and the plugins make them.
import { fromJsonSchema } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fingerprint } from '../../src/runtime/build-time.ts';
import { declaredSchema } from '../../src/runtime/sdk/lazy-tool.ts';
import { Pending } from '../../src/runtime/sdk/pending.ts';
import { answersOf, load } from '../support/programs.js';
import { runtime } from '../support/runtime.js';
import { deferredRows, generatedModules, shareSources } from '../support/sharing.js';

const source = (body, { before = '', zod = 'zod' } = {}) => ({
  'server.js': `import { McpServer } from '${zod === 'zod' ? '@modelcontextprotocol/server' : '@modelcontextprotocol/sdk/server/mcp.js'}';
import * as z from '${zod}';
import { tamper } from 'tamper';
${before}
export function createServer(user) {
  const server = new McpServer({ name: 'test', version: '1' });
  const add = inputSchema => server.registerTool('tool', { inputSchema }, args => ({ content: [{ type: 'text', text: JSON.stringify(args) }] }));
  ${body};
  return server;
}`,
});

/** Which parts two requests of one user share, once the caches are warm. The answers must be those of the plain server. */
async function sharedParts(files) {
  const shared = shareSources(files);
  expect(await answersOf(shared.files, generatedModules(runtime()))).toEqual(await answersOf(files));
  const { createServer } = await load(shared.files, generatedModules(runtime()));
  const [first, second] = Array.from({ length: 6 }, () => createServer('ann')._registeredTools.tool.inputSchema).slice(
    -2,
  );
  const fields = Object.keys(first.shape).filter(key => first.shape[key] === second.shape[key]);
  return first === second ? 'root' : fields.join();
}

describe('what two requests share', () => {
  const BASE = 'const base = z.object({ a: z.string() });';
  test.each([
    ['a root', 'add(z.object({ a: z.string() }))', 'root'],
    ['the fields of a raw shape, and never the shape', 'add({ a: z.string(), b: z.int() })', 'a,b'],
    [
      'the fields of a raw shape that a wrapper edits',
      'const edit = shape => { shape[user] = z.int(); delete shape.b; add(shape); }; edit({ a: z.string(), b: z.int() })',
      'a,ann',
    ],
    ['a root with the same holes', 'add(z.object({ a: z.enum([user, `${user}!`]).describe(user) }))', 'root'],
    [
      'the other fields of a root that varies',
      'add(z.object({ a: z.string(), b: z.int().refine(n => n > user.length) }))',
      'a',
    ],
    ['a derived root', 'const extra = {}; if (user) extra.b = z.int(); add(base.extend(extra))', 'root', BASE],
    [
      'a root of filtered fields',
      'add(z.object(Object.fromEntries(Object.entries(base.shape).filter(() => user))))',
      'root',
      BASE,
    ],
    ['a root with a spread', 'add(z.object({ ...base.shape, ...(user ? { b: z.int() } : {}) }))', 'root', BASE],
    ["a helper's result", 'add({ a: text(), b: text() })', 'a,b', 'const text = () => z.string();'],
    ["a class's field", 'add(new Tool().input)', 'root', 'class Tool { input = z.object({ a: z.string() }); }'],
    ['a default that zod copies', 'add({ a: z.array(z.string()).default([]) })', 'a'],
    ['no default that zod hands out', 'add({ a: z.any().default({ list: [] }), b: z.int() })', 'b'],
    [
      'no shape that is filled in later',
      'const shape = {}; const root = z.object(shape); shape.a = z.string(); add(root)',
      'a',
    ],
    ['no schema with an id', "add({ a: z.string().meta({ id: 'A' }) })", ''],
    ['no lazy schema', 'add({ a: z.lazy(() => base) })', '', BASE],
    ['no root whose shape is edited', 'const root = z.object({}); root.shape[user] = z.any(); add(root)', ''],
    [
      'no root derived from one that is edited',
      'add(base.extend({ b: z.int() })); base.shape[user] = z.any()',
      'a,b',
      BASE,
    ],
    ['nothing that a package gets', 'const shape = { a: z.string() }; tamper(shape, user); add(shape)', ''],
  ])('%s', async (_, body, expected, before) => expect(await sharedParts(source(body, { before }))).toBe(expected));

  test('in zod 3, no enum whose array is edited after the registration', async () => {
    const files = source('add(z.object({ a: z.enum(kinds), b: z.number() })); kinds.reverse()', {
      zod: 'zod/v3',
      before: "const kinds = ['x', 'y'];",
    });
    expect(await sharedParts(files)).toBe('b');
  });

  test("in zod 3, no helper's result, which would be listed as a $ref", async () => {
    const files = source('add({ a: text(), b: text(), c: z.number() })', {
      zod: 'zod/v3',
      before: 'const text = () => z.string();',
    });
    expect(await sharedParts(files)).toBe('c');
  });
});

describe('whether a project shares at all', () => {
  const STDIO = "import { StdioServerTransport as Stdio } from '@modelcontextprotocol/server/stdio';";
  const HTTP = "const http = require('@modelcontextprotocol/server'); http.createMcpHandler(createServer);";
  test.each([
    ['no transport', '', undefined, true],
    ['stdio', STDIO, undefined, false],
    ['stdio, and HTTP in a comment or a look-alike', `${STDIO} own.createMcpHandler(); // McpAgent`, undefined, false],
    ['stdio and HTTP', STDIO + HTTP, undefined, true],
    ['stdio and a package for HTTP', `${STDIO} import '@modelcontextprotocol/node';`, undefined, true],
    ['stdio as an option', "start({ transportType: 'stdio' });", undefined, false],
    ['any transport as an option', `${STDIO} start({ transportType });`, undefined, true],
    ['stdio and "share": true', STDIO, true, true],
    ['HTTP and "share": false', HTTP, false, false],
  ])('with %s', (_, before, share, expected) => {
    const { plan } = shareSources(source('add(z.object({ a: z.string() }))', { before }), { share });
    expect(plan.files.some(({ sharing }) => sharing)).toBe(expected);
  });
});

test('holes are evaluated on each request, once each and in order', async () => {
  const before = 'export const log = []; const note = value => (log.push(value), value);';
  const { files } = shareSources(
    source('add(z.object({ a: z.string().max(note(1)), b: z.int().min(note(2)) }).describe(note("3")))', { before }),
  );
  const { createServer, log } = await load(files, generatedModules(runtime()));
  createServer();
  createServer();
  expect([files['server.js'].includes('.cache('), log]).toEqual([true, [1, 2, '3', 1, 2, '3']]);
});

test('zod 4 gives one fingerprint to a repeated instance and to two equal ones, unless the JSON differs', () => {
  const print = (make, id) => {
    const one = make();
    return [z.object({ a: one, b: one }), z.object({ a: make(), b: make() })].map(
      root => fingerprint(root, { id }).text,
    );
  };
  const recursive = () => {
    const node = z.object({
      get next() {
        return node.optional();
      },
    });
    return node;
  };
  const areEqual = ([first, second]) => first === second;
  expect(areEqual(print(() => z.object({ c: z.string().regex(/a/) }), 'v2:input'))).toBe(true);
  expect(areEqual(print(() => z.string(), 'toJSONSchema:{6:reused3:ref}'))).toBe(false);
  expect(areEqual(print(() => z.string().meta({ id: 'A' }), 'v2:input'))).toBe(false);
  expect(areEqual(print(recursive, 'v2:input'))).toBe(false);
});

describe('a cache', () => {
  const build = text => z.string().describe(text);

  test('is bounded when every value is new, and still takes a value that comes again', () => {
    const { cache } = runtime();
    const first = cache('site', build, 'i', 'first');
    for (let count = 0; count < 45_000; count++) cache(`site${count % 50}`, () => ({}), 'i', `value ${count}`);
    expect(cache('site', build, 'i', 'first')).not.toBe(first);
    const lasting = Array.from({ length: 25_000 }, () => cache('site', () => ({}), 'i', 'lasting'));
    expect(lasting.at(-1)).toBe(lasting.at(-2));
  });

  test('derives anew from a schema whose fields have changed', () => {
    const { cache } = runtime();
    const base = z.object({ a: z.string() });
    const derive = () => cache('site', root => root.partial(), 's', base);
    const [, kept, again] = [derive(), derive(), derive()];
    expect(again).toBe(kept);
    expect(Object.keys(kept.shape)).toEqual(['a']);
    base.shape.b = z.int();
    expect(Object.keys(derive().shape)).toEqual(['a', 'b']);
  });

  test('is off under MCP_AOT=off', ({ onTestFinished }) => {
    vi.stubEnv('MCP_AOT', 'off');
    onTestFinished(() => vi.unstubAllEnvs());
    const { cache } = runtime();
    expect(cache('site', z.string)).not.toBe(cache('site', z.string));
  });

  test("of fromJsonSchema shares the validator, and lists the caller's own JSON", () => {
    const compile = runtime().withValidators(fromJsonSchema);
    const jsons = [{ type: 'object', required: ['a'] }, { type: 'object', required: ['a'] }, { type: 'object' }];
    const [first, second, other] = jsons.map(json => compile(json)['~standard']);
    expect(second.validate).toBe(first.validate);
    expect(second.jsonSchema.input()).toBe(jsons[1]);
    expect([second.validate({}).issues.length, other.validate({}).issues]).toEqual([1, undefined]);
  });
});

describe('a deferred schema', () => {
  const files = {
    ...source("server.registerTool('tool', { inputSchema: z.object({ a: text }) }, () => ({ content: [] }))", {
      before: "import { text } from './text.js';",
    }),
    'text.js': "import * as z from 'zod';\nconst MOST = 2 * 5;\nexport const text = z.string().max(MOST);",
  };
  const isDeferred = async (edit = text => text) => {
    const shared = shareSources(files);
    // A bundler would drop the constant itself, which nothing else names.
    shared.files['text.js'] = shared.files['text.js'].replace(/export const text = .*/, '');
    const modules = generatedModules(runtime({ schemas: await deferredRows(shared) }));
    const { createServer } = await load({ ...shared.files, 'text.js': edit(shared.files['text.js']) }, modules);
    return declaredSchema(createServer()._registeredTools.tool, 'inputSchema') instanceof Pending;
  };

  test('is found by the content that the build foresaw', async () => expect(await isDeferred()).toBe(true));
  test('is built if a constant has another value', async () =>
    expect(await isDeferred(text => text.replace('2 * 5', '11'))).toBe(false));
  test('is built if someone has read a schema inside it', async () =>
    expect(await isDeferred(text => `${text} text$recipe.get();`)).toBe(false));
});
