// The exits, errors and indirect calls that keep a registration from running.
import { expect, test } from 'vitest';
import { presences, program } from '../support/presence.js';

const called = body => `function add() { @a; ${body} }\nadd();`;
const TABLE = 'const groups = { a: () => { @a }, b: () => { @b } };\n';
const NEED = "function need() { if (!process.env.KEY) throw new Error('No key'); }\n";

test.each([
  [
    'a nested return',
    called('if (process.env.X) { if (process.env.Y) return; } @b'),
    '!process.env.X || !process.env.Y',
  ],
  ['a return in an else', called('if (process.env.X) log(); else return; @b'), 'process.env.X'],
  ['a return in a case', called("switch (process.env.X) { case 'ro': return; } @b"), "process.env.X !== 'ro'"],
  ['a return in a catch', called('try { load(); } catch { return; } @b'), 'no error'],
  ['a break', called('for (;;) { if (process.env.X) break; @b }'), '!process.env.X'],
  ['a while', called('while (process.env.X) { @b }'), 'process.env.X'],
  ['a throw that is caught', '@a; try { if (!process.env.X) throw new Error(); @b } catch {}', 'process.env.X'],
  [
    'a throw that a caller catches',
    '@a; function add() { if (!process.env.X) throw new Error(); @b }\ntry { add() } catch {}',
    'process.env.X',
  ],
  ['a call that throws', `${NEED}@a; try { need(); @b } catch {}`, 'no error from `need()`'],
  [
    'an argument that throws',
    `${NEED}@a; const add = key => { @b };\ntry { add(need()) } catch {}`,
    'no error from `need()`',
  ],
  ['a callback', '@a; function when(on, run) { if (on) run(); }\nwhen(process.env.X, () => { @b });', 'on'],
  ['a timer', '@a; setTimeout(() => { @b }, 1000);', 'a timer'],
  ['a break that only ends its switch', called("switch (process.env.X) { case 'ro': break; } @b"), 'always'],
  ['a continue that only ends its round', called('for (const x of list) { if (x) continue; } @b'), 'always'],
  ['a throw that its own try catches', called('try { if (process.env.X) throw new Error(); } catch {} @b'), 'always'],
  ['a case that a constant rules out', called("const mode = 'rw'; switch (mode) { case 'ro': return; } @b"), 'always'],
  ['a case that another falls into', "@a; switch ('x') { case 'x': log(); case 'y': @b }", 'always'],
  ['a try with nothing that is seen to throw', '@a; try { log(); @b } catch {}', 'always'],
  ['an error that ends the program', `${NEED}@a; try { need(); @b } catch { process.exit(1); }`, 'always'],
])('%s', async (_, body, b) => expect(await presences(program(body))).toEqual({ a: 'always', b }));

test('an error that leaves no server is no condition of its tools', async () => {
  const source = program(`${NEED}try { need(); @a`).concat('} catch (error) { console.error(error); }');
  expect(await presences(source)).toEqual({ a: 'always' });
});

test.each([
  ["for (const key of process.env.X?.split(',') ?? Object.keys(groups)) groups[key]();", 'the value of `key`'],
  [
    'for (const [key, add] of Object.entries(groups)) if (key.startsWith(process.env.X)) add();',
    'key.startsWith(process.env.X)',
  ],
  ['Object.values(groups).filter(isOn).forEach(add => add());', 'the filter `isOn`'],
  ['for (const key of Object.keys(groups)) groups[key]();', 'always'],
  ["for (const add of Object.values(groups)) if (typeof add === 'function') add();", 'always'],
])('a table of functions: %s', async (use, each) => {
  expect(await presences(program(TABLE + use))).toEqual({ a: each, b: each });
});

test("a table may be a module's default export", async () => {
  const loop = 'for (const tool of Object.values(tools)) { if (!isOn(tool.name)) continue; tool.add(server); }';
  const files = {
    'tools.ts': "export default { a: { name: 'a', add(server) { @a } } };",
    'main.ts': program(loop, "import tools from './tools.js';\n"),
  };
  expect(await presences(files)).toEqual({ a: 'isOn(tool.name)' });
});

const LONG = 'process.env.A_SETTING_WITH_A_NAME_THAT_IS_TOO_LONG_TO_BE_SHOWN_';

test.each([
  ['a test and its opposite', 'if (process.env.X) add(); else add();', true],
  ['a comparison and its opposite', "if (process.env.X === 'a') add(); else add();", true],
  [
    'two arms with a further test',
    'if (process.env.X) { if (process.env.Y) add(); } else if (process.env.Y) add();',
    false,
  ],
  ['two long tests that begin alike', `if (${LONG}1) add(); if (!${LONG}2) add();`, false],
  [
    'two variables of one name',
    '{ const on = process.env.X; if (on) add(); } { const on = process.env.Y; if (!on) add(); }',
    false,
  ],
  ['a test, and later its opposite', 'const on = process.env.X; if (on) add(); log(); if (!on) add();', true],
  ['a long test and its opposite', `if (${LONG}1) add(); else add();`, true],
  [
    'two variables of one name that read one setting',
    "{ const on = process.env.X === 'a'; if (on) add(); } { const on = process.env.X === 'b'; if (!on) add(); }",
    false,
  ],
  [
    'two variables of one name that cannot be evaluated',
    '{ const on = await probe(1); if (on) add(); } { const on = await probe(2); if (!on) add(); }',
    false,
  ],
  [
    'a variable that changes between its tests',
    'let on = await probe(1); if (on) add(); on = await probe(2); if (!on) add();',
    false,
  ],
  [
    'a member that changes between its tests',
    'const state = await probe(); if (state.on) add(); state.on = true; if (!state.on) add();',
    false,
  ],
  [
    'a change to another member',
    'const state = await probe(); if (state.on) add(); state.count = 1; if (!state.on) add();',
    true,
  ],
  [
    'two tests that read alike, and the opposite of one',
    'const on = await probe(1); if (on) { const on = await probe(2); if (on) add(); } else add();',
    false,
  ],
])('whether a tool is always there after %s', async (_, calls, isAlways) => {
  const { b } = await presences(program(`@a; function add() { @b }\n${calls}`));
  expect(b).toMatch(isAlways ? /^always$/ : / \|\| /);
});
