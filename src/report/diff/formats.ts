import { type Level, LEVELS } from '../../contract/changes.js';
import type { DiffReport, PlacedChange } from '../../contract/report.js';
import { codeFrame } from '../code-frame.js';
import { toJson } from '../formats/json.js';
import { codeSpan } from '../markdown.js';
import { colors, plain } from '../terminal.js';
import { workflowCommand, workflowPath } from '../workflow-command.js';
import { exampleLine, noteText, PLAIN_QUOTING, type Quoting, summaryText, wordingOf } from './wording.js';

const PAINT = { breaking: colors.red, risky: colors.yellow, safe: colors.green };
const COMMANDS = { breaking: 'error', risky: 'warning', safe: 'notice' };
const HEADINGS = { breaking: 'Breaking', risky: 'Risky', safe: 'Safe' };
const MARKDOWN_QUOTING: Quoting = { name: codeSpan, code: codeSpan };
/** GitHub refuses a comment of more than 65,536 characters. */
const MARKDOWN_CHARACTERS = { breaking: 35_000, risky: 12_000, safe: 8_000 };

/** The message, then the example and the fix where there are any. */
function linesOf(change: PlacedChange, quoting: Quoting): string[] {
  const { message, fix } = wordingOf(change, quoting);
  return [message, exampleLine(change, quoting), fix && `Fix: ${fix}`].filter(line => line !== undefined);
}

function placeText({ place }: PlacedChange, quoting: Quoting): string | undefined {
  return place && `${quoting.code(`${place.file}:${place.line}`)}${place.side === 'base' ? ' (base)' : ''}`;
}

function pretty(report: DiffReport): string {
  const blocks = report.changes.map(change => {
    const { level, kind, place, isAccepted } = change;
    const where = placeText(change, PLAIN_QUOTING);
    const label = `${PAINT[level](level)}${isAccepted ? ', accepted' : ''} ${colors.dim(kind)}`;
    const heading = where ? `${colors.bold(plain(where))} ${label}` : label;
    const frame = level !== 'safe' && place?.source ? codeFrame(place.source, place) : '';
    return [heading, ...linesOf(change, PLAIN_QUOTING).map(line => `  ${plain(line)}`), frame].join('\n');
  });
  const notes = report.notes.map(note => `${colors.cyan('note')} ${plain(noteText(note, PLAIN_QUOTING))}`);
  return [...blocks, ...notes, plain(summaryText(report, PLAIN_QUOTING))].join('\n');
}

function json({ changes, notes, summary }: DiffReport): string {
  const entryOf = (change: PlacedChange): object => ({
    level: change.level,
    kind: change.kind,
    subject: change.subject,
    tool: change.name ?? null,
    package: change.package,
    pointer: change.pointer ?? null,
    ...wordingOf(change, PLAIN_QUOTING),
    file: change.place?.file ?? null,
    line: change.place?.line ?? null,
    side: change.place?.side,
    example: change.example,
    accepted: change.isAccepted,
  });
  return toJson({ changes: changes.map(entryOf), notes: notes.map(note => noteText(note, PLAIN_QUOTING)), summary });
}

function github(report: DiffReport): string {
  const annotations = report.changes.map(change => {
    const { level, kind, place, isAccepted } = change;
    // A line of the base would mark some other code in the head.
    const inHead = place?.side === 'head' ? place : undefined;
    const file = place && workflowPath(report.root, place.file);
    const properties = { file, line: inHead?.line, col: inHead?.column, title: `${level} ${kind}` };
    const message = linesOf(change, PLAIN_QUOTING).join('\n');
    return workflowCommand(isAccepted ? 'notice' : COMMANDS[level], properties, message);
  });
  const notes = report.notes.map(note =>
    workflowCommand('notice', { title: 'mcp-aot diff' }, noteText(note, PLAIN_QUOTING)),
  );
  return [...annotations, ...notes, plain(summaryText(report, PLAIN_QUOTING))].join('\n');
}

function markdownSection(level: Level, changes: PlacedChange[]): string[] {
  if (changes.length === 0) return [];
  let room = MARKDOWN_CHARACTERS[level];
  const items = changes.flatMap(change => {
    if (room < 0) return [];
    const [message, ...details] = linesOf(change, MARKDOWN_QUOTING);
    const where = placeText(change, MARKDOWN_QUOTING);
    const first = `- ${change.isAccepted ? '**Accepted.** ' : ''}${message}${where ? ` (${where})` : ''}`;
    const item = [first, ...details.map(line => `  - ${line}`)].join('\n');
    room -= item.length;
    return [item];
  });
  const list = [...items, ...(items.length < changes.length ? [`- And ${changes.length - items.length} more.`] : [])];
  const heading = `${HEADINGS[level]} (${changes.length})`;
  return level === 'safe'
    ? [`<details><summary>${heading}</summary>`, list.join('\n'), '</details>']
    : [`### ${heading}`, list.join('\n')];
}

function markdown(report: DiffReport): string {
  const at = (level: Level): PlacedChange[] => report.changes.filter(change => change.level === level);
  return [
    '## Changes for MCP clients',
    summaryText(report, MARKDOWN_QUOTING),
    ...LEVELS.flatMap(level => markdownSection(level, at(level))),
    ...report.notes.map(note => `> ${noteText(note, MARKDOWN_QUOTING)}`),
  ].join('\n\n');
}

export const DIFF_FORMATS = { pretty, json, github, markdown };
