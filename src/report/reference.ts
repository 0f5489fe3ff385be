// The tools as Markdown for a README: a short table, or a full reference.
import { isJsonObject, type JsonObject } from '../model/json.js';
import type { ReferenceSection, ReferenceTool } from '../model/reference.js';
import { blockText, cellText, codeSpan, inlineText, linesOf, table } from './markdown.js';

/** `level` is that of the highest heading to write. */
export function shortReference(sections: ReferenceSection[], level: number): string {
  return bySection(sections, level, toolTable);
}

export function fullReference(sections: ReferenceSection[], level: number): string {
  return bySection(sections, level, (tools, inner) => tools.map(tool => toolSection(tool, inner)).join('\n\n'));
}

function bySection(
  sections: ReferenceSection[],
  level: number,
  show: (tools: ReferenceTool[], level: number) => string,
): string {
  if (sections.length <= 1) return sections[0] ? show(sections[0].tools, level) : 'The server has no tools.';
  return sections
    .map(({ package: folder = '.', tools }) => `${heading(level, folder)}\n\n${show(tools, level + 1)}`)
    .join('\n\n');
}

function heading(level: number, name: string): string {
  return `${'#'.repeat(Math.min(level, 6))} ${codeSpan(name)}`;
}

function toolTable(tools: ReferenceTool[]): string {
  const columns = Object.entries({
    Tool: ({ name }: ReferenceTool) => codeSpan(name),
    Description: (tool: ReferenceTool) => inlineText(summaryOf(tool)),
    Effect: effectOf,
    'Depends on': dependenciesOf,
  }).filter(([, cell]) => tools.some(tool => cell(tool) !== ''));
  return table(
    columns.map(([title]) => title),
    tools.map(tool => columns.map(([, cell]) => cell(tool))),
  );
}

/** The first sentence of a tool's description, or else its title. */
export function summaryOf(tool: ReferenceTool): string {
  const description = tool.definition?.description;
  const lines = linesOf(typeof description === 'string' ? description : '').map(line => line.trim());
  // A heading or a lone tag only introduces the text, and a line in lower case continues the one before it.
  const start = lines.findIndex(line => /[\p{L}\p{N}]/u.test(line) && !/^(#+ .*|<[^>]*>|```.*)$/.test(line));
  if (start === -1) return titleOf(tool);
  const end = lines.findIndex((line, index) => index > start && !/^[\p{Ll}(`]/u.test(line) && !runsOn(lines, index));
  const paragraph = lines.slice(start, end === -1 ? undefined : end).join(' ');
  const [first] = new Intl.Segmenter('en', { granularity: 'sentence' }).segment(withoutStops(paragraph));
  return paragraph
    .slice(0, first!.segment.trimEnd().length)
    .replace(/^(?:[-*] |<[\w-]+>\s*)/, '')
    .replace(/\s*(?:<\/[\w-]+>|:)$/, '');
}

/** Whether a line was only wrapped, in the middle of a sentence. */
function runsOn(lines: string[], index: number): boolean {
  return (
    /^\p{L}/u.test(lines[index]!) && /(,|\b(a|an|the|of|to|in|for|and|or|with|by|from|on))$/.test(lines[index - 1]!)
  );
}

/** The same length of text, without the full stops and question marks that end no sentence. */
function withoutStops(text: string): string {
  return text.replace(/`[^`]+`|\([^()]*\)|\b(?:e\.g|i\.e|vs|incl)\.|[.?!](?=\w)/g, part => 'x'.repeat(part.length));
}

function annotationsOf({ definition }: ReferenceTool): JsonObject {
  return isJsonObject(definition?.annotations) ? definition.annotations : {};
}

function titleOf(tool: ReferenceTool): string {
  const title = tool.definition?.title ?? annotationsOf(tool).title;
  return typeof title === 'string' ? linesOf(title).join(' ') : '';
}

function effectOf(tool: ReferenceTool): string {
  const { readOnlyHint, destructiveHint } = annotationsOf(tool);
  return readOnlyHint === true ? 'Read-only' : destructiveHint === true ? 'Destructive' : '';
}

function dependenciesOf({ conditions }: ReferenceTool): string {
  if (!conditions) return '';
  const names = conditions.flatMap(({ settings, text }) => (settings?.length ? settings : [text]));
  return [...new Set(names)].map(codeSpan).join(', ') || 'The configuration';
}

function toolSection(tool: ReferenceTool, level: number): string {
  const { name, definition, conditions, arguments: fields } = tool;
  if (!definition) return `${heading(level, name)}\n\nIts arguments are not known at build time.`;
  const notes = [
    effectOf(tool),
    annotationsOf(tool).idempotentHint === true && 'Idempotent',
    conditions && `Depends on: ${dependenciesOf(tool)}`,
  ];
  const parts = [
    heading(level, name),
    titleOf(tool) && `**${inlineText(titleOf(tool)).replaceAll('**', '')}**`,
    typeof definition.description === 'string' && blockText(definition.description),
    notes.flatMap(note => (note ? `${note}.` : [])).join(' '),
    fields.length > 0
      ? table(['Argument', 'Type', 'Required', 'Description'], fields.map(argumentRow))
      : 'It takes no arguments.',
  ];
  return parts.filter(Boolean).join('\n\n');
}

function argumentRow(field: ReferenceTool['arguments'][number]): string[] {
  const { name, type, required, varies, description = '', default: value } = field;
  const notes = [
    cellText(description),
    value !== undefined && `Default: ${codeSpan(JSON.stringify(value))}.`,
    varies && 'It differs between configurations.',
  ];
  const need = required && !varies ? 'yes' : required ? 'maybe' : 'no';
  return [codeSpan(name), cellText(type), need, notes.filter(Boolean).join('<br>')];
}
