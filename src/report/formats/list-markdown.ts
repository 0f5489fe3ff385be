// The tools as a reference for a README. It holds no places or sizes, so it changes only when the tools do.
import type { Argument, Inventory, InventoryTool } from '../../model/inventory.js';
import { isJsonObject } from '../../model/json.js';
import { codeSpan } from '../markdown.js';
import { plain } from '../terminal.js';

const HINTS = { readOnlyHint: 'Read-only.', destructiveHint: 'Destructive.', idempotentHint: 'Idempotent.' };

export function listMarkdown({ tools }: Inventory): string {
  const named = tools.filter(({ name }) => name !== null);
  const sections = [...new Set(named.map(tool => tool.package))].flatMap(folder => [
    folder === undefined ? '## Tools' : `## Tools of ${codeSpan(folder)}`,
    ...new Set(named.filter(tool => tool.package === folder).map(section)),
  ]);
  return sections.join('\n\n');
}

function section({ name, tool, arguments: fields }: InventoryTool): string {
  const heading = `### ${codeSpan(name!)}`;
  if (!tool) return `${heading}\n\nIts arguments are not known at build time.`;
  const annotations = isJsonObject(tool.annotations) ? tool.annotations : {};
  const title = tool.title ?? annotations.title;
  const hints = Object.entries(HINTS).flatMap(([key, text]) => (annotations[key] === true ? text : []));
  const table = ['| Argument | Type | Required | Description |', '| --- | --- | --- | --- |', ...fields.map(row)];
  const parts = [
    heading,
    typeof title === 'string' && title.trim() && `**${linesOf(title).join(' ')}**`,
    typeof tool.description === 'string' && linesOf(tool.description).join('\n'),
    hints.join(' '),
    fields.length > 0 ? table.join('\n') : 'It takes no arguments.',
  ];
  return parts.filter(Boolean).join('\n\n');
}

function row({ name, type, required, description = '', default: value }: Argument): string {
  const text = linesOf(description).filter(Boolean).join('<br>');
  const note = value === undefined ? '' : `Default: ${codeSpan(JSON.stringify(value))}.`;
  return `| ${[codeSpan(name), linesOf(type).join(' '), required ? 'yes' : 'no', `${text} ${note}`.trim()].join(' | ')} |`;
}

/** Text that stays text: it can start no heading, link, tag or cell. Only inline code and bullets keep their meaning. */
function linesOf(text: string): string[] {
  const escape = (part: string, index: number): string =>
    index % 2 === 1
      ? part.includes('|')
        ? codeSpan(part.slice(1, -1))
        : part
      : part.replace(/[\\`*[\]<>|~&#]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
  return text
    .trim()
    .split(/\r\n|[\n\r]/)
    .map(line =>
      plain(line.trim())
        .split(/(`[^`]+`)/)
        .map(escape)
        .join('')
        .replace(/^[-=](?=[-= ]*$)/, '\\$&'),
    );
}
