import type { DiffReport, PlacedChange } from '../../contract/report.js';
import { codeFrame } from '../code-frame.js';
import { toJson } from '../formats/json.js';
import { codeSpan } from '../markdown.js';
import { colors, plain } from '../terminal.js';
import { type Annotation, annotationLines, workflowPath } from '../workflow-command.js';
import { type Group, groupsOf, rankOf, sameEdits, titleOf } from './groups.js';
import { foldedText, HOW_TO_ACCEPT, noteText, summaryText } from './notes.js';
import { PLAIN_QUOTING, type Quoting } from './quoting.js';
import { clausesOf, evidenceLine, wordingOf } from './wording.js';

export interface FormatOptions {
  /** Lists each safe change, in place of their counts. */
  verbose?: boolean;
}

const PAINT = { breaking: colors.red, risky: colors.yellow, safe: colors.green };
const COMMANDS = { breaking: 'error', risky: 'warning', safe: 'notice' } as const;
const MARKDOWN_QUOTING: Quoting = { name: codeSpan, code: codeSpan };
/** GitHub refuses a comment of more than 65,536 characters. */
const MARKDOWN_CHARACTERS = { unsafe: 42_000, safe: 12_000 };
const MOST_NAMED = 100;

const isSafe = ({ level }: PlacedChange): boolean => level === 'safe';
const shownOf = ({ changes }: DiffReport, { verbose }: FormatOptions): PlacedChange[] =>
  verbose ? changes : changes.filter(change => !isSafe(change));

/** Gives the sentence, then the evidence and the fix where there are any. A fix is told only the first time. */
function lineWriter(quoting: Quoting): (change: PlacedChange, owners: PlacedChange[]) => string[] {
  const told = new Set<string | undefined>([undefined]);
  return (change, owners) => {
    const { part, what, fix } = clausesOf(change, quoting);
    const isNew = !change.isAccepted && told.size < told.add(fix).size;
    const sentence = `${part ? `T${part.slice(1)}` : 'It'} ${what}`;
    return [sentence, evidenceOf(change, owners, quoting) ?? [], isNew ? `Fix: ${fix}` : []].flat();
  };
}

function evidenceOf(change: PlacedChange, owners: PlacedChange[], quoting: Quoting): string | undefined {
  const line = evidenceLine(change, quoting);
  return line && owners.length > 1 ? `(${quoting.name(change.name!)}) ${line}` : line;
}

function placeText({ place }: PlacedChange, quoting: Quoting): string | undefined {
  return place && `${quoting.code(`${place.file}:${place.line}`)}${place.side === 'base' ? ' (base)' : ''}`;
}

function pretty(report: DiffReport, options: FormatOptions = {}): string {
  const linesOf = lineWriter(PLAIN_QUOTING);
  let framed: string | undefined;
  const block = (change: PlacedChange, owners: PlacedChange[]): string[] => {
    const { level, kind, place, isAccepted } = change;
    const label = `${PAINT[level](level)}${isAccepted ? ', accepted' : ''} ${colors.dim(kind)}`;
    const isFramed = level === 'breaking' && framed !== placeText(change, PLAIN_QUOTING);
    if (isFramed) framed = placeText(change, PLAIN_QUOTING);
    const frame = isFramed && place?.source ? codeFrame(place.source, place).trimEnd().split('\n') : [];
    const heading = [plain(placeText(change, PLAIN_QUOTING) ?? ''), label].join(' ').trim();
    return [`  ${heading}`, ...[...linesOf(change, owners).map(plain), ...frame].map(line => `    ${line}`)];
  };
  const groups = groupsOf(shownOf(report, options)).map(({ owners, changes }) =>
    [colors.bold(plain(titleOf(owners, PLAIN_QUOTING))), ...changes.flatMap(change => block(change, owners)), ''].join(
      '\n',
    ),
  );
  const safe = options.verbose ? [] : report.changes.filter(isSafe);
  const folded = `${colors.green('safe')} ${plain(foldedText(safe, PLAIN_QUOTING))} --verbose lists them.`;
  return [
    ...groups,
    ...(safe.length > 0 ? [folded] : []),
    ...report.notes.map(note => `${colors.cyan('note')} ${plain(noteText(note, PLAIN_QUOTING))}`),
    ...endingOf(report),
  ].join('\n');
}

export function endingOf(report: DiffReport): string[] {
  return [plain(summaryText(report, PLAIN_QUOTING)), ...(report.fails ? [HOW_TO_ACCEPT] : [])];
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
    effect: change.effect?.is,
    call: change.effect && 'call' in change.effect ? change.effect.call : undefined,
    cures: change.cures,
    accepted: change.isAccepted,
  });
  return toJson({ changes: changes.map(entryOf), notes: notes.map(note => noteText(note, PLAIN_QUOTING)), summary });
}

export function changeAnnotations(report: DiffReport, options: FormatOptions = {}): Annotation[] {
  const edits = sameEdits(shownOf(report, options)).sort(([a], [b]) => rankOf(a!) - rankOf(b!));
  const annotations = edits.map((edit): Annotation => {
    const [change] = edit as [PlacedChange];
    const { level, kind, place, isAccepted } = change;
    const { part, what, fix } = clausesOf(change, PLAIN_QUOTING);
    // A line of the base would mark some other code in the head.
    const inHead = place?.side === 'head' ? place : undefined;
    const lines = [
      `${titleOf(edit, PLAIN_QUOTING, MOST_NAMED)}${part && `: ${part}`} ${what}`,
      evidenceOf(change, edit, PLAIN_QUOTING),
      fix && `Fix: ${fix}`,
      report.fails && level === 'breaking' && !isAccepted && HOW_TO_ACCEPT,
    ];
    return {
      command: isAccepted ? 'notice' : COMMANDS[level],
      place: { file: place && workflowPath(report.root, place.file), line: inHead?.line, col: inHead?.column },
      title: `${level} ${kind}`,
      message: lines.filter(Boolean).join('\n'),
    };
  });
  const safe = options.verbose ? [] : report.changes.filter(isSafe);
  const notices = [
    ...report.notes.map(note => noteText(note, PLAIN_QUOTING)),
    ...(safe.length > 0 ? [`Safe: ${foldedText(safe, PLAIN_QUOTING)}`] : []),
  ].map((message): Annotation => ({ command: 'notice', title: 'mcp-aot diff', message }));
  return [...notices, ...annotations];
}

function github(report: DiffReport, options: FormatOptions = {}): string {
  return [...annotationLines(changeAnnotations(report, options), 'mcp-aot diff'), ...endingOf(report)].join('\n');
}

/** As many as fit, and the count of the rest. */
function markdownGroups(changes: PlacedChange[], room: number): string[] {
  const linesOf = lineWriter(MARKDOWN_QUOTING);
  const item = (change: PlacedChange, owners: PlacedChange[]): string => {
    const [sentence, ...details] = linesOf(change, owners);
    const where = placeText(change, MARKDOWN_QUOTING);
    const label = isSafe(change)
      ? ''
      : `**${change.level === 'risky' ? 'Risky' : 'Breaking'}${change.isAccepted ? ', accepted' : ''}.** `;
    return [`- ${label}${sentence}${where ? ` (${where})` : ''}`, ...details.map(line => `  - ${line}`)].join('\n');
  };
  const groups = groupsOf(changes);
  let left = groups.reduce((sum, group) => sum + group.owners.length * group.changes.length, 0);
  const section = ({ owners, changes: own }: Group): string[] => {
    const title = `#### ${titleOf(owners, MARKDOWN_QUOTING, MOST_NAMED)}`;
    room -= title.length;
    const items = room < 0 ? [] : own.map(change => item(change, owners)).filter(text => (room -= text.length) > 0);
    left -= items.length * owners.length;
    return items.length > 0 ? [title, items.join('\n')] : [];
  };
  return [...groups.flatMap(section), ...(left > 0 ? [`- And ${left} more.`] : [])];
}

function markdown(report: DiffReport, { verbose }: FormatOptions = {}): string {
  const safe = report.changes.filter(isSafe);
  // A reviewer may want to read new wording, but hardly that keys are in another order.
  const listed = markdownGroups(
    safe.filter(({ kind }) => verbose || kind !== 'restated'),
    MARKDOWN_CHARACTERS.safe,
  );
  const details = [
    `<details><summary>Safe (${safe.length})</summary>`,
    foldedText(safe, MARKDOWN_QUOTING),
    ...listed,
    '</details>',
  ];
  return [
    '## Changes for MCP clients',
    summaryText(report, MARKDOWN_QUOTING),
    ...(report.fails ? [HOW_TO_ACCEPT] : []),
    ...markdownGroups(shownOf(report, {}), MARKDOWN_CHARACTERS.unsafe),
    ...(safe.length > 0 ? details : []),
    ...report.notes.map(note => `> ${noteText(note, MARKDOWN_QUOTING)}`),
  ].join('\n\n');
}

export const DIFF_FORMATS = { pretty, json, github, markdown };
