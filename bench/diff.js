import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CLI, range } from './projects.js';
import { figure, median, printTable, ratio } from './report.js';

const FIELDS = [
  { type: 'string', minLength: 1 },
  { type: 'integer', minimum: 1, maximum: 100 },
  { type: 'string', enum: ['open', 'closed', 'all'] },
  { type: 'array', items: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] } },
  { anyOf: [{ type: 'boolean' }, { type: 'null' }] },
];

/** Two breaks, which each need an example that Ajv confirms, and two changes that need a proof. */
const EDITS = [
  schema => (schema.properties.field1.maximum = 50),
  schema => schema.properties.field2.enum.push('draft'),
  schema => schema.required.push('field3'),
  schema => (schema.properties.cursor = { type: 'string' }),
];

function tool(number, edit) {
  const field = n => [`field${n}`, { ...structuredClone(FIELDS[n % 5]), description: `Field ${n} of tool ${number}` }];
  const inputSchema = { type: 'object', properties: Object.fromEntries(range(10).map(field)), required: ['field0'] };
  edit?.(inputSchema);
  return { name: `tool_${number}`, description: `Does job number ${number}.`, inputSchema };
}

function measure(folder, tools, every) {
  const save = (name, editOf) =>
    fs.writeFileSync(path.join(folder, name), JSON.stringify({ tools: range(tools).map(n => tool(n, editOf(n))) }));
  save('base.json', () => undefined);
  save('head.json', n => (n % every === 0 ? EDITS[(n / every) % EDITS.length] : undefined));
  const args = [CLI, 'diff', '--base', 'base.json', '--head', 'head.json', '--format', 'json'];
  const times = range(3).map(() => {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
    const time = performance.now() - start;
    if (!stdout || JSON.parse(stdout).summary.breaking !== tools / every / 2)
      throw new Error(stderr || 'Wrong verdicts');
    return time;
  });
  return median(times);
}

export function compareDiffs() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-bench-'));
  const rows = [
    ['One tool in ten changed', 10],
    ['Every tool changed', 1],
  ].map(([name, every]) => {
    const [usual, large] = [600, 6000].map(tools => measure(folder, tools, every));
    return [name, figure(usual), figure(large), ratio(large, usual)];
  });
  fs.rmSync(folder, { recursive: true });
  printTable('diff of two saved lists, 10 fields a tool', ['', '600 tools, ms', '6,000 tools, ms', 'Ratio'], rows);
}
