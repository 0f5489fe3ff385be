// Values tried on live schemas, in the evaluator's child.
import { beforeAll, expect, test } from 'vitest';
import { PackageAnalyzer } from '../src/compiler/index.ts';
import { trySchemas } from '../src/compiler/trials.ts';
import { sampleValues } from '../src/contract/values.ts';
import { openProjects } from '../src/drivers/cli/open-project.ts';
import { serverSource, TestProject, V1 } from './support/project.js';

const FIELDS = {
  flags: 'z.string().regex(/^[a-z]+$/i)',
  coerced: 'z.coerce.number()',
  date: 'z.string().transform(text => new Date(text))',
  random: 'z.string().transform(text => ({ text, id: Math.random(), at: Date.now() }))',
  later: 'z.string().refine(async () => true)',
  setting: 'z.string().refine(text => text === process.env.NAME)',
  limited: 'z.array(z.object({ n: z.int().max(7) })).max(3)',
  constant: 'z.string().refine(isShort)',
  closure: 'shorterThan(40)',
  old: 'z3.string().refine(text => text.length < LONGEST).catch("none")',
};
const body = `${Object.entries(FIELDS)
  .map(([name, field]) => `server.registerTool('${name}', { inputSchema: { a: ${field} } }, reply);`)
  .join('\n')}
  for (const [name, most] of [['two', 2], ['four', 4]])
    server.registerTool(name, { inputSchema: { a: z.string().refine(text => text.length <= most) } }, reply);`;
const before = `import * as z3 from 'zod/v3';
const LONGEST = 17;
const isShort = text => text.length < LONGEST;
const shorterThan = limit => z.string().superRefine((text, context) => {
  if (text.length >= limit) context.addIssue({ code: 'custom', message: 'Too long' });
});`;
const NAMES = [...Object.keys(FIELDS), 'two', 'four'];

async function opened(source) {
  const [project] = openProjects(new TestProject({ 'src/server.js': source }).root, {});
  const { facts } = await new PackageAnalyzer().analyze(project);
  return async valuesByName => {
    const trials = Object.entries(valuesByName).map(([name, values]) => ({
      kind: 'tool',
      name,
      role: 'input',
      values,
    }));
    const results = await trySchemas(project, facts, trials);
    return Object.fromEntries(trials.map(({ name }, index) => [name, results[index][0]]));
  };
}

const source = serverSource(body, { sdk: V1, before });
const withoutValues = Object.fromEntries(NAMES.map(name => [name, undefined]));
let tryOut, described;
beforeAll(async () => {
  tryOut = await opened(source);
  described = await tryOut(withoutValues);
});

test('each value gets its verdict, and what the handler would get', async () => {
  const values = { flags: 'AB', coerced: '2', date: '2000-01-01', random: 'x', later: 'x', setting: 'x', old: 1 };
  const calls = Object.entries({ ...values, two: 'abc', four: 'abc' }).map(([name, a]) => [name, [{ a, stray: 1 }]]);
  const results = Object.entries(await tryOut(Object.fromEntries(calls)));
  const accepted = a => ({ is: 'accepted', received: { a } });
  expect(Object.fromEntries(results.map(([name, { verdicts }]) => [name, verdicts[0]]))).toEqual({
    flags: accepted('AB'),
    coerced: accepted(2),
    date: accepted({ '(Date)': '2000-01-01T00:00:00.000Z' }),
    random: accepted({ text: 'x', id: '(varies)', at: Date.UTC(2030, 0, 1) }),
    later: { is: 'unknown', why: expect.any(String) },
    setting: { is: 'unknown', why: 'it depends on a setting or a file' },
    old: accepted('none'),
    two: { is: 'refused', issues: [{ path: ['a'], message: 'Invalid input' }] },
    four: accepted('abc'),
  });
});

test('generated values lie on both sides of listed and unlisted edges', () => {
  const valuesOf = name =>
    sampleValues(JSON.parse(described[name].json), { fields: described[name].fields }).map(({ value }) => value.a);
  expect(valuesOf('flags')).toEqual(expect.arrayContaining(['a', 'A', '', 1]));
  expect(valuesOf('coerced')).toContain('1');
  expect(valuesOf('limited')).toEqual(expect.arrayContaining([[{ n: 7 }], [{ n: 8 }], Array(4).fill({ n: 0 })]));
  for (const [name, limit] of Object.entries({ constant: 17, closure: 40, old: 17 }))
    expect(valuesOf(name)).toEqual(expect.arrayContaining(['a'.repeat(limit - 1), 'a'.repeat(limit)]));
});

test('a digest changes with the constants and arguments that code reads, and not with its place or layout', async () => {
  const edited = `// A new line.\nconst unrelated = 1;\n${source}`
    .replace('LONGEST = 17', 'LONGEST = 18')
    .replace('shorterThan(40)', 'shorterThan(41)')
    .replace("['two', 2]", "['two', 3]")
    .replace('{ text, id', '{\n  text, // A comment.\n  id')
    .replace('text => text.length <= most', '(value) => (value.length) <= most');
  const now = await (await opened(edited))(withoutValues);
  const changed = NAMES.filter(name => JSON.stringify(now[name].fields) !== JSON.stringify(described[name].fields));
  expect(changed).toEqual(['constant', 'closure', 'old', 'two']);
});
