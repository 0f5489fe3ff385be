// Programs in which moving or deferring a schema is easy to get wrong. Each must answer as it does plain.
import { expect, test } from 'vitest';
import * as z from 'zod';
import { call, converseInMemory, LIST } from './support/client.js';
import { serverSource, TestProject } from './support/project.js';

const tool = schema => `server.registerTool('tool', { inputSchema: ${schema} }, reply);`;
const field = schema => tool(`z.object({ a: ${schema} })`);

/** The code inside `createServer`, and the code above it. */
const PROGRAMS = {
  'two schemas that need each other': [
    `const a = z.object({ a: z.string(), get b() { return b.optional(); } });
     const b = z.object({ a: a.optional() }); ${tool('a')}`,
  ],
  'a recursive schema': [
    `const node = z.object({ a: z.string(), get next() { return node.optional(); } }); ${tool('node')}`,
  ],
  'a constant that is declared below its reader': [
    `function inner() { const input = z.object({ a: field }); ${tool('input')} } const field = z.string(); inner();`,
  ],
  'a semicolon that keeps two statements apart': [
    `let kept = options\n const input = z.object({ a: z.string() });\n // Now\n [1].forEach(() => { ${tool('input')} })`,
  ],
  'a method that a plugin adds later': [
    `extend(); ${field("z.string().label('x')")}`,
    'function extend() { z.ZodType.prototype.label = function (text) { return this.describe(text); }; }',
  ],
  'a constant that is tested first': [
    `if (!NAMES) return server; ${field('z.enum(NAMES.map(String))')}`,
    'const NAMES = undefined;',
  ],
  'a schema that would throw, behind a flag': [`if (options.never) ${field("z.string().regex(new RegExp('('))")}`],
  'a generator that is used up': [
    field("z.enum(['a', ...rest])"),
    "function* more() { yield 'b'; } const rest = more();",
  ],
  'an iterator that is used up': [field("z.enum(['a', ...rest])"), "const rest = new Set(['b']).values();"],
  'a change through eval': [`eval("NAMES.push('b')"); ${field('z.enum(NAMES)')}`, "const NAMES = ['a'];"],
  'a change through a returned alias': [
    `Object.assign(get(), { [options.user]: 1 }); ${field('z.enum(Object.keys(ALL))')}`,
    'const ALL = { a: 1 }; const get = () => ALL;',
  ],
  'a change through this': [
    `all.add(options.user); ${field('z.enum(all.names)')}`,
    "const all = { names: ['a'], add(name) { this.names.push(name); } };",
  ],
  'a getter': [
    `user = options.user; ${field('z.string().describe(texts.a)')}`,
    'let user; const texts = { get a() { return user; } };',
  ],
  'a regular expression that remembers': [
    `const pattern = /a/g; ${field('z.string().refine(text => pattern.test(text))')}`,
  ],
  'a change through the registered tool': [
    `const registered = ${field('z.string()')} registered.inputSchema.shape[options.user] = z.string().optional();`,
  ],
};

test.each(Object.entries(PROGRAMS))('%s', async (_, [body, before]) => {
  const source = serverSource(`server.registerTool('ping', {}, reply);\n${body}`, { before });
  const project = new TestProject({ 'src/server.js': source });
  const answers = async settings => {
    const { createServer } = await project.load('src/server.js', settings);
    const all = [];
    for (const user of ['ann', 'bob'])
      all.push(await converseInMemory(createServer({ user }), [LIST, call('tool', { a: 'a' })]));
    delete z.ZodType.prototype.label;
    return all;
  };
  const plain = await answers({ plugins: [] });
  expect(await answers()).toEqual(plain);
  await project.succeeds('init', '--hoist');
  expect(await answers({ plugins: [] })).toEqual(plain);
});
