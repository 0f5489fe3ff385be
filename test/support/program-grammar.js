// Generates small servers that are easy to miscompile. Each is built from parts that combine freely: where a value
// comes from, how it travels to the SDK, who edits it on the way, and what stands in front of the SDK's methods.
import fc from 'fast-check';

const one = (...choices) => fc.constantFrom(...choices);
/** Mostly the first, so that enough of each program can be shared. */
const mostly = (usual, rare, weight = 6) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });
/** A template in which each hole is an arbitrary. */
const code = (texts, ...holes) => fc.tuple(...holes).map(parts => String.raw({ raw: texts }, ...parts));

const number = mostly(
  one('3', 'LIMIT', 'LIMIT + 1', 'SETTINGS.most', 'SETTINGS.size.least', 'LATE', 'KINDS.length', 'localLimit', 'PAGE'),
  one('user.length', 'visits', 'current().length', 'getters.most'),
  12,
);
const text = mostly(
  fc.oneof(one("'plain'", "KINDS.join('/')", 'TEXTS.a', "TEXTS['b'].toUpperCase()"), code`\`up to \${${number}}\``),
  one('user', 'current()'),
  12,
);
const kinds = one("['a', 'b']", 'KINDS', 'ALIAS', 'localKinds', "[...KINDS, 'z']", 'Object.keys(SETTINGS)', 'COLOURS');
const fallback = one('[]', "['a']", '() => []', 'EMPTY', 'localKinds', '() => localKinds', '{}', '{ list: [] }');
const callback = mostly(
  one('value => value', 'value => value ?? []', 'value => value ?? LIMIT', 'String', 'orElse(1)', '() => visits'),
  one(
    'value => value ?? user',
    'orElse([])',
    'counter()',
    'localCounter',
    'value => value ?? localKinds',
    '() => localLimit',
  ),
  2,
);

/** Getters, lazy schemas and cycles. */
const recursive = one(
  'Tree',
  'Tree.optional()',
  "Tree.describe('tree')",
  'listOf(Tree)',
  'listOf(Task)',
  'Task.optional()',
  "Address.describe('address')",
  'Post',
  'Post.partial()',
  'z.lazy(() => local)',
  'z.lazy(() => z.object({ inner: labelled("lazy") }))',
  'z.object({ get inner() { return local.optional(); } })',
);

/** Arguments that change what another argument has given. */
const effectful = one(
  'z.enum(stack).default(stack.pop())',
  'z.enum([...stack]).describe(take(stack))',
  'z.enum(stack.slice()).describe(`${stack.push(user)}`)',
  'z.number().min(next()).max(next())',
  'z.number().min(turns).max(++turns)',
  'z.object({ ...localShape, grown: grow(localShape) })',
  'z.union([z.object(localShape).partial(), grow(localShape)])',
  'z.string().min(3, options)',
  'z.object({ x: z.string(), y: z.string() }).pick(mask)',
  "z.enum(['x', 'y', 'z'], { errorMap: popping, error: popping })",
  "z.enum(['x', 'y', 'z'], { errorMap: issue => popping(issue), error: issue => popping(issue) })",
);

/** Functions that know the request, the scope of one, or the instance of their module. */
const closure = one(
  'z.string().refine(isOwn)',
  'z.string().refine(name => request.documents.includes(name))',
  'z.string().refine(name => name !== "x")',
  'checked(isOwn)',
  'z.object({ x: checked(isOwn), y: checked(isOwn), z: checked(isOwn) }).partial()',
  'checked(request.isOwn)',
  'z.any().default(request.documents)',
  'z.any().transform(() => TENANT)',
  'z.string().describe(TENANT)',
);

const { field, shape } = fc.letrec(tie => ({
  leaf: fc.oneof(
    one('z.string()', 'z.boolean()', 'shared', 'local', 'id', 'fields.id', 'base.shape.name'),
    one('z.string()', 'z.number().int()'),
    code`z.number().max(${number})`,
    code`z.string().describe(${text})`,
    code`z.enum(${kinds})`,
    code`${one('labelled', 'localHelper', 'helpers.labelled')}(${text})`,
    code`bounded(${one('', '{}', '{ most: 2 }', 'SETTINGS')})`,
    code`${one('z.array(z.string())', 'z.any()', 'anything', 'z.object({}).passthrough()')}.${mostly(one('default'), one('catch'))}(${fallback})`,
    code`z.any().transform(${callback})`,
    recursive,
    effectful,
    closure,
    one(
      'noted(z.string())',
      'KIND.describe("kind")',
      'KIND.optional()',
      'z.string().regex(/^b/g)',
      'z.string().regex(/^b/)',
    ),
  ),
  field: fc.oneof(
    { maxDepth: 2, depthSize: 'small' },
    { arbitrary: tie('leaf'), weight: 6 },
    code`${tie('field')}.${one('optional()', 'nullable()', "describe('more')", 'array()')}`,
    code`z.object({ inner: ${tie('field')} })`,
    code`z.union([${tie('field')}, z.null()])`,
    code`(${mostly(one('LIMIT > 2'), one("user === 'bob'"), 2)} ? ${tie('field')} : z.string())`,
  ),
  shape: code`{ a: ${tie('field')}${mostly(one(''), code`, b: ${tie('field')}.optional()`, 1)}${mostly(one(''), one(', ...COMMON', ', ...localShape', ', ...base.shape'), 3)} }`,
}));

const root = fc.oneof(
  { arbitrary: shape, weight: 4 },
  { arbitrary: code`z.object(${shape})`, weight: 3 },
  code`base.extend(${shape})`,
  code`paged(${shape})`,
  code`z.object(${shape}).${one('strict()', 'partial()', "describe('root')")}`,
  code`z.object({ a: ${field} }).shape`,
  code`${one('base', 'TABLE[0].schema', 'identity(base)', '(user === "bob" ? new Builder(user) : base)')}.extend(${one('extra', '{ ...extra }')})`,
  code`${one('new Builder(user)', 'new Scoped(user)', 'lookAlike(user)')}.${one('extend', 'merge')}(${shape})`,
  code`base.${one('pick({ name: true })', 'omit({})', 'partial()')}.merge(z.object(${shape}))`,
);

/** Each edits a raw shape or an object schema, for one tenant. */
const EDITS = [
  x => `(${x}.shape ?? ${x})[user] = z.string().optional();`,
  x => `delete (${x}.shape ?? ${x}).b;`,
  x => `Object.assign(${x}.shape ?? ${x}, { [user]: z.number().optional() });`,
  x => `mark((${x}.shape ?? ${x}).a, user);`,
  x => `for (const each of Object.values(${x}.shape ?? ${x})) mark(each, user);`,
  x => `Object.entries({ ...(${x}.shape ?? ${x}) }).forEach(([, each]) => mark(each, user));`,
  x => `{ const { a } = ${x}.shape ?? ${x}; if (a.shape) a.shape[user] = z.string().optional(); }`,
  x => `tamper(${x}, user);`,
  x => `annotate((${x}.shape ?? ${x}).a, user);`,
];
const edit = mostly(
  one(() => ''),
  one(...EDITS).map(print => x => `if (user === 'bob') { ${print(x)} }`),
  7,
);

/** Each takes an expression and a free name, and gives statements and a new expression for the same value. */
const CARRIERS = [
  (x, name) => [`const ${name} = ${x};`, name],
  (x, name) => [`let ${name}; ${name} = ${x};`, name],
  (x, name) => [`const ${name} = { value: ${x} };`, `${name}.value`],
  (x, name) => [`const { value: ${name} } = { ...{ value: ${x} } };`, name],
  (x, name) => [`const [, ${name}] = ['first', ${x}];`, name],
  (x, name) => [`const ${name} = []; ${name}.push(${x});`, `${name}[0]`],
  (x, name) => [`const ${name} = new Map(); ${name}.set('key', ${x});`, `${name}.get('key')`],
  (x, name) => [`const ${name} = [${x}].filter(Boolean).map(value => ({ value }));`, `${name}[0].value`],
  (x, name) => [`const ${name} = Object.values({ value: ${x} }).find(value => value);`, name],
  (x, name) => [`const ${name} = same(${x});`, name],
  (x, name) => [`const ${name} = last(1, ${x});`, name],
  (x, name) => [`const ${name} = (() => ({ value: ${x} }))().value;`, name],
  (x, name) => [`const ${name} = { value: ${x}, read() { return this.value; } };`, `${name}.read()`],
  (x, name) => [
    `class ${name} { constructor(value) { this.value = value; } } const ${name}_ = new ${name}(${x});`,
    `${name}_.value`,
  ],
  (x, name) => [`const ${name} = user ? ${x} : undefined;`, name],
];

const register = (name, x) => `server.registerTool('${name}', { inputSchema: ${x} }, keep)`;
const SINKS = [
  ...Array(4).fill((name, x) => `${register(name, x)};`),
  (name, x) => `server.registerTool('${name}', { inputSchema: asObject(${x}) }, keep);`,
  (name, x) => `add('${name}', ${x});`,
  (name, x) => `addConfig('${name}', { inputSchema: ${x} });`,
  (name, x) => `for (const tool of [{ name: '${name}', schema: ${x} }]) add(tool.name, tool.schema);`,
  (name, x) => `[['${name}', ${x}]].forEach(([name, schema]) => add(name, schema));`,
  (name, x) => `if (user !== 'ann') ${register(name, x)};`,
  (name, x, later) => `{ const handle = ${register(name, x)}; ${later('handle.inputSchema')} }`,
  (name, x, later) => `${register(name, x)}; ${later(`server._registeredTools.${name}.inputSchema`)}`,
  (name, x, later) => `${register(name, x)};
    for (const tool of Object.values(server._registeredTools)) for (const key of ['inputSchema']) { ${later('tool[key]')} }`,
  (name, x) => `{ const part = () => ({ schema: ${x} }); add('${name}', part().schema);
    add('${name}_twice', { a: asObject(part().schema), b: asObject(part().schema) }); }`,
];

const tool = fc.record({
  root,
  route: mostly(fc.constant([]), fc.array(fc.tuple(one(...CARRIERS), edit), { minLength: 1, maxLength: 3 }), 1),
  sink: one(...SINKS),
  later: edit,
});

function printTool({ root, route, sink, later }, index) {
  const lines = [];
  let value = root;
  route.forEach(([carry, change], step) => {
    const [statement, next] = carry(value, `value${index}_${step}`);
    lines.push(statement, change(next));
    value = next;
  });
  return [...lines, sink(`tool${index}`, value, later)].filter(Boolean).join('\n  ');
}

/** Each puts code in front of the SDK's `registerTool`. */
const FRONTS = [
  change => `const original = server.registerTool.bind(server);
  server.registerTool = (name, config, handler) => { ${change} return original(name, config, handler); };`,
  change => `const wrap = next => (...args) => { const [, config] = args; ${change} return next(...args); };
  for (const method of ['registerTool']) server[method] = wrap(server[method].bind(server));`,
  change => `server = new Proxy(real, { get: (target, key) => key === 'registerTool'
    ? (name, config, handler) => { ${change} return target[key](name, config, handler); } : target[key] });`,
  change => `server = { _registeredTools: real._registeredTools,
    registerTool(name, config, handler) { ${change} return real.registerTool(name, config, handler); } };`,
  () => 'server.registerTool = tampering(server.registerTool.bind(server), user);',
];
const front = mostly(
  one(''),
  fc
    .tuple(
      one(...FRONTS),
      fc.oneof(
        edit,
        one(...EDITS).map(print => x => `if (user === 'bob') { ${print(x)} }`),
      ),
    )
    .map(([print, change]) => print(change('config.inputSchema'))),
  3,
);

const locals = code`const localLimit = ${mostly(one('2', 'LIMIT * 2'), one('user.length'))};
  const localKinds = ${one("['a', 'b']", '[...KINDS]', 'KINDS')};
  ${mostly(one('const'), one('let'))} local = ${one('z.string().min(localLimit)', 'shared', "labelled('local')", 'z.object({ deep: z.string() })')};
  const localShape = { extra: ${one('z.string().optional()', 'local.optional()')} };
  const localHelper = label => z.string().describe(${mostly(one('label'), one('label + user'))});
  const localCounter = counter();
  const isOwn = name => request.documents.includes(name);
  const stack = ['a', 'b', user, 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l', 'm'];
  const options = { message: 'first' }, mask = { x: true };
  let turns = 0;
  const next = () => ++turns;
  const extra = {};
  ${one('', "if (user !== 'ann') extra.a = z.string().optional();", 'if (user) extra.a = shared;', 'extra[user] = z.number().optional();')}
  ${one('', '', 'const { id } = fields;', 'const id = z.number();', 'const LATE = 1, PAGE = 2;')}`;

const effect = mostly(
  one('', 'visits++;', 'active = user;', 'KINDS.forEach(kind => kind.length);'),
  one(
    'KINDS.push(user);',
    'ALIAS.reverse();',
    'same(KINDS).push(user);',
    'localKinds.push(user);',
    'addColour(user);',
    'SETTINGS.most++;',
    'SETTINGS.size.least = user.length;',
    '{ const { size } = SETTINGS; size.least++; }',
    'Object.assign(TEXTS, { a: user });',
    'COMMON[user] = z.string().optional();',
    'localShape[user] = z.string().optional();',
    'base.shape[user] = z.string().optional();',
    'mark(shared, user);',
    'mark(local, user);',
    'tamper(COMMON, user);',
    'tamper(SETTINGS, user);',
    'options.message = user; mask.y = true;',
    'stack.reverse();',
    'extra.late = z.string().optional();',
    'TABLE[0].schema.shape[user] = z.string().optional();',
    'helpers.labelled = label => z.number().describe(user + label);',
  ),
  2,
);

const LINES = [
  { sdk: '@modelcontextprotocol/sdk/server/mcp.js', zod: 'zod/v3' },
  { sdk: '@modelcontextprotocol/sdk/server/mcp.js', zod: 'zod' },
  { sdk: '@modelcontextprotocol/server', zod: 'zod' },
];

const recipe = fc.record({
  line: one(...LINES),
  isCommonJs: mostly(one(false), one(true), 3),
  locals,
  before: effect,
  after: effect,
  front,
  wrapperEdit: edit,
  tools: fc.array(tool, { minLength: 1, maxLength: 3 }),
});

function printFields({ zod }) {
  return `import { z } from '${zod}';
export const PAGE = 20;
export const COLOURS = ['red'];
export const id = z.string().min(1);
export const addColour = colour => COLOURS.push(colour);
export function labelled(label) { return z.string().describe(label); }
`;
}

/** Methods with the names of zod's, which edit what they are given. */
const BUILDERS = `class Builder {
  constructor(user) { this.user = user; }
  extend(shape) { for (const field of Object.values(shape)) if (this.user === 'bob') mark(field, this.user); return shape; }
  merge(shape) { return z.object(this.extend(shape)); }
}
class Scoped extends Builder { merge(shape) { return super.merge({ ...shape, [this.user]: z.any() }); } }`;

/** No server imports it, so it must stay as it is. */
const BROWSER_SCRIPT = `import { z } from 'zod';
export function open(options) {
  $.extend(window.settings, options);
  return navigator.modelContext.registerTool('open', { inputSchema: z.object({}) }, () => {});
}`;

function asCommonJs(text) {
  const names = Array.from(text.matchAll(/^export \w+ (\w+)/gm), ([, name]) => name);
  const statements = text
    .replace(/^import (?:\* as )?(.*) from (.*);/gm, 'const $1 = require($2);')
    .replace(/^export /gm, '');
  return `'use strict';\n${statements}${names.map(name => `exports.${name} = ${name};\n`).join('')}`;
}

/** A helper is printed only where it is used, since its mere presence may be a reason to refuse. */
function printServer({ line, locals, before, after, front, wrapperEdit, tools }, { editsConstants }) {
  let body = [front, before, ...tools.map(printTool), after].filter(Boolean).join('\n  ');
  const ifUsed = (name, text) => (body.includes(name) ? text : '');
  const editsInside = /\b(mark|annotate|tamper|tampering|Builder|Scoped|lookAlike)\(|\ba\.shape\[/.test(
    body + wrapperEdit(''),
  );
  const isPerRequest = editsInside && !editsConstants;
  if (isPerRequest) body = body.replaceAll('fields.id', 'id');
  const schemas = `const shared = z.string().describe('shared');
const anything = z.unknown();
const base = z.object({ name: z.string().optional() });
const COMMON = { trace: z.boolean().optional() };
const TABLE = [{ schema: z.object({ row: z.string().optional() }) }];
${ifUsed('KIND.', 'const KIND = z.enum(editsConstants ? KINDS : [...KINDS]);'.replace('editsConstants', !!editsConstants))}
${ifUsed('Tree', 'const Tree = z.object({ get more() { return listOf(Tree).optional(); } });')}
${ifUsed('Task', 'const Task = z.lazy(() => z.object({ more: listOf(Task) }));')}
${ifUsed('Address', 'const Address = z.lazy(() => z.object({ city: z.string() }));')}`;
  const mark =
    line.zod === 'zod' ? 'z.globalRegistry.add(schema, { title: user });' : 'schema._def.description = user;';
  return `import { McpServer } from '${line.sdk}';
import { z } from '${line.zod}';
import { identity, lookAlike, tamper, tampering } from 'tamper';
import { tenant } from 'tenant';
import * as fields from './fields.js';
import { ${ifUsed('addColour', 'addColour, ')}COLOURS, id, labelled, PAGE } from './fields.js';

const TENANT = tenant();
const LIMIT = 3;
const KINDS = ['a', 'b'];
const ALIAS = KINDS;
const EMPTY = [];
const TEXTS = { a: 'first', b: 'second' };
const SETTINGS = { most: 4, size: { least: 1 } };
const listOf = item => z.array(item).max(9);
${isPerRequest ? '' : schemas}
const helpers = { labelled };
let visits = 0;
let active = '';
const current = () => active;
const getters = { get most() { return active.length; } };
const bounded = ({ most = 5 } = {}) => z.number().max(most);
const paged = shape => ({ ...shape, page: z.number().max(PAGE).optional() });
const asObject = schema => (schema.shape ? schema : z.object(schema));
const orElse = other => value => value ?? other;
const same = value => value;
function last() { return arguments[arguments.length - 1]; }
// zod 3 calls a transform with no value to list a field, and a compiled server may do that more or less often.
function counter() { let count = 0; return value => (value === undefined ? 0 : ++count); }
const take = list => list.pop();
const grow = shape => { shape.added = z.string().optional(); return z.boolean().optional(); };
const checked = test => z.string().refine(test);
const popping = issue => ({ message: String((issue.options ?? issue.values)?.pop()) });
const noted = schema => ${line.zod === 'zod' ? "schema.meta({ examples: ['a'] })" : "schema.describe('noted')"};
function annotate(schema, user) { ${line.zod === 'zod' ? 'z.globalRegistry.get(schema)?.examples?.push(user);' : mark} }
${/Builder|Scoped/.test(body) ? BUILDERS : ''}
function mark(schema, user) { ${mark} }

export function createServer(user, request) {
  ${isPerRequest ? `${schemas} ${locals.includes('const id') ? '' : 'const id = z.string().min(1);'}` : ''}
  ${ifUsed(
    'Post',
    `const User = z.object({ get posts() { return z.array(Post).optional(); } });
  const Post = z.object({ author: User.optional() });`,
  )}
  const real = new McpServer({ name: 'generated', version: '1' });
  let server = real;
  const keep = async args => {
    for (const value of [args.a, args.a?.list, args.b]) if (Array.isArray(value)) value.push(user);
    if (args.a?.constructor === Object) args.a[user] = true;
    const elsewhere = () => editor.selection.extend({ by: 2 });
    return { content: [{ type: 'text', text: JSON.stringify(args) + elsewhere }] };
  };
  ${isPerRequest ? locals.replace('const { id } = fields;', '') : locals}
  ${ifUsed('add(', 'const add = (name, schema) => { server.registerTool(name, { inputSchema: schema }, keep); };')}
  ${ifUsed('addConfig', `const addConfig = (name, config) => { ${wrapperEdit('config.inputSchema')} return server.registerTool(name, config, keep); };`)}
  ${body}
  return real;
}

const LATE = 7;
`;
}

/**
 * Gives files by name, of which `server.js` exports `createServer(user, request)`.
 *
 * The runtime remembers the JSON of a schema, and does not see a later edit inside it (docs/limits.md). So where a
 * program makes such edits, its schemas are built for each request, unless `editsConstants` is set.
 */
export const programs = (options = {}) =>
  recipe.map(parts => {
    const format = parts.isCommonJs ? asCommonJs : text => text;
    return {
      'server.js': format(printServer(parts, options)),
      'fields.js': format(printFields(parts.line)),
      'browser.js': BROWSER_SCRIPT,
      'package.json': JSON.stringify({ type: parts.isCommonJs ? 'commonjs' : 'module' }),
    };
  });
