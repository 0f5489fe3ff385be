import type { Findings } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import { summaryLine } from '../summary.js';
import { workflowCommand, workflowPath } from '../workflow-command.js';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

export function github({ root }: Project, { diagnostics, summary }: Findings): string {
  const lines = diagnostics.map(({ severity, file, line, column, rule, message }) =>
    workflowCommand(COMMANDS[severity], { file: workflowPath(root, file), line, col: column, title: rule }, message),
  );
  return [...lines, summaryLine(summary, 'checked')].join('\n');
}
