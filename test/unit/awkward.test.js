// Programs in which moving a schema is easy to get wrong. Each says whether its schema moves or why it stays, and must
// answer as it does plain.
import { afterEach, expect, test } from 'vitest';
import * as z from 'zod';
import { answersOf } from '../support/programs.js';
import { hoisted } from '../support/sources.js';

const MOVES = 'moves';
const tool = schema => `server.registerTool('tool', { inputSchema: ${schema} }, reply);`;
const field = schema => tool(`z.object({ a: ${schema} })`);

/** The outcome, the code inside `createServer`, and the code above it. */
const PROGRAMS = {
  'two schemas that need each other': [
    'read-late',
    `const a = z.object({ a: z.string(), get b() { return b.optional(); } });
     const b = z.object({ a: a.optional() }); ${tool('a')}`,
  ],
  'a lazy schema': ['read-late', `const node = z.object({ a: z.lazy(() => node).optional() }); ${tool('node')}`],
  'a constant that is declared below its reader': [
    MOVES,
    `function inner() { const input = z.object({ a: field }); ${tool('input')} } const field = z.string(); inner();`,
  ],
  'a semicolon that keeps two statements apart': [
    MOVES,
    `let kept = user\n const input = z.object({ a: z.string() });\n // Now\n [1].forEach(() => { ${tool('input')} })`,
  ],
  'a raw shape that an arrow returns': [
    MOVES,
    `const config = () => ({ inputSchema: { a: z.string() } }); server.registerTool('tool', config(), reply);`,
  ],
  'a raw shape that a wrapper edits': [
    MOVES,
    `const shape = { a: z.string() }; shape[user] = z.number().optional(); ${tool('shape')}`,
  ],
  'a constant with a name that CommonJS takes': [MOVES, `const module = z.string(); ${field('module')}`],
  'a setting that is read once': [
    MOVES,
    field('z.number().max(LIMIT)'),
    'const LIMIT = Number(process.env.NO_SUCH_LIMIT ?? 3);',
  ],
  'a helper with options': [
    MOVES,
    field("bounded('page', { least: 1 })"),
    `const LIMITS = { page: { most: 3 } };
     function bounded(key, { least = 0 } = {}) { const { most } = LIMITS[key]; return z.number().min(least).max(most); }`,
  ],
  'a callback that reads the module as it is then': [
    MOVES,
    `last = user; ${field('z.any().transform(() => last)')}`,
    'let last;',
  ],
  'a default that zod copies': [MOVES, field('z.array(z.string()).default([])')],
  'a JSON Schema': [MOVES, tool("fromJsonSchema({ type: 'object', properties: { a: { type: 'string' } } })")],
  'a completion on a new schema': [MOVES, field("completable(z.string(), () => ['b'])")],

  'a JSON Schema whose listing may be edited': [
    'list-edited',
    tool("fromJsonSchema({ type: 'object', properties: {} })"),
    'export function relabel(listed) { listed.inputSchema.properties.extra = {}; }',
  ],
  'a completion for one tenant': ['parameter', field('completable(z.string(), () => [user])')],
  'a method that a plugin adds later': [
    'unknown-method',
    `extend(); ${field("z.string().label('x')")}`,
    'function extend() { z.ZodType.prototype.label = function (text) { return this.describe(text); }; }',
  ],
  'a constant that is tested first': [
    'unsupported',
    `if (NAMES) ${field('z.enum(NAMES.map(String))')}`,
    'const NAMES = undefined;',
  ],
  'an item that a helper tests first': [
    'unsupported',
    `if (hasAny()) ${field('z.string().describe(NAMES[0].toUpperCase())')}`,
    'const NAMES = []; const hasAny = () => NAMES.length > 0;',
  ],
  'a setting that is tested first': [
    'may-be-missing',
    `if (PREFIX) ${field('z.string().startsWith(PREFIX)')}`,
    'const PREFIX = process.env.NO_SUCH_PREFIX;',
  ],
  'a generator that is used up': [
    'unsupported',
    field("z.enum(['a', ...rest])"),
    "function* more() { yield 'b'; } const rest = more();",
  ],
  'an iterator that is used up': [
    'unsupported',
    field("z.enum(['a', ...rest])"),
    "const rest = new Set(['b']).values();",
  ],
  'a change through eval': ['eval', `eval("NAMES.push('b')"); ${field('z.enum(NAMES)')}`, "const NAMES = ['a'];"],
  'a change through a returned alias': [
    'edited',
    `Object.assign(get(), { [user]: 1 }); ${field('z.enum(Object.keys(ALL))')}`,
    'const ALL = { a: 1 }; const get = () => ALL;',
  ],
  'a change through this': [
    'unsupported',
    `all.note(user); ${field('z.enum(all.names)')}`,
    "const all = { names: ['a'], note(name) { this.names.push(name); } };",
  ],
  'a change through a sibling closure': [
    'captures',
    `kinds.add(user); ${field('kinds.schema()')}`,
    `function collect() { const all = ['a']; return { add: name => all.push(name), schema: () => z.enum(all) }; }
     const kinds = collect();`,
  ],
  'a getter': [
    'read-late',
    `last = user; ${field('z.string().describe(texts.a)')}`,
    'let last; const texts = { get a() { return last; } };',
  ],
  'a regular expression that remembers': [
    'stateful-regex',
    `const pattern = /b/g; ${field('z.string().refine(text => pattern.test(text))')}`,
  ],
  'a change through the registered tool': [
    'edited',
    `const registered = ${field('z.string()')} registered.inputSchema.shape[user] = z.string().optional();`,
  ],
  'a callback that hands out what it was given': [
    'captures',
    field('z.any().transform(orElse([]))'),
    'const orElse = other => value => value ?? other;',
  ],
  'a callback with state on itself': [
    'unsupported',
    field('z.any().transform(function count() { return (count.calls = (count.calls ?? 0) + 1); })'),
  ],
  'a default that zod copies only in part': ['shared-default', field('z.any().default({ list: [] })')],
  'a default from the clock': [MOVES, field('z.boolean().default(() => Date.now() > 0)')],
  'an error map that is shown the values': [
    'read-late',
    field("z.enum(['x', 'y'], { error: issue => issue.values.pop() })"),
  ],
  'a recursive constant of the module': [
    MOVES,
    field('node.optional()'),
    'const node = z.object({ get next() { return node.optional(); } });',
  ],
  'a list that is mapped': [
    MOVES,
    field("z.enum(ITEMS.filter(item => item.isOn).map(({ name }) => name)).describe(Object.keys(ITEMS).join('/'))"),
    "const ITEMS = [{ name: 'a', isOn: true }, { name: 'b' }];",
  ],
  'an id for the global registry': ['registers', field("z.string().meta({ id: 'Name' })")],
  'a name from a local import': ['local-binding', `const { string } = z; ${field('string()')}`],
  'a variable that is assigned': ['assigned', `most++; ${field('z.number().max(most)')}`, 'let most = 1;'],
  'a setting that is read for each request': ['global', field('z.string().describe(process.env.NAME)')],
  'a var': ['not-constant', field('z.number().max(most)'), 'var most = 1;'],
  'a count': ['unsupported', field('count(1)'), 'const count = most => z.number().max(++most);'],
  'an assignment': ['unsupported', field('twice(1)'), 'const twice = most => z.number().max((most *= 2));'],
  'an object that becomes text': ['unsupported', field('z.string().describe(`${NOW}`)'), 'const NOW = new Date();'],
  'an object as a default': ['unsupported', field('z.any().default(EMPTY.map(item => item))'), 'const EMPTY = [];'],
  'a receiver that is no schema': [
    'unsupported',
    field('own.pick({})'),
    'const own = new Builder(); function Builder() {}',
  ],
  'a pattern from elsewhere': ['global', field('z.string().regex(PATTERN)'), 'const PATTERN = RegExp(Date.name);'],
  'values from elsewhere': ['unsupported', field('z.enum(NAMES)'), "const NAMES = Array.of('a');"],
  'a constant that is built from an edited one': [
    'edited',
    `NAMES.push(user); ${field("NAME.describe('Name')")}`,
    "const NAMES = ['a']; const NAME = z.enum(NAMES);",
  ],
  'a callback that assigns what it was given': [
    'captures',
    field('counter(0)'),
    'const counter = count => z.any().transform(() => ++count);',
  ],
  'a local function with state on itself': [
    'unsupported',
    `const count = function own() { return ++own.calls; }; ${field('z.any().transform(count)')}`,
  ],
  'a try around it': ['in-try', `try { ${field('z.string()')} } catch {}`],
  'an object that holds both the constant and the code': [
    'unsupported',
    'tools.add(server);',
    `const tools = { kinds: ['a'], add(server) { ${field('z.enum(this.kinds)')} } };`,
  ],
};

afterEach(() => delete z.ZodType.prototype.label);

test.each(Object.entries(PROGRAMS))('%s', async (_, [outcome, body, before = '']) => {
  const files = {
    'server.js': `import { completable, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
const reply = async args => ({ content: [{ type: 'text', text: JSON.stringify(args) }] });
${before}
export function createServer(user) {
  const server = new McpServer({ name: 'awkward', version: '1' });
  server.registerTool('ping', {}, reply);
  ${body}
  return server;
}`,
  };
  const result = hoisted(files);
  const rootCause = refusal => (refusal.code === 'through' ? rootCause(refusal.cause) : refusal.code);
  expect(result.staying.map(({ refusal }) => rootCause(refusal))).toEqual(outcome === MOVES ? [] : [outcome]);
  expect(result.moved > 0).toBe(outcome === MOVES);
  if (outcome === MOVES) expect(await answersOf(result.files)).toEqual(await answersOf(files));
});

test('a constant from a module that import conditions choose', () => {
  const { staying } = hoisted({
    'package.json': JSON.stringify({ imports: { '#most': { development: './more.js', default: './most.js' } } }),
    'most.js': 'export const MOST = 1;',
    'more.js': 'export const MOST = 2;',
    'server.js': `import * as z from 'zod'; import { MOST } from '#most';
      export function register(server, reply) { ${field('z.number().max(MOST)')} }`,
  });
  expect(staying).toMatchObject([{ refusal: { code: 'conditional-import' } }]);
});
