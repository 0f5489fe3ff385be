// Saved lists in, the four formats out.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { diffReport } from '../../src/drivers/diff/index.js';
import { DIFF_FORMATS } from '../../src/report/diff/formats.js';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-test-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const pretty = value => JSON.stringify(value, undefined, 2);
const tool = (name, properties) => ({ name, inputSchema: { type: 'object', properties } });
const BEFORE = { tools: [tool('search', { limit: { type: 'integer' }, team: { type: 'string' } })] };
const AFTER = { tools: [tool('search', { limit: { type: 'integer', maximum: 9 } })] };

function report(base, head, options) {
  const [baseFile, headFile] = Object.entries({ base, head }).map(([side, content]) => {
    const file = path.join(folder, `${side}.json`);
    fs.writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : pretty(content));
    return file;
  });
  return diffReport(folder, { base: baseFile, head: headFile, ...options });
}

const asJson = async (...args) => JSON.parse(DIFF_FORMATS.json(await report(...args)));

test('JSON has each change with its place, and the summary', async () => {
  const { changes, summary } = await asJson(BEFORE, AFTER);
  expect(changes[1]).toEqual({
    level: 'breaking',
    kind: 'limit-changed',
    subject: 'tool',
    tool: 'search',
    pointer: '/inputSchema/properties/limit',
    message: 'Tool "search": the input "limit" must now satisfy maximum: 9.',
    fix: expect.stringContaining('Keep the old rule'),
    file: 'head.json',
    line: 8,
    side: 'head',
    example: { limit: 10 },
  });
  expect(summary).toMatchObject({ breaking: 2, risky: 0, safe: 0, bump: 'major' });
  expect(summary.tokens.head).toBeLessThan(summary.tokens.base);
});

test.each([
  ['a byte-order mark and CRLF', `\uFEFF${pretty(BEFORE).replaceAll('\n', '\r\n')}`],
  ['UTF-16, as PowerShell writes', Buffer.from(`\uFEFF${pretty(BEFORE)}`, 'utf16le')],
  ['a JSON-RPC envelope', { jsonrpc: '2.0', id: 1, result: BEFORE }],
  ['a bare array', BEFORE.tools],
  [
    'null for what is not set',
    { tools: [{ ...BEFORE.tools[0], outputSchema: null, annotations: null }], nextCursor: null },
  ],
])('a list saved with %s gives the same result', async (_, saved) => {
  expect(await asJson(saved, AFTER)).toEqual(await asJson(BEFORE, AFTER));
});

test.each([
  ['', 'base.json: is empty.'],
  ['{}', 'base.json: is not a tool list: it has no "tools" array'],
  ['{\n  "tools": [', 'base.json:2:13: invalid JSON'],
  [{ error: { code: -32601, message: 'Method not found' } }, 'it is the JSON-RPC error "Method not found"'],
  [{ tools: [{}] }, 'tools[0] has no "name"'],
  [{ tools: [{ name: 't', input_schema: {} }] }, 'tools[0], "t", has no "inputSchema" object'],
  [`{"tools":${'['.repeat(9000)}${']'.repeat(9000)}}`, 'nested more than'],
])('bad list %# is refused', async (saved, message) => {
  await expect(report(saved, AFTER)).rejects.toMatchObject({
    name: 'UserError',
    message: expect.stringContaining(message),
  });
});

test('a tool that one page of a longer list lacks is unknown', async () => {
  const { changes, notes } = await asJson(BEFORE, { tools: [], nextCursor: '2' });
  expect(changes).toMatchObject([{ level: 'risky', kind: 'tool-unknown' }]);
  expect(notes).toEqual([expect.stringContaining('one page of a longer list')]);
});

test('what a tools.json could not evaluate is unknown, or not compared', async () => {
  const base = {
    tools: [{ ...tool('search', {}), description: 'Finds' }, tool('remote', {}), tool('broken', { a: {} })],
  };
  const unknown = { tools: ['remote'], members: { search: ['description'], broken: ['inputSchema'] } };
  const { changes, notes } = await asJson(base, {
    format: 1,
    tools: [tool('search', {}), tool('broken', {})],
    unknown,
  });
  expect(changes.map(({ kind, tool }) => `${kind} ${tool}`)).toEqual(['tool-unknown remote', 'tool-unknown broken']);
  expect(notes).toEqual([expect.stringContaining('"description"')]);
});

test('--accept marks the changes of a field, and says when it matches nothing', async () => {
  const { changes, notes, summary } = await asJson(BEFORE, AFTER, { accept: ['search.team', 'search.lim'] });
  expect(changes.map(({ accepted }) => accepted)).toEqual([true, undefined]);
  expect(notes).toEqual(['--accept "search.lim" matches no breaking or risky change.']);
  expect(summary).toMatchObject({ accepted: 1, bump: 'major' });
});

describe('for a reviewer', () => {
  const paged = (name, maximum, more) => ({ ...tool(name, { limit: { type: 'integer', maximum } }), ...more });
  const described = (end, uri) => ({
    description: `Finds the notes of one user that match a query, and gives the ${end} of them first.`,
    _meta: { ui: { resourceUri: uri, visibility: ['model'] } },
  });
  const base = {
    tools: [paged('find', 9, described('newest', 'ui://a')), ...['a', 'b', 'c'].map(name => paged(name, 9))],
  };
  const head = {
    tools: [paged('find', 9, described('best', 'ui://b')), ...['a', 'b', 'c', 'd'].map(name => paged(name, 5))],
  };

  test('breaks come first, one edit is told once, and safe changes are counted', async () => {
    expect(DIFF_FORMATS.pretty(await report(base, head)).replace(/since .*json/, 'since base')).toMatchInlineSnapshot(`
      "Each of 3 tools ("a", "b", and "c")
        head.json:29 breaking limit-changed
          The input "limit" must now satisfy maximum: 5.
          ("a") The old schema accepts this call, and the new one does not: {"limit":6}
          Fix: Keep the old rule in the schema for a release, and adjust such values in the handler.

      Tool "find"
        head.json:17 risky metadata-changed
          It has "_meta.ui.resourceUri" "ui://b", where it had "ui://a".
          Fix: Clients may act on it, so review the change yourself.

      safe 1 new tool ("d"); 1 reworded text. --verbose lists them.
      6 changes since base: 3 breaking, 1 risky and 2 safe. Tokens: 122 → 147 (+25). Version bump: major.
      If this is meant, run the command again with --update-baseline, and commit mcp-aot.baseline.json."
    `);
  });

  test('descriptions that vanish together take one line', async () => {
    const list = more => ({ tools: [tool('find', { a: { ...more }, b: { ...more } })] });
    const text = DIFF_FORMATS.pretty(await report(list({ description: 'Text' }), list()));
    expect(text.match(/.*no description.*/g)).toEqual(['    The input has no description any more for "a" or "b".']);
  });

  test('--verbose shows the changed words', async () => {
    expect(DIFF_FORMATS.pretty(await report(base, head), { verbose: true })).toContain(
      'It has another description: … query, and gives the [-newest-]{+best+} of them first.',
    );
  });
});

test('an entry of the baseline covers one change, wherever it moves, and no later one', async () => {
  onTestFinished(() => fs.rmSync(path.join(folder, 'mcp-aot.baseline.json')));
  const list = (maximum, more) => ({ tools: [tool('search', { ...more, limit: { type: 'integer', maximum } })] });
  const fails = async (...args) => (await report(...args)).fails;
  expect(await fails(list(100), list(50))).toBe(true);
  expect(await fails(list(100), list(50), { updateBaseline: true })).toBe(false);
  expect(await fails(list(100), list(50, { query: { type: 'string' } }))).toBe(false);
  expect(await fails(list(100), list(20))).toBe(true);
  expect(await fails(list(200), list(50))).toBe(true);
  expect(await fails(list(100, { team: {} }), list(50))).toBe(true);
});

describe("users' text stays text", () => {
  const TEXT = '`<img src=x>[a](b) @team |\n::error::x\u001b[2J%0A';
  const shown = async format =>
    DIFF_FORMATS[format](
      await report(
        { tools: [tool(TEXT, { [TEXT]: { enum: [TEXT, 1] } })] },
        { tools: [tool(TEXT, { [TEXT]: { enum: [1] } })] },
      ),
    );

  test('in a terminal', async () => {
    const text = await shown('pretty');
    expect(text).not.toContain('\u001b[2J');
    expect(text).not.toMatch(/^::/m);
  });

  test('in an annotation', async () => {
    const commands = (await shown('github')).split('\n').filter(line => line.startsWith('::'));
    expect(commands).toEqual([
      expect.stringMatching(/^::error file=.*head.json,line=8,col=11,title=breaking values-changed::.*%250A/),
    ]);
  });

  test('in Markdown', async () => {
    const text = await shown('markdown');
    expect(text).toContain('- **Breaking.** The input');
    expect(text).not.toMatch(/<img|\]\(|@team|\||^::/m);
  });
});

test('Markdown fits in a comment', async () => {
  const tools = Array.from({ length: 2000 }, (_, n) => tool(`tool_${n}`, { [`field_${n}`]: {} }));
  const text = DIFF_FORMATS.markdown(await report({ tools }, { tools: tools.map(({ name }) => tool(name, {})) }));
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/- And \d+ more\./);
});
