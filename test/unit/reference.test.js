import fc from 'fast-check';
import { marked } from 'marked';
import * as prettier from 'prettier';
import { describe, expect, test } from 'vitest';
import { isBundleManifest, withTools } from '../../src/drivers/docs/manifest.ts';
import { fillRegions, regionsIn } from '../../src/drivers/docs/markers.ts';
import { sectionsOf } from '../../src/drivers/docs/sections.ts';
import { blockText } from '../../src/report/markdown.ts';
import { fullReference, shortReference, summaryOf } from '../../src/report/reference.ts';
import { seed } from '../support/seed.js';

const item = (name, definition, more) => ({
  key: name,
  presence: 'always',
  definition: { name, inputSchema: { type: 'object' }, ...definition },
  ...more,
});
const sections = (...tools) => sectionsOf({ root: '/', parts: [{ contract: { tools } }] });
const input = (properties, required) => ({ inputSchema: { type: 'object', properties, required } });
const fill = (text, ...tools) => fillRegions(text, regionsIn(text, 'README.md'), sections(...tools), 'README.md');
const region = (options = '') => `<!-- mcp-aot:tools${options} -->\n<!-- /mcp-aot:tools -->\n`;

test('the short table has only the columns that say something', () => {
  const find = item('find', { description: 'Finds **notes**. Use it first.' });
  expect(shortReference(sections(find), 2)).toBe(
    '| Tool | Description |\n| --- | --- |\n| `find` | Finds **notes**. |',
  );
  const wipe = item(
    'wipe',
    { title: 'Wipe | all', annotations: { destructiveHint: true } },
    {
      presence: 'conditional',
      conditions: [{ text: 'process.env.ADMIN', settings: ['ADMIN'] }, { text: 'options.write' }],
    },
  );
  expect(shortReference(sections(find, wipe), 2)).toContain(
    '| `wipe` | Wipe \\| all | Destructive | `ADMIN`, `options.write` |',
  );
});

test.each([
  ['Reads a file, e.g. README.md. Then stops.', 'Reads a file, e.g. README.md.'],
  ['Runs `a. B` (see v1.2. Or not) now! Later.', 'Runs `a. B` (see v1.2. Or not) now!'],
  [
    '\n    Lists the issues of a\n    GitHub repository\n    that you own\n    Args:\n',
    'Lists the issues of a GitHub repository that you own',
  ],
  ['# Search\n\n<usecase>\nSearches pages:\n- by title\n</usecase>', 'Searches pages'],
  ['<usecase>Counts notes</usecase>', 'Counts notes'],
  ['メモを探す。速い。', 'メモを探す。'],
])('the summary of %j is %j', (description, summary) => {
  expect(summaryOf({ definition: { description } })).toBe(summary);
});

test('a tool with several forms is shown once, with the arguments of all', () => {
  const [word, force] = [{ type: 'string' }, { type: 'boolean' }];
  const text = fullReference(
    sections(item('find', input({ word }, ['word'])), item('find', input({ word, force }, ['word']))),
    3,
  );
  expect(text).toBe(`### \`find\`

| Argument | Type | Required | Description |
| --- | --- | --- | --- |
| \`word\` | string | yes |  |
| \`force\` | boolean | no | It differs between configurations. |`);
});

test('a description keeps its ordinary Markdown', () => {
  const description = `Uses **bold**, _stress_, \`a<b\` and [a link](https://example.com).
    ## Usage
        - one
          - two
    \`\`\`json
    { "a": "<b>" }`;
  expect(marked(blockText(description)).replaceAll('\n', '')).toBe(
    '<p>Uses <strong>bold</strong>, <em>stress</em>, <code>a&#60;b</code> and <a href="https://example.com">a link</a>.' +
      '<strong>Usage</strong></p><ul><li>one<ul><li>two</li></ul></li></ul>' +
      '<pre><code class="language-json">{ &quot;a&quot;: &quot;&lt;b&gt;&quot; }</code></pre>',
  );
});

test('no text becomes a tag, a marker, a workflow command or a cell, and the file stays as Prettier wants it', async () => {
  const pieces = [
    '<script>',
    '<!-- /mcp-aot:tools -->',
    '<!-- prettier-ignore-end -->',
    '::error::',
    '##[error]',
    '[a](',
    '[a]: b',
  ].concat(['\n', '\n', '\r', '`', '``', '```', '~~~', '\\', '|', ' ', '    ', '- ', '> ', '# ', ')', '*', 'word']);
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: 'max' }).map(parts => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, async description => {
      const tool = item('find', {
        description,
        title: description,
        ...input({ a: { description, default: description } }),
      });
      const filled = fill(`# Notes\n\n${region()}\n${region(' full')}\nThe end.\n`, tool);
      expect(fill(filled, tool)).toBe(filled);
      expect(filled).not.toMatch(/^\s*::|##\[/m);
      const html = marked(filled);
      expect([html.includes('<script'), html.match(/<!--/g).length]).toEqual([false, 8]);
      expect(html).toMatch(/<p>The end.<\/p>\n$/);
      expect(await prettier.format(filled, { parser: 'markdown', proseWrap: 'always' })).toBe(filled);
    }),
    { seed, numRuns: Number(process.env.PROGRAMS) || 150 },
  );
});

describe('markers', () => {
  test('only the marked text changes, in the line endings and under the headings of its file', () => {
    const [start, end] = [
      '\uFEFF# Notes\r\n```md\r\n<!-- mcp-aot:tools -->\r\n```\n### Tools\r\n<!-- mcp-aot:tools full -->\r\n',
      '<!-- /mcp-aot:tools -->',
    ];
    const filled = fill(`${start}## Old\r\n${end}`, item('find'));
    expect([filled.startsWith(start), filled.endsWith(end)]).toEqual([true, true]);
    expect(filled.slice(start.length)).toMatch(/^([^\n]*\r\n)*#### `find`\r\n([^\n]*\r\n)*[^\n]*$/);
  });

  test.each([
    ['Text\n<!-- mcp-aot:tools -->\n', 'README.md:2: this marker has no'],
    ['<!-- /mcp-aot:tools -->\n', 'README.md:1: this marker is out of order'],
    [region(' ful'), 'README.md:1: the marker has no option "ful"'],
    [region(' package=apps/a'), 'README.md:1: no package in "apps/a" has tools'],
  ])('%j is refused', (text, message) => {
    expect(() => fill(text, item('find'))).toThrow(message);
  });
});

test("a bundle's manifest gets the tools, and keeps all else", () => {
  const manifest = {
    manifest_version: '0.3',
    tools: [{ name: 'gone' }, { description: 'Finds. Fast.', name: 'find', more: 1 }],
    server: { type: 'node' },
  };
  const save = json => `${JSON.stringify(json, undefined, '\t')}\n`.replaceAll('\n', '\r\n');
  const tools = sections(item('find', { description: 'Finds. Fast.' }), item('add', { description: 'Adds. Slowly.' }));
  const expected = { ...manifest, tools: [manifest.tools[1], { name: 'add', description: 'Adds.' }] };
  expect(withTools(save(manifest), manifest, tools)).toBe(save(expected));
  expect(withTools(JSON.stringify(expected, undefined, 1), expected, tools)).toBe(
    JSON.stringify(expected, undefined, 1),
  );
  expect([manifest, { manifest_version: 3, tools: [] }].map(isBundleManifest)).toEqual([true, false]);
});
