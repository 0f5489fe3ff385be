import path from 'node:path';
import type { CompileResult } from '../../model/result.js';
import { relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { summaryLine } from '../summary.js';
import { plain } from '../terminal.js';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

const data = (text: string): string => plain(text.replace(/[%\r\n]/g, encodeURIComponent));
const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);

/** Workflow commands. GitHub wants paths from the repository's root, which is where a job starts. */
export function github({ root }: Project, { diagnostics, summary }: CompileResult): string {
  const base = process.env.GITHUB_WORKSPACE ?? process.cwd();
  const lines = diagnostics.map(({ severity, file, line, column, rule, message }) => {
    const fromBase = relativePath(base, path.resolve(root, file));
    const place = `file=${property(fromBase.startsWith('../') ? file : fromBase)},line=${line},col=${column}`;
    return `::${COMMANDS[severity]} ${place},title=${rule}::${data(message)}`;
  });
  return [...lines, summaryLine(summary, 'checked')].join('\n');
}
