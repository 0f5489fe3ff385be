// The findings of `check` for a job's summary.
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Findings } from '../../model/result.js';
import { codeSpan, literalText } from '../markdown.js';
import { summaryLine } from '../summary.js';

const LABELS = { error: 'Error', warning: 'Warning', info: 'Note' };
/** GitHub drops a summary of more than a megabyte. */
const MOST_SHOWN = 200;

export function findingsMarkdown({ diagnostics, summary, whyEmpty }: Findings, notes: string[]): string {
  const sorted = Object.keys(LABELS).flatMap(level => diagnostics.filter(({ severity }) => severity === level));
  const items = sorted.slice(0, MOST_SHOWN).map(item);
  if (sorted.length > MOST_SHOWN) items.push(`- And ${sorted.length - MOST_SHOWN} more.`);
  const heading = [whyEmpty ?? summaryLine(summary, 'checked'), ...notes].map(literalText).join(' ');
  return ['## Findings in the tools', heading, items.join('\n')].filter(Boolean).join('\n\n');
}

function item({ severity, rule, file, line, message }: Diagnostic): string {
  return `- **${LABELS[severity]}.** ${literalText(message)} (${codeSpan(rule)}, ${codeSpan(`${file}:${line}`)})`;
}
