import { expect, test } from 'vitest';
import { openProgram } from '../../src/compiler/1-discover/index.ts';
import { pathOf, projectOf } from '../support/sources.js';

const VALUES = { schema: 'z.object({ built: z.string() })', fields: '{ built: z.string() }' };

/** `VALUE` marks the expression. */
function destination(body, sharing) {
  const template = `import { McpServer, completable } from '@modelcontextprotocol/server';
    import * as z from 'zod';
    import { audit } from 'audit';
    export function build(server, user) {
      const register = schema => { server.registerTool('tool', { inputSchema: schema }, () => {}); };
      ${body}
    }`;
  const analysis = openProgram(projectOf({ 'server.js': template.replace('VALUE', VALUES[sharing]) }));
  const start = template.indexOf('VALUE');
  const node = analysis.program.expressionAt(pathOf('server.js'), { start, end: start + VALUES[sharing].length });
  return analysis.destinations.of(node, sharing).kind;
}

const LOGGER = 'const log = new Proxy({}, { get: (_, key) => (...args) => audit[key](...args) });';
const EDIT = 'config.inputSchema[user] = z.string();';
const DEEP_EDIT = 'config.inputSchema.built._def.description = user;';
const patched = (edit, patch) => `const original = server.registerTool.bind(server);
  const wrapper = (name, config, handler) => { ${edit} original(name, config, handler); };
  ${patch.replace('EDIT', edit)}; register(VALUE);`;
const PATCHES = [
  'server.registerTool = wrapper',
  'server = { registerTool: wrapper }',
  "for (const method of ['registerTool']) server[method] = wrapper",
  "Object.defineProperty(server, 'registerTool', { value: wrapper })",
  "server = new Proxy(server, { get: (target, key) => (key.endsWith('Tool') ? wrapper : target[key]) })",
  'class Scoped extends McpServer { registerTool(...args) { const config = args[1]; EDIT super.registerTool(...args); } }',
  'server.registerTool = function () { const config = arguments[1]; EDIT original.apply(this, arguments); }',
];

test.each([
  ['register(VALUE);', 'contained'],
  [
    'const a = VALUE; register(a.extend({ b: z.string() })); console.log(a.description, Object.keys(a.shape));',
    'contained',
  ],
  ["for (const [name, schema] of [['a', VALUE]]) { audit(name); register(schema); }", 'contained'],
  [
    'const all = new Map(); all.set(user, VALUE); for (const [key, schema] of all) { audit(key); register(schema); }',
    'contained',
  ],
  ['[{ schema: VALUE }].filter(tool => tool.schema).forEach(({ schema }) => register(schema));', 'contained'],
  ["const tool = server.registerTool('a', { inputSchema: VALUE }, audit); tool.disable(); audit(tool);", 'contained'],
  ['const a = VALUE; a.shape[user] = z.string();', 'edited'],
  [`${LOGGER} log.info(log.level); register(VALUE);`, 'contained'],
  [
    `${LOGGER} const own = { fill() { this.registerTool('a', { inputSchema: VALUE }, audit); } }; log.fill();`,
    'escapes',
  ],
  [`${LOGGER} server = log; register(VALUE);`, 'escapes'],
  [`${LOGGER} server = log.self(); register(VALUE);`, 'escapes'],
  [`${LOGGER} log.registerTool('a', { inputSchema: VALUE }, audit);`, 'escapes'],
  ['const helpers = {}; helpers.make = () => VALUE; helpers.make().shape[user] = z.string();', 'escapes'],
  ['let make; make = () => VALUE; make().shape[user] = z.string();', 'escapes'],
  ['const make = user.make ?? (() => VALUE); make().shape[user] = z.string();', 'escapes'],
  ['const { shape } = VALUE; delete shape.built;', 'edited'],
  ['Object.assign(VALUE._def, { description: user });', 'edited'],
  ["VALUE['~standard'].jsonSchema = user;", 'edited'],
  ['z.globalRegistry.add(VALUE, { title: user });', 'edited'],
  ['VALUE.register(z.globalRegistry, { title: user });', 'edited'],
  ['completable(VALUE, () => [user]);', 'edited'],
  ['const a = VALUE; audit(a); z.object({ a }).shape.a.shape.b = z.string();', 'edited'],
  ['const tool = { schema: VALUE, run() { this.schema.shape.b = z.string(); } }; tool.run();', 'edited'],
  ["server.registerTool('a', { inputSchema: VALUE }, audit).inputSchema.shape.b = z.string();", 'edited'],
  ['register(VALUE); server._registeredTools.tool.inputSchema.shape.b = z.string();', 'edited'],
  ['const a = VALUE; [a].forEach((_, index, all) => { all[index].shape.b = a; });', 'edited'],
  ['audit(VALUE);', 'escapes'],
  ['VALUE.openapi();', 'escapes'],
  ['user.schema = VALUE;', 'escapes'],
  ['const owners = new Map(); owners.set(VALUE, user);', 'escapes'],
  ['new Set().add(VALUE);', 'escapes'],
  ['class Tool { input = VALUE; add() { register(this.input); } } new Tool().add();', 'contained'],
  ['class Tool { constructor(input) { this.input = input; } } register(new Tool(VALUE).input);', 'contained'],
  ['const extra = {}; extra.b = VALUE; register(extra);', 'contained'],
  ['class Base { constructor() { audit(this); } } class Tool extends Base { input = VALUE; }', 'escapes'],
  ['class Tool { input = VALUE; } audit(Tool);', 'escapes'],
  ['class Tool { #input = VALUE; edit = () => delete this.#input.shape.built; }', 'edited'],
  ['class Base { input = VALUE; } class Tool extends Base {} delete new Tool().input.shape.built;', 'edited'],
  ["audit(server.registerTool('a', { inputSchema: VALUE }, audit).inputSchema);", 'escapes'],
  ['register(VALUE); audit(server._registeredTools.tool.inputSchema);', 'escapes'],
  ['throw VALUE;', 'escapes'],
  ['Promise.resolve(VALUE).then(register);', 'escapes'],
  ['server.registerTool = audit(server.registerTool.bind(server)); register(VALUE);', 'escapes'],
  ['const part = () => VALUE; register(part());', 'contained'],
  ['const part = () => VALUE; register(z.object({ from: part(), to: part() }));', 'repeats'],
  ['const part = () => VALUE; register({ from: part(), to: part() });', 'repeats'],
])('a schema in `%s` is %s', (body, kind) => {
  expect(destination(body, 'schema')).toBe(kind);
});

test.each(PATCHES)('a wrapper may edit the copy of a raw shape, but not its fields: %s', patch => {
  expect(destination(patched(EDIT, patch), 'fields')).toBe('contained');
  expect(destination(patched(DEEP_EDIT, patch), 'fields')).toBe('edited');
  expect(destination(patched(EDIT, patch), 'schema')).toBe('edited');
});
