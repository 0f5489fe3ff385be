// The tools as a table for a terminal, the most costly first.
import type { Inventory, InventoryTool } from '../../model/inventory.js';
import { colors, plain, plural } from '../terminal.js';

const BAR_WIDTH = 16;
const EIGHTHS = ' ▏▎▍▌▋▊▉';

const number = (value: number | null): string => value?.toLocaleString('en-US') ?? '?';

export function listPretty({ tools, totals, heaviestFields, notes }: Inventory): string {
  const most = tools.reduce((largest, { tokens }) => Math.max(largest, tokens ?? 0), 1);
  const reasons = [...new Set(tools.flatMap(({ reason }) => reason?.message ?? []))];
  const rowOf = ({ name, tokens, bytes, status, reason, unknownKeys, file, line }: InventoryTool): string[] => [
    plain(name ?? '(unknown name)'),
    number(tokens) + (unknownKeys?.includes('description') ? '+' : ''),
    bar((tokens ?? 0) / most),
    number(bytes),
    reason ? `not compiled [${reasons.indexOf(reason.message) + 1}]` : status,
    plain(`${file}:${line}`),
  ];
  const tables = [...new Set(tools.map(tool => tool.package))].map(folder => {
    const own = tools.filter(tool => tool.package === folder).sort((a, b) => (b.tokens ?? -1) - (a.tokens ?? -1));
    const [head, ...rows] = align([['Tool', 'Tokens', '', 'Bytes', 'Status', 'Place'], ...own.map(rowOf)], [1, 3]);
    const tokens = own.reduce((sum, tool) => sum + (tool.tokens ?? 0), 0);
    const title = folder === undefined ? [] : [`${colors.bold(plain(folder))}: about ${number(tokens)} tokens`];
    return [...title, colors.dim(head), ...rows];
  });
  const fields = heaviestFields.map(({ field, tools: owners, tokens }) => [
    '',
    number(tokens),
    plain(`${field} in ${owners.length === 1 ? owners[0] : plural(owners.length, 'tool')}`),
  ]);
  const sections = [
    ...tables,
    reasons.map((reason, index) => `[${index + 1}] Not compiled: ${plain(reason)}.`),
    [totalLine(totals, tools.length), ...notes.map(plain)],
    fields.length > 0 ? [colors.bold('Heaviest fields, in tokens'), ...align(fields, [1])] : [],
  ];
  return sections.flatMap(lines => lines.join('\n') || []).join('\n\n');
}

function totalLine({ tools, unmeasured, tokens, bytes, isComplete }: Inventory['totals'], rows: number): string {
  return [
    `${plural(tools, 'tool')}: about ${number(tokens)} tokens for a model, and ${number(bytes)} bytes on the wire.`,
    rows > tools && 'Where a name appears twice, its larger form is counted.',
    unmeasured > 0 && `${plural(unmeasured, 'tool')} could not be measured.`,
    !isComplete && unmeasured === 0 && 'Not everything was known at build time, so the real figures may differ.',
  ]
    .filter(Boolean)
    .join(' ');
}

function bar(share: number): string {
  const eighths = Math.ceil(share * BAR_WIDTH * 8);
  return ('█'.repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8]!).trimEnd();
}

function align(rows: string[][], numeric: number[]): string[] {
  const widths = rows[0]!.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  const pad = (cell: string, column: number): string =>
    numeric.includes(column) ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!);
  return rows.map(row => row.map(pad).join('  ').trimEnd());
}
