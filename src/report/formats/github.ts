import type { Findings } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import { summaryLine } from '../summary.js';
import { annotationLines, workflowPath } from '../workflow-command.js';
import { fixableLine } from './fixes.js';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' } as const;

export function github({ root }: Project, { diagnostics, summary }: Findings): string {
  const annotations = diagnostics.map(({ severity, file, line, column, endLine, endColumn, rule, message }) => {
    // GitHub takes an end column only within one line.
    const end = endLine === line ? { endColumn } : { endLine };
    const place = { file: workflowPath(root, file), line, col: column, ...end };
    return { command: COMMANDS[severity], title: rule, message, place };
  });
  const closing = [summaryLine(summary, 'checked'), ...fixableLine(diagnostics)].join(' ');
  return [...annotationLines(annotations, 'mcp-aot'), closing].join('\n');
}
