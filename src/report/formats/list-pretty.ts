// The tools as a table for a terminal, the most costly first.
import { type Condition, NOUNS } from '../../model/contract.js';
import type { Inventory, InventoryTool, Row } from '../../model/inventory.js';
import { colors, plain, plural } from '../terminal.js';

const BAR_WIDTH = 16;
const OTHERS_SHOWN = 25;
/** The members of a tool that a model reads. */
const COSTLY_KEYS = ['description', 'inputSchema'];
/** The reasons for caching nothing that hold for every tool. */
const PROJECT_WIDE = ['stdio-only', 'share-off'];
const EIGHTHS = ' ▏▎▍▌▋▊▉';

const number = (value: number | null): string => value?.toLocaleString('en-US') ?? '?';

export function listPretty(inventory: Inventory): string {
  const { tools, totals, heaviestFields, notes } = inventory;
  const footnotes = new Footnotes();
  const most = tools.reduce((largest, { tokens }) => Math.max(largest, tokens ?? 0), 1);
  const rowOf = (tool: InventoryTool): string[] => [
    nameOf(tool, footnotes),
    number(tool.tokens) + (tool.unknownKeys?.some(key => COSTLY_KEYS.includes(key)) ? '+' : ''),
    bar((tool.tokens ?? 0) / most),
    number(tool.bytes),
    statusOf(tool, footnotes),
    placeOf(tool),
  ];
  const tables = [...new Set(tools.map(tool => tool.package))].map(folder => {
    const own = tools.filter(tool => tool.package === folder).sort((a, b) => (b.tokens ?? -1) - (a.tokens ?? -1));
    const heading = ['Tool', 'Tokens', '', 'Bytes', 'Status', own.some(({ file }) => file) ? 'Place' : ''];
    const [head, ...rows] = align([heading, ...own.map(rowOf)], [1, 3]);
    const tokens = own.reduce((sum, tool) => sum + (tool.tokens ?? 0), 0);
    const title = folder === undefined ? [] : [`${colors.bold(plain(folder))}: about ${number(tokens)} tokens`];
    return [...title, colors.dim(head), ...rows];
  });
  const others = otherRows(inventory, footnotes);
  const fields = heaviestFields.map(({ field, tools: owners, tokens }) => [
    '',
    number(tokens),
    plain(`${field} in ${owners.length === 1 ? owners[0] : plural(owners.length, 'tool')}`),
  ]);
  const sections = [
    ...tables,
    others.length > 0 ? [colors.bold('Also offered'), ...align(others, [])] : [],
    [...footnotes.lines(), ...new Set(tools.flatMap(projectWideNote))],
    [totalLine(totals, tools.length), ...notes.map(plain)],
    fields.length > 0 ? [colors.bold('Heaviest fields, in tokens'), ...align(fields, [1])] : [],
  ];
  return sections.flatMap(lines => lines.join('\n') || []).join('\n\n');
}

class Footnotes {
  private readonly numbers = new Map<string, number>();

  mark(text: string): string {
    if (!this.numbers.has(text)) this.numbers.set(text, this.numbers.size + 1);
    return `[${this.numbers.get(text)}]`;
  }

  lines(): string[] {
    return [...this.numbers].map(([text, index]) => `[${index}] ${plain(text)}`);
  }
}

function nameOf({ name, presence, conditions = [] }: Row, footnotes: Footnotes): string {
  return plain(name ?? '(unknown name)') + (presence === 'always' ? '' : ` ${footnotes.mark(conditionOf(conditions))}`);
}

function statusOf({ status, reason, notCached }: InventoryTool, footnotes: Footnotes): string {
  if (reason) return `not compiled ${footnotes.mark(`Not compiled: ${reason.message}.`)}`;
  if (!notCached || PROJECT_WIDE.includes(notCached.code)) return status;
  const { file, line, message } = notCached;
  return `${status} ${footnotes.mark(`The schema at ${file}:${line} is not cached, since ${message}.`)}`;
}

function projectWideNote({ notCached }: InventoryTool): string[] {
  return notCached && PROJECT_WIDE.includes(notCached.code)
    ? [`Each schema is left uncached, since ${notCached.message}.`]
    : [];
}

function conditionOf(conditions: Condition[]): string {
  return conditions.length > 0 ? `Conditional: ${conditions.map(({ text }) => text).join('; ')}` : 'Conditional.';
}

function placeOf({ file, line }: Row): string {
  return file === null ? '' : plain(`${file}:${line}`);
}

function otherRows(inventory: Inventory, footnotes: Footnotes): string[][] {
  const listed = (['prompts', 'resources', 'resourceTemplates'] as const).flatMap(list => {
    const rows: Row[] = inventory[list] ?? [];
    const shown = rows.slice(0, OTHERS_SHOWN).map(row => ['', NOUNS[list], nameOf(row, footnotes), placeOf(row)]);
    const rest = `and ${rows.length - OTHERS_SHOWN} more, which "--format json" lists`;
    return rows.length > OTHERS_SHOWN ? [...shown, ['', NOUNS[list], rest, '']] : shown;
  });
  const instructions = (inventory.instructions ?? []).map(row => {
    const name = row.definition === null ? '(unknown text)' : plural(row.definition.length, 'character');
    return ['', NOUNS.instructions, nameOf({ ...row, name }, footnotes), placeOf(row)];
  });
  return [...listed, ...instructions];
}

function totalLine(
  { tools, unmeasured, tokens, bytes, isTotalKnown, isComplete }: Inventory['totals'],
  rows: number,
): string {
  return [
    `${plural(tools, 'tool')}${isTotalKnown ? '' : ' of an unknown number'}: about ${number(tokens)} tokens for a model, and ${number(bytes)} bytes on the wire.`,
    rows > tools && 'Where a name appears twice, its larger form is counted.',
    unmeasured > 0 && `${plural(unmeasured, 'tool')} could not be measured.`,
    !isComplete && unmeasured === 0 && 'Not everything was known, so the real figures may differ.',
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
