// Edits generated zod servers, and holds each verdict against real calls.
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { serverSource, TestProject, V1, V2 } from '../support/project.js';
import { seed } from '../support/seed.js';

const TOOLS = Number(process.env.PROGRAMS ?? 40);

const words = text => ['', ...text.trim().split(/\s*\n\s*/)];
/** For each type: how it starts, the checks that it may have, and values that callers might send. */
const TYPES = {
  text: {
    start: words('z.coerce.string()').with(0, 'z.string()'),
    checks: words(`.min(2)
      .max(4)
      .trim()
      .toLowerCase()
      .regex(/^[a-z]+$/)
      .regex(/^[a-z]+$/i)
      .regex(/^[\\w-.]+$/)
      .regex(/^a.b$/)
      .regex(/^a.b$/s)
      .startsWith('a')
      .includes('b')
      .email()
      .url()
      .uuid()
      .datetime()
      .datetime({ offset: true })`),
    code: words(`.refine(text => text.length < SHORT)
      .refine(text => text.length < LONG)
      .refine(text => text.includes('/'))
      .refine(isKnown)
      .superRefine(atMost(3))
      .superRefine(atMost(6))
      .transform(text => text.split(','))
      .pipe(z.string().min(3))
      .catch('none')`),
    values: [
      '',
      'a',
      'ab',
      'AB',
      'a-b',
      ' ab ',
      'a\nb',
      'a/b',
      'a,b',
      'abcde',
      'known',
      'abcdefghijkl',
      'a@b.co',
      'A@B.CO',
    ]
      .concat([
        'https://ab.co',
        'ftp://ab.co',
        '12345678-1234-4234-8234-123456789abc',
        '12345678-1234-1234-1234-123456789abc',
      ])
      .concat(['2024-05-06T07:08:09Z', '2024-05-06T07:08Z', '2024-05-06T07:08:09+02:00', 7]),
  },
  number: {
    start: ['z.number()', 'z.coerce.number()'],
    checks: words('.int()\n.min(1)\n.max(50)\n.max(100)\n.positive()\n.multipleOf(5)'),
    code: words('.refine(n => n % 2 === 0)\n.refine(n => n < LONG)\n.transform(Math.round)\n.catch(1)\n.catch(2)'),
    values: [-3, 0, 0.5, 1, 4, 7, 10, 50, 75, 100, 250, '10', true],
  },
  choice: {
    start: [
      "z.enum(['a', 'b'])",
      "z.enum(['a'])",
      "z.enum(['a', 'b', 'c'])",
      'z.boolean()',
      'z.coerce.boolean()',
    ].concat([
      "z.union([z.literal('a'), z.number()])",
      "z.preprocess(v => String(v).toLowerCase(), z.enum(['a', 'b']))",
    ]),
    checks: [''],
    code: words(".catch('a')"),
    values: ['a', 'b', 'c', 'A', 'false', true, false, 3],
  },
};
const ENDINGS = ['', '', '.optional()', '.optional()', '.nullable()', '.nullish()', ".describe('Text')"];
const HOLDERS = [
  [field => field, value => [value]],
  [field => field, value => [value]],
  [field => `z.array(${field})`, value => [[value], [value, value, value]]],
  [field => `z.array(${field}).max(2)`, value => [[value], [value, value, value]]],
  [field => `z.object({ x: ${field} })`, value => [{ x: value }]],
  [field => `z.object({ x: ${field} }).strict()`, value => [{ x: value }]],
  [field => `z.object({ x: ${field}, y: z.string().optional() })`, value => [{ x: value }, { x: value, y: 'y' }]],
  [field => `z.object({ x: ${field} }).passthrough()`, value => [{ x: value }]],
  [field => `z.record(z.string(), ${field})`, value => [{ x: value }, { w: value }]],
];
const HELPERS = `const SHORT = 3, LONG = 9;
const isKnown = text => ['ab', 'known'].includes(text);
const atMost = most => (text, context) => {
  if (text.length > most) context.addIssue({ code: 'custom', message: 'Too long' });
};`;

/** A tool is eight choices, and an edit changes one or two of them. */
const pick = (list, number) => list[number % list.length];
const choices = fc.array(fc.noBias(fc.nat(9999)), { minLength: 8, maxLength: 8 });
const edits = fc.array(fc.tuple(fc.noBias(fc.integer({ min: 1, max: 7 })), fc.noBias(fc.nat(9999))), {
  minLength: 1,
  maxLength: 2,
});
const typeOf = ([type]) => pick([TYPES.text, TYPES.text, TYPES.number, TYPES.choice], type);

function shapeOf(tool) {
  const [, start, first, second, code, ending, holder, other] = tool;
  const type = typeOf(tool);
  const some = (list, number) => (number % 5 < 2 ? '' : pick(list, Math.floor(number / 5)));
  const inner =
    pick(type.start, start) + pick(type.checks, first) + some(type.checks, second * 2) + some(type.code, code);
  const beside = pick(['', '', 'b: z.string().optional()', "b: z.string().default('b')", 'b: z.string()'], other);
  return `{ a: ${pick(HOLDERS, holder)[0](inner + pick(ENDINGS, ending))}, ${beside} }`;
}

/** Callers send no field that the old schema does not name. */
function callsOf(tool) {
  const values = [undefined, null, ...typeOf(tool).values].flatMap(pick(HOLDERS, tool[6])[1]);
  const besides = shapeOf(tool).includes('b: z') ? [{}, { b: 'x' }] : [{}];
  return JSON.parse(JSON.stringify(values.flatMap(a => besides.map(beside => ({ a, ...beside })))));
}

/** Gives what the handler got, or undefined for a refusal. */
async function serve(project) {
  const { createServer } = await import(pathToFileURL(project.path('src/server.js')).href);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([createServer().connect(far), client.connect(near)]);
  return async (name, call) => {
    const { isError, content } = await client.callTool({ name, arguments: call });
    return isError ? undefined : JSON.parse(content[0].text);
  };
}

test.each([
  ['zod 4', V2, 'zod', 'zod'],
  ['zod 3', V1, 'zod/v3', 'zod/v3'],
  ['zod 3, then 4', V1, 'zod/v3', 'zod'],
])(`no call refutes a safe verdict or an example on %s (SEED=${seed})`, async (label, sdk, ...zods) => {
  const pairs = fc
    .sample(fc.tuple(choices, edits), { seed: seed + label.length, numRuns: TOOLS })
    .map(([tool, changed], index) => [
      tool,
      index % 6 === 0 ? tool : changed.reduce((edited, [place, number]) => edited.with(place, number), tool),
    ]);
  const [base, head] = zods.map((zod, side) => {
    const lines = pairs.map(
      (pair, index) => `server.registerTool('t${index}', { inputSchema: ${shapeOf(pair[side])} }, reply);`,
    );
    return new TestProject({ 'src/server.js': serverSource(lines.join('\n'), { sdk, zod, before: HELPERS }) });
  });
  const { stdout, stderr } = await head.cli('diff', '--base', base.root, '--format', 'json');
  const { changes, notes } = JSON.parse(stdout || stderr);
  const [old, now] = await Promise.all([base, head].map(serve));
  const faults = [];
  const counts = { safe: 0, risky: 0, breaking: 0 };
  for (const [index, [before, after]] of pairs.entries()) {
    const name = `t${index}`;
    const own = changes.filter(({ tool }) => tool === name);
    const worst = ['breaking', 'risky'].find(level => own.some(change => change.level === level)) ?? 'safe';
    const fault = (what, call) =>
      faults.push(`${shapeOf(before)} → ${shapeOf(after)}: ${what} ${JSON.stringify(call)}`);
    counts[worst]++;
    if (shapeOf(before) === shapeOf(after) && zods[0] === zods[1] && own.length > 0) fault('no edit, but', own);
    for (const { example, call = example, effect } of own.filter(change => change.example ?? change.call)) {
      const [got, gets] = [await old(name, call), await now(name, call)];
      const isAlike = JSON.stringify(got) === JSON.stringify(gets);
      if (!got || (example ? gets : !gets || (isAlike && effect !== 'passes')))
        fault(`false example (${effect})`, call);
    }
    for (const call of worst === 'safe' ? callsOf(before) : []) {
      const [got, gets] = [await old(name, call), await now(name, call)];
      // The default of a new field is no value of the caller's.
      const kept = gets && !shapeOf(before).includes('b: z') ? { a: gets.a } : gets;
      if (got && JSON.stringify(got) !== JSON.stringify(kept)) fault('safe, but', call);
    }
  }
  expect([...faults, ...notes]).toEqual([]);
  // A comparison that always answered "risky" would pass all of the above.
  expect(counts.safe).toBeGreaterThan(TOOLS / 6);
  expect(counts.risky).toBeLessThan(TOOLS / 2);
});
