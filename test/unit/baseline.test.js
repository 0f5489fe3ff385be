import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { baselineChanges, readBaseline } from '../../src/project/baseline.ts';
import { entriesFor, sortFindings } from '../../src/project/known-findings.ts';
import { writeFiles } from '../../src/project/write-files.ts';
import { folderWith } from '../support/folder.js';

const FILE = 'mcp-aot.baseline.json';
const finding = (tool, more) => ({
  rule: 'tool-name',
  severity: 'warning',
  tool,
  pointer: null,
  file: 'a.js',
  line: 1,
  ...more,
});

test('a finding stays known when its code moves, and one more of its kind is fresh', () => {
  const entries = entriesFor([
    finding('a'),
    finding('a', { line: 2 }),
    finding('b'),
    finding('c', { severity: 'info' }),
  ]);
  const moved = [3, 4, 5].map(line => finding('a', { file: 'b.js', line }));
  expect(sortFindings(moved, entries)).toEqual({
    known: moved.slice(0, 2),
    fresh: [moved[2]],
    unneeded: [{ rule: 'tool-name', tool: 'b', pointer: null }],
  });
});

test('a finding in shared code stays known in any order of its tools, until one more tool has it', () => {
  const shared = (first, ...others) => finding(first, { alsoIn: others.map(tool => ({ tool, pointer: null })) });
  const entries = entriesFor([shared('a', 'b')]);
  expect(sortFindings([shared('b', 'a')], entries)).toMatchObject({ fresh: [], unneeded: [] });
  expect(sortFindings([shared('a', 'b', 'c')], entries)).toMatchObject({ known: [], unneeded: [] });
});

test('a finding with no tool is known only in its own file', () => {
  const { known, fresh } = sortFindings(
    [finding(null, { file: 'b.js' }), finding(null, { line: 9 })],
    entriesFor([finding(null)]),
  );
  expect([known.map(({ file }) => file), fresh.map(({ file }) => file)]).toEqual([['a.js'], ['b.js']]);
});

test('an update keeps the other section and the line endings, and changes nothing a second time', () => {
  const root = folderWith({ [FILE]: '\uFEFF{\r\n"breaks": [{ "tool": "old" }]}\r\n' });
  const entries = entriesFor([finding('b'), finding('a')]);
  writeFiles(root, baselineChanges(root, 'findings', entries));
  expect(readBaseline(root)).toEqual({ format: 1, findings: entries.toReversed(), breaks: [{ tool: 'old' }] });
  expect(fs.readFileSync(path.join(root, FILE), 'utf8')).not.toMatch(/[^\r]\n/);
  expect(baselineChanges(root, 'findings', entries)).toEqual([]);
});

test.each([
  ['{"format": 2}', '"format": this version of mcp-aot reads only format 1'],
  ['{"findings": [{"tool": "a", "pointer": null}]}', '"findings[0].rule"'],
  ['{\n<<<<<<< HEAD\n}', ':2:1: invalid JSON'],
])('%j is refused', (text, cause) => {
  const root = folderWith({ [FILE]: text });
  expect(() => readBaseline(root)).toThrow(FILE);
  expect(() => readBaseline(root)).toThrow(cause);
});
