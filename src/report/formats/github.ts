import type { Findings } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import { summaryLine } from '../summary.js';
import { type Annotation, annotationLines, workflowPath } from '../workflow-command.js';
import { fixableLine } from './fixes.js';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' } as const;

export function findingAnnotations(root: string, { diagnostics }: Findings): Annotation[] {
  return diagnostics.map(({ severity, file, line, column, endLine, endColumn, rule, message }) => {
    // GitHub takes an end column only within one line.
    const end = endLine === line ? { endColumn } : { endLine };
    const place = { file: workflowPath(root, file), line, col: column, ...end };
    return { command: COMMANDS[severity], title: rule, message, place };
  });
}

export function github({ root }: Project, findings: Findings): string {
  const { diagnostics, summary } = findings;
  const closing = [summaryLine(summary, 'checked'), ...fixableLine(diagnostics)].join(' ');
  return [...annotationLines(findingAnnotations(root, findings), 'mcp-aot'), closing].join('\n');
}
