import { V1 } from '../support/project.js';
import { testRules } from '../support/rules.js';

/** `ADD` registers the tool "t" on `server`. */
const program = (code, rest) => ({
  code: code.replace(/(▸?)ADD/g, "server.$1registerTool('t', {}, handler)"),
  ...rest,
});
const another = "new McpServer({ name: 'other', version: '1' })";

testRules({
  'tool-duplicate': {
    reported: [
      program('function late(server) { ▸ADD; }\nfunction early(server) { ADD; }\nearly(server);\nlate(server);', {
        says: '.ts:8',
      }),
      program('function tools(server) { ▸ADD; }\ntools(server);\ntools(server);', { says: '.ts:8' }),
      program("const add = name => server.registerTool(name, {}, handler);\nadd('a');\nadd('b');\n▸add('a');"),
      program('function tools(server, flag) { if (flag) { ADD; } ▸ADD; } tools(server, process.argv[2]);'),
      program('ADD;\nif (process.env.MORE) ▸ADD;'),
      program('function tools(server, flag) { if (flag) { ADD; ▸ADD; } } tools(server, process.argv[2]);'),
      program(`for (const { name, title } of [{ name: 'a', title: 'One' }, { name: 'b' }, { name: ▸'a', title: 'Two' }])
  server.registerTool(name, { title }, handler);`),
      program(`export class App {
  server = ${another};
  constructor() { this.first(); this.second(); }
  first() { this.ADD; }
  second() { this.▸ADD; }
}`),
      program("server.prompt('p', handler);\nserver.▸registerPrompt('p', {}, handler);", { sdk: V1 }),
    ],
    accepted: [
      program("ADD;\nserver.registerPrompt('t', {}, handler);"),
      program(`ADD;\n${another}.registerTool('t', {}, handler);`),
      program(`function tools(server) { ADD; }\nconst other = ${another};\ntools(server);\ntools(other);`),
      program('export function full(server) { ADD; }\nexport function lite(server) { ADD; }'),
      program('export const full = () => { ADD; };\nexport const lite = () => { ADD; };'),
      program('function tools(server, flag) { if (flag) { ADD; return; } ADD; } tools(server, process.argv[2]);'),
      program('function tools(server, flag) { if (flag) ADD; if (!flag) ADD; } tools(server, process.argv[2]);'),
      program("export function tools(server, mode) { switch (mode) { case 'a': ADD; break; default: ADD; } }"),
      program("ADD;\nif (!taken.has('t')) ADD;"),
      program('ADD;\ntry { ADD; } catch {}'),
      program('const tool = ADD;\ntool.remove();\nADD;'),
      program(`let current = server;
current.registerTool('t', {}, handler);
current = ${another};
current.registerTool('t', {}, handler);`),
      program(`for (const title of ['One', 'Two']) {
  const own = ${another};
  own.registerTool('t', { title }, handler);
}`),
      program(`function add(name) { if (seen.has(name)) return; server.registerTool(name, {}, handler); }
add('a');
add('a');`),
    ],
  },
});
