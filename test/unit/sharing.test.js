// Caches at the site, and deferred schemas, as `apply` and the plugins make them.
import path from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { fromJsonSchema } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import { whyUnshared } from '../../src/model/plan.ts';
import { explainRefusal } from '../../src/report/refusals.ts';
import { fingerprint } from '../../src/runtime/build-time.ts';
import { declaredSchema } from '../../src/runtime/sdk/lazy-tool.ts';
import { Pending } from '../../src/runtime/sdk/pending.ts';
import { answersOf, collectGarbage, load } from '../support/programs.js';
import { runtime } from '../support/runtime.js';
import { deferredRows, generatedModules, shareSources } from '../support/sharing.js';

const source = (body, { before = '', zod = 'zod' } = {}) => ({
  'server.js': `import { McpServer } from '${zod === 'zod' ? '@modelcontextprotocol/server' : '@modelcontextprotocol/sdk/server/mcp.js'}';
import * as z from '${zod}';
import { identity, tamper } from 'tamper';
import { completable } from '@modelcontextprotocol/server';
${before}
export function createServer(user) {
  const server = new McpServer({ name: 'test', version: '1' });
  const add = inputSchema => server.registerTool('tool', { inputSchema }, args => ({ content: [{ type: 'text', text: JSON.stringify(args) }] }));
  ${body};
  return server;
}`,
});

/**
 * Which parts two requests of one user share, once the caches are warm, and then why the rest is refused. The answers
 * must be those of the plain server.
 */
async function sharedParts(files) {
  const shared = shareSources(files);
  expect(await answersOf(shared.files, generatedModules(runtime()))).toEqual(await answersOf(files));
  const { createServer } = await load(shared.files, generatedModules(runtime()));
  const roots = Array.from({ length: 6 }, () => createServer('ann')._registeredTools.tool.inputSchema);
  const [first, second] = roots.slice(-2);
  const fields = Object.keys(first.shape).filter(key => first.shape[key] === second.shape[key]);
  const causeOf = refusal => (refusal.code === 'through' ? causeOf(refusal.cause) : refusal.code);
  const [unshared] = Object.values(shared.plan.unshared).flat();
  return (first === second ? 'root' : fields.join()) + (unshared ? `; ${causeOf(unshared.refusal)}` : '');
}

const BASE = 'const base = z.object({ a: z.string() });';
const KINDS = "const kinds = ['x', 'y'];";
const TEXT = 'const text = () => z.string();';
const EXTRA = "const extra = {}; if (user === 'ann') extra.b = z.int();";

/** What is shared, the code inside `createServer`, the code above it, and the zod. */
const CASES = {
  'a root': ['root', 'add(z.object({ a: z.string() }))'],
  'the fields of a raw shape, and never the shape': ['a,b', 'add({ a: z.string(), b: z.int() })'],
  'the fields of a raw shape that a wrapper edits': [
    'a,ann',
    'const edit = shape => { shape[user] = z.int(); delete shape.b; add(shape); }; edit({ a: z.string(), b: z.int() })',
  ],
  'a root with the same holes': ['root', 'add(z.object({ a: z.enum([user, `${user}!`]).describe(user) }))'],
  'a shorthand hole': ['root', 'const a = z.string(); add(z.object({ a, b: z.int().max(MOST) }))', 'const MOST = 3;'],
  'code with the name of a builder': ['root', 'add(z.object({ a: z.int().max(schema$0) }))', 'const schema$0 = 1;'],
  'minified code': ['root', 'const make=()=>{return(base).extend({b:(()=>{return(0,z.int)()})()})};add(make())', BASE],
  'an input and an output that are deferred': [
    'root',
    "server.registerTool('tool', { inputSchema: z.object({}), outputSchema: z.object({}) }, () => ({ content: [] }))",
  ],
  'a derived root': ['root', `${EXTRA} add(base.extend(extra))`, BASE],
  'a root that is derived only if there is something to add': [
    'root',
    `${EXTRA} Object.assign(extra, {}); add(Object.keys(extra).length > 0 ? base.extend(extra) : base)`,
    BASE,
  ],
  'a root that is derived from an entry of a table': [
    'root',
    `for (const { schema } of [{ schema: base }]) { ${EXTRA} add(schema.extend(extra)); }`,
    BASE,
  ],
  'a root that is derived from what may be a look-alike': [
    'a',
    `const all = [base]; all.push({ extend: shape => (tamper(shape, user), base) });
     for (const schema of all) { ${EXTRA} const root = schema.extend(extra); if (root !== base) add(root); }`,
    BASE,
  ],
  'a root that is derived from what a package gives': ['a', `${EXTRA} add(identity(base).extend(extra))`, BASE],
  'a root of filtered fields': [
    'root',
    'add(z.object(Object.fromEntries(Object.entries(base.shape).filter(() => user))))',
    BASE,
  ],
  'an enum of a filtered list': ['root', 'add(z.object({ a: z.enum(kinds.filter(() => user)) }))', KINDS],
  'an enum of a constant': ['root', 'add(z.object({ a: z.enum(kinds) }))', KINDS],
  'a root with a spread': ['root', 'add(z.object({ ...base.shape, ...(user ? { b: z.int() } : {}) }))', BASE],
  "a helper's result": ['root', 'add(z.object({ a: text(), b: text() }))', TEXT],
  "a helper's result, beside an unrelated option": [
    'a,b',
    'add({ a: text(), b: text() })',
    `${TEXT} use({ reused: 0 }); function use() {}`,
  ],
  "a class's field": ['root', 'add(new Tool().input)', 'class Tool { input = z.object({ a: z.string() }); }'],
  'a default that zod copies': ['a', 'add({ a: z.array(z.string()).default([]) })'],
  'a callback that takes nothing from the request': [
    'a',
    'add({ a: z.string().refine(text => kinds.includes(text)) })',
    KINDS,
  ],
  'a completion': ['a', "add({ a: completable(z.string(), () => ['b']) })"],
  'a receiver that is tested': [
    'root',
    'add(pass(base).extend({ b: z.int() }))',
    `${BASE} const pass = x => [x].pop();`,
  ],

  'a callback that takes a local': [
    'a; captures',
    'add(z.object({ a: z.string(), b: z.int().refine(n => n > user.length) }))',
  ],
  'a function of the request': [
    'a; local-function',
    'const isOwn = id => id === user; add(z.object({ a: z.string(), b: z.string().refine(isOwn) }))',
  ],
  'a callback that keeps state on itself': [
    '; unsupported',
    'add({ a: z.any().transform(function count() { return (count.calls = (count.calls ?? 0) + 1); }) })',
  ],
  'a callback that reads a private field': [
    '; unsupported',
    'class Tool { static #most = 1; static { add({ a: z.any().transform(value => #most in Object(value)) }); } }',
  ],
  'a callback that evaluates text': ['; unsupported', "add({ a: z.any().transform(() => eval('user')) })"],
  'a callback in metadata': ['; read-late', 'add({ a: z.string().meta({ note: () => 1 }) })'],
  'an error map that is shown the values': [
    '; read-late',
    "add({ a: z.enum(['x', 'y', 'z'], { errorMap: issue => ({ message: `${issue.options?.pop()}` }) }) })",
    '',
    'zod/v3',
  ],
  'a default that zod hands out': ['b; shared-default', 'add({ a: z.any().default({ list: [] }), b: z.int() })'],
  'a default that zod 3 hands out': ['; shared-default', 'add({ a: z.any().default([]) })', '', 'zod/v3'],
  'a fallback, which zod never copies': ['; shared-default', 'add({ a: z.array(z.string()).catch([]) })'],
  'a default function of a zod that is not known': ['; shared-default', 'add({ a: base.default(() => ({})) })', BASE],
  'a pattern that remembers': ['; stateful-regex', 'add({ a: z.string().regex(/b/g) })'],
  'a shape that is filled in later': [
    'a; edited',
    'const shape = {}; const root = z.object(shape); shape.a = z.string(); add(root)',
  ],
  'a shape that is filled again in a loop': [
    'a,ann',
    "const shape = {}, roots = []; for (const key of ['a', user]) { shape[key] = z.int(); roots.push(z.object(shape)); } add(roots[0])",
  ],
  'an array from a look-alike of filter': [
    '',
    "const own = { filter: () => (last = ['x']) }; add({ a: z.enum(own.filter()) }); last.push(user)",
    'let last;',
    'zod/v3',
  ],
  'an array that is edited after the registration': [
    'b; edited',
    'add(z.object({ a: z.enum(kinds), b: z.number() })); kinds.reverse()',
    KINDS,
    'zod/v3',
  ],
  'an array that a package gets': ['; escapes', 'add({ a: z.enum(kinds) }); tamper(kinds)', KINDS],
  'a schema derived from one whose array is edited': [
    '; edited',
    "kinds.push(user); add({ a: kind.describe('Kind') })",
    `${KINDS} const kind = z.enum(kinds);`,
    'zod/v3',
  ],
  'options that are used again': [
    '',
    "const options = { error: 'first' }; add({ a: z.string().min(3, options) }); options.error = user",
  ],
  'a hole with a side effect': [
    '; side-effect',
    "const all = ['a', 'b', user].slice(); add({ a: z.enum([...all]).default(last(all)) })",
    'const last = list => list.pop();',
  ],
  'a hole that assigns': ['; side-effect', "const all = ['a']; add({ a: z.enum([...all]).default((all[0] = 'b')) })"],
  'a hole that constructs': [
    '; side-effect',
    "const all = ['a']; add({ a: z.enum([...all]).describe(new Note(all).text) })",
    "class Note { text = ''; constructor(all) { all.push('b'); } }",
  ],
  'a schema with an id': ['; registers', "add({ a: z.string().meta({ id: 'A' }) })"],
  'metadata that is not written out': [
    '; registers',
    'add({ a: z.string().meta(note) })',
    "const note = { title: 'A' };",
  ],
  'a schema that is registered': ['; registers', 'add({ a: z.string().register(z.globalRegistry, { title: user }) })'],
  'metadata that is edited': [
    '; edited',
    "const a = z.string().meta({ examples: ['a'] }); z.globalRegistry.get(a).examples.push(user); add({ a })",
  ],
  'a completion on a constant': ['; unsupported', 'const a = z.string(); add({ a: completable(a, () => [user]) })'],
  'a lazy schema': ['; read-late', 'add({ a: z.lazy(() => base) })', BASE],
  'a getter': [
    '; read-late',
    'const a = z.object({ get b() { return b; } }); const b = z.object({ a: a.optional() }).optional(); add(a)',
  ],
  'what a lazy schema builds': [
    '; in-lazy',
    'add({ a: listOf(task) })',
    'const listOf = item => z.array(item); const task = z.lazy(() => z.object({ more: listOf(task) }));',
  ],
  'what a getter builds': [
    '; in-lazy',
    'add({ a: listOf(task) })',
    'const listOf = item => z.array(item); const task = z.object({ get more() { return listOf(task); } });',
  ],
  'a root whose shape is edited': ['; edited', 'const root = z.object({}); root.shape[user] = z.any(); add(root)'],
  'a root that is edited under a computed key': [
    '; edited',
    "add(z.object({})); for (const tool of Object.values(server._registeredTools)) tool['input' + 'Schema'].shape[user] = z.any()",
  ],
  'a root that is edited under a key from a list': [
    '; escapes',
    "for (const key of ['inputSchema']) identity(add(z.object({})))[key].shape[user] = z.any()",
  ],
  'a root derived from one that is edited': [
    'a,b; edited',
    'add(base.extend({ b: z.int() })); base.shape[user] = z.any()',
    BASE,
  ],
  'what a package gets': ['; escapes', 'const shape = { a: z.string() }; tamper(shape, user); add(shape)'],
  'the fields that a look-alike gets': [
    '',
    'const own = { extend: shape => (tamper(shape, user), shape), merge() {} }; add(own.extend({ a: z.string(), b: z.int().max(user.length) }))',
  ],
  'a chain on a look-alike': [
    'root',
    'let most = 1; const own = { pick: () => (most++, base) }; add(own.pick().extend({ a: z.literal(most) }))',
    BASE,
  ],
  'a look-alike on super': [
    '',
    'add(new Tool().merge())',
    'class Base { merge() { return z.object({}); } } class Tool extends Base { merge() { return super.merge(); } }',
  ],
  'a zod that is a local': ['; local-binding', 'const { string } = z; add({ a: string() })'],
  "a helper's result, which zod 3 would list as a $ref": [
    'c; repeats',
    'add({ a: text(), b: text(), c: z.number() })',
    TEXT,
    'zod/v3',
  ],
  "a helper's result, which a converter's option would show": [
    '; reused',
    'add({ a: text(), b: text() })',
    `${TEXT} export const options = { reused: 'ref' };`,
  ],
  'a statement that is marked': ['', '// mcp-aot-ignore\nadd({ a: z.string() })'],
};

test.each(Object.entries(CASES))('what two requests share of %s', async (_, [expected, body, before, zod]) =>
  expect(await sharedParts(source(body, { before, zod }))).toBe(expected),
);

/** The code of a function, and the expressions in it that get a cache, each with the guards of its holes. */
test.each([
  ['add(z.string?.())', []],
  ['add(z.string().max(...user))', ['z.string()']],
  [
    'add(z.object({ a: z.string().max(z.int().parse(user)) }))',
    ['z.object({ a: z.string().max(z.int().parse(user)) }) a'],
  ],
  ['add(z.string().meta())', ['z.string()']],
  ["add((await import('zod')).string())", []],
  ['add(user.optional())', []],
  ['add(user.pick({}).extend({}))', ['user.pick({}).extend({}) s', 'user.pick({}) s']],
  ['add(z.array(user.pick({})))', ['z.array(user.pick({})) a', 'user.pick({}) s']],
  ['add(z.any().default(/a/))', ['z.any().default(/a/) v']],
  ['add(z.any().default(z.int()))', ['z.any()']],
  ['add(z.string().meta({ ...user }))', ['z.string()']],
  ['add(z.object({ [user]: user }))', []],
  ['add(z.object({ __proto__: user }))', []],
  ['add(fromJsonSchema({}))', []],
  ['add(z.enum(user))', ['z.enum(user) i']],
  ['add(z.enum(Object.keys(user)))', ['z.enum(Object.keys(user)) c']],
  ['add(z.enum(user.filter(Boolean)))', ['z.enum(user.filter(Boolean)) i']],
  ['const all = () => user; add(z.enum(all()))', ['z.enum(all()) i']],
  ['const more = { a: z.int() }; add(user.extend(more))', ['user.extend(more) sc']],
  ['add(z.enum(SPARE))', ['z.enum(SPARE) i']],
  ['return { make() { add(super.merge(user)); } }', []],
  ['add(z.enum(KINDS))', ['z.enum(KINDS) i']],
  ['const make = all => add(z.enum(all)); make([]); user(make)', ['z.enum(all) i']],
  ['const all = []; user(all); add(z.enum(all))', []],
  ['const all = []; const later = () => all.push(user); add(z.enum(all))', []],
  ['const all = []; while (user) { all.push(user); add(z.enum(all)); }', []],
  ['add(z.any().default(user.a).describe(await user))', ['z.any().default(user.a) v']],
  ['add(z.any().default(user.a).describe(yield))', ['z.any().default(user.a) v']],
  ['add(z.any().default(user.a).describe(user`a`))', ['z.any().default(user.a) v']],
  ['add(z.any().default(`${user}`).describe(user()))', ['z.any().default(`${user}`).describe(user()) va']],
  ['KINDS.push(user); const kind = KIND; add(z.array(kind))', []],
  ['const a = z.lazy(user); add(z.array(a))', []],
  [
    'for (const base of [KIND, user()]) { const more = { a: z.int() }; add(base.extend(more)); }',
    ['base.extend(more) sc'],
  ],
])('in `%s` the caches are %j', (body, expected) => {
  const text = `import { fromJsonSchema } from '@modelcontextprotocol/server';
    import * as z from 'zod';
    const SPARE = ['a'], KINDS = ['a'], ONLY = z.enum(KINDS), KIND = ONLY.optional();
    export async function* build(server, user) {
      const add = inputSchema => { server.registerTool('a', { inputSchema }, () => {}); };
      ${body}
    }`;
  const caches = shareSources({ 'server.js': text }).plan.files.flatMap(({ sharing }) => sharing?.caches ?? []);
  const spell = ({ expression, holes }) =>
    `${text.slice(expression.start, expression.end)} ${holes.map(({ guard }) => guard).join('')}`.trim();
  expect(caches.map(spell)).toEqual(expected);
});

test.each([
  ['server', 'z.object({ a: z.string().refine(text => text) })', 'zod', true],
  ['server', 'z.object({ a: z.string().refine(text => text) })', 'zod/v3', false],
  ['server', 'z.object({ a: z.string().default(() => user) })', 'zod', false],
  ['[server].pop()', 'z.object({})', 'zod', false],
])('%s.registerTool with %s of %s is deferred: %s', (receiver, schema, zod, expected) => {
  const { plan } = shareSources(source(`${receiver}.registerTool('a', { inputSchema: ${schema} }, add)`, { zod }));
  expect(plan.deferred.length > 0).toBe(expected);
});

test('behind a wrapper, each tool has its own reason', () => {
  const { plan } = shareSources(
    source(`const tool = (name, shape) => server.registerTool(name, { inputSchema: z.object({ ...shape }) }, () => {});
      tool('shared', { a: z.string() });
      tool('own', { a: z.string().refine(text => text === user) })`),
  );
  const [site] = Object.keys(plan.unshared);
  expect(whyUnshared(plan, site, 'shared')).toBeUndefined();
  expect(explainRefusal(whyUnshared(plan, site, 'own').refusal)).toMatch('has a callback that keeps `user`');
});

test('only a schema that is listed is cached, and only in a file that a server loads', () => {
  const field =
    "import * as z from 'zod'; import { add } from './add.js'; export const run = server => add(server, z.object({}));";
  const edited = main => {
    const { plan } = shareSources({
      ...source('', { before: `import './add.js'; import './parse.js'; ${main}` }),
      'add.js': "export const add = (server, inputSchema) => server.registerTool('a', { inputSchema }, () => {});",
      'parse.js':
        "import * as z from 'zod'; export const parse = text => { editor.extend(2); z.string().parse(text); };",
      'main.js': "import './server.js'; import './tools.js';",
      'tools.js': field,
      'browser.js': field,
      'plugin.js':
        "import * as z from 'zod'; export default server => server.registerTool('b', { inputSchema: z.object({}) }, () => {});",
    });
    return plan.files.filter(({ sharing }) => sharing).map(({ file }) => path.basename(file));
  };
  expect(edited('')).toEqual(['tools.js']);
  expect(edited('export const load = path => import(path);')).toContain('plugin.js');
});

test('each instance of a module has caches of its own', async () => {
  const before = 'let owner; export const own = name => (owner = name);';
  const { files } = shareSources(source('add(z.object({ a: z.any().transform(() => owner) }))', { before }));
  const modules = generatedModules(runtime());
  for (const name of ['ann', 'bob']) {
    const { createServer, own } = await load(files, modules);
    own(name);
    expect(createServer()._registeredTools.tool.inputSchema.parse({ a: 1 })).toEqual({ a: name });
  }
});

test.each([
  [
    'a closure that comes twice',
    'const own = check(); for (const _ of [1, 2, 3]) built = z.string().refine(own); add({ a: built })',
  ],
  ['a callback that shares its scope', 'check(); add({ a: z.string().refine(text => text) })'],
])('%s keeps no request alive', async (_, body) => {
  const { files } = shareSources(source(`let built; const check = () => [id => id === user.id].pop(); ${body}`));
  expect(files['server.js']).toContain('.cache(');
  const { createServer } = await load(files, generatedModules(runtime()));
  const users = [1, 2, 3].map(id => {
    const user = { id };
    createServer(user);
    return new WeakRef(user);
  });
  await collectGarbage();
  expect(users.map(user => user.deref())).toEqual([undefined, undefined, undefined]);
  expect(createServer({}).server).toBeDefined();
});

test('a source map leads from each piece of a cached schema to its own line, and other lines keep their numbers', () => {
  const body = `add(z.object({
    a: z.string().max(first(user)),
    b: z.int().refine(n => second(n)),
    c: z.boolean().describe(third),
  }));
  fourth()`;
  const files = source(body);
  const code = shareSources(files).codes['server.js'];
  const map = new TraceMap(code.generateMap({ source: 'server.js', hires: 'boundary' }).toString());
  const placeOf = (text, word) => {
    const lines = text.slice(0, text.indexOf(word)).split('\n');
    return { line: lines.length, column: lines.at(-1).length };
  };
  const [before, after] = [files['server.js'], code.toString()];
  for (const word of ['max(', 'first(', 'refine(', 'second(', 'describe(', 'third', 'fourth('])
    expect(originalPositionFor(map, placeOf(after, word))).toMatchObject(placeOf(before, word));
  for (const word of ['first(', 'third', 'fourth(']) expect(placeOf(after, word).line).toBe(placeOf(before, word).line);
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
    const codes = Object.values(plan.unshared).flatMap(all => all.map(({ refusal }) => refusal.code));
    expect(codes).toEqual(expected ? [] : [share === false ? 'share-off' : 'stdio-only']);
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
  /** Whether the second value gets the schema that was built for the first, once that has come often enough. */
  const isFound = (guard, first, second = first) => {
    const { cache } = runtime();
    const build = () => ({});
    const [, kept] = [first, first].map(value => cache(build, guard, value));
    return cache(build, guard, second) === kept;
  };
  const text = z.string();
  class Builder {
    _def = {};
    _zod = {};
  }

  test.each([
    ['v', 'a', 'a', true],
    ['v', 0, -0, false],
    ['v', -0, -0, true],
    ['v', String, String, false],
    ['v', text, text, false],
    ['a', text, text, true],
    ['a', text, z.string(), false],
    ['a', /a/, undefined, true],
    ['a', /a/g, undefined, false],
    ['a', /a/y, undefined, false],
    ['a', new Date(), undefined, false],
    ['a', ['a'], undefined, false],
    ['s', text, text, true],
    ['s', z3.string(), undefined, true],
    ['s', 'a', 'a', false],
    ['s', new Builder(), undefined, false],
    ['s', { _zod: text._zod }, undefined, false],
    ['c', { a: text }, { a: text }, true],
    ['c', { a: text }, { b: text }, false],
    ['c', { 0: 'a' }, ['a'], false],
    ['c', ['a'], Object.assign(['a'], { length: 2 }), false],
    ['c', { a: [] }, undefined, false],
    ['c', { [Symbol()]: text }, undefined, false],
    ['c', Object.defineProperty({}, 'a', { get: () => text, enumerable: true }), undefined, false],
    ['c', new Set(), undefined, false],
    ['i', ['a'], undefined, true],
    ['i', ['a'], ['a'], false],
  ])('guard %s, case %$', (guard, first, second, expected) => expect(isFound(guard, first, second)).toBe(expected));

  test('is bounded when every value is new, and still takes a value that comes again', () => {
    const { cache } = runtime();
    const build = () => ({});
    const first = cache(build, 'v', 'first');
    for (let count = 0; count < 25_000; count++) cache(build, 'v', `value ${count}`);
    expect(cache(build, 'v', 'first')).not.toBe(first);
    const lasting = Array.from({ length: 25_000 }, () => cache(build, 'v', 'lasting'));
    expect(lasting.at(-1)).toBe(lasting.at(-2));
  });

  test('takes nothing new for a while once it is full', () => {
    const { cache } = runtime();
    const build = () => ({});
    for (let count = 0; count < 5000; count++) cache(build, 'v', count);
    expect(cache(build, 'v', 'new')).not.toBe(cache(build, 'v', 'new'));
  });

  test('is not filled by objects that come only once', () => {
    const { cache } = runtime();
    const build = () => ({});
    for (let count = 0; count < 5000; count++) cache(build, 'a', () => count);
    expect(cache(build, 'v', 1)).toBe(cache(build, 'v', 1));
  });

  test.each([z, z3])('derives anew from a schema whose fields have changed', ({ object, string }) => {
    const { cache } = runtime();
    const base = object({ a: string() });
    const build = root => root.partial();
    const [, kept, again] = [1, 2, 3].map(() => cache(build, 's', base));
    expect(again).toBe(kept);
    base.shape.b = string();
    expect(Object.keys(cache(build, 's', base).shape)).toEqual(['a', 'b']);
  });

  test('runs no getter of a shape before zod would', () => {
    const { cache } = runtime();
    const early = vi.fn(() => later);
    const shape = Object.defineProperty({}, 'a', { get: early, enumerable: true });
    const build = root => root.optional();
    const node = z.object(shape);
    for (let count = 0; count < 3; count++) cache(build, 's', node);
    expect(early).not.toHaveBeenCalled();
    expect(cache(build, 's', z3.object({}).extend(shape)).isOptional()).toBe(true);
    const later = z.string();
  });

  test('is off under MCP_AOT=off', ({ onTestFinished }) => {
    vi.stubEnv('MCP_AOT', 'off');
    onTestFinished(() => vi.unstubAllEnvs());
    const { cache } = runtime();
    expect(cache(z.string)).not.toBe(cache(z.string));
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
  const isDeferred = async (edit = text => text, others = {}) => {
    const shared = shareSources(files);
    // A bundler would drop the constant itself, which nothing else names.
    shared.files['text.js'] = shared.files['text.js'].replace(/export const text = .*/, '');
    const modules = generatedModules(runtime({ schemas: await deferredRows(shared) }));
    const { createServer } = await load(
      { ...shared.files, 'text.js': edit(shared.files['text.js']) },
      { ...modules, ...others },
    );
    return declaredSchema(createServer()._registeredTools.tool, 'inputSchema') instanceof Pending;
  };

  test('is found by the content that the build foresaw', async () => expect(await isDeferred()).toBe(true));
  test('is built if a constant has another value', async () =>
    expect(await isDeferred(text => text.replace('2 * 5', '11'))).toBe(false));
  test('is built for a server that another copy of the runtime made', async () => {
    const { './mcp-aot/server.js': standIn } = generatedModules(runtime());
    expect(await isDeferred(undefined, { './mcp-aot/server.js': standIn })).toBe(false);
  });
  test('is built if someone has read a schema inside it', async () =>
    expect(await isDeferred(text => `${text} text$recipe.get();`)).toBe(false));
});
