import path from 'node:path';
import { codeFrameColumns } from '@babel/code-frame';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { CompileResult } from '../../model/result.js';
import { isFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { summaryLine } from '../summary.js';
import { colors, plain } from '../terminal.js';

const FRAME_WIDTH = 160;
const PAINT = { error: colors.red, warning: colors.yellow, info: colors.cyan };

function pretty(project: Project, { diagnostics }: CompileResult): string {
  return diagnostics
    .map(diagnostic => {
      const { file, line, column, severity, rule, message } = diagnostic;
      const heading = `${colors.bold(plain(`${file}:${line}:${column}`))} ${PAINT[severity](severity)} ${colors.dim(rule)}`;
      const frame = severity === 'info' ? '' : codeFrame(project, diagnostic);
      return `${heading}\n  ${plain(message)}\n${frame}\n`;
    })
    .join('');
}

function codeFrame(project: Project, { file, line, column }: Diagnostic): string {
  const absolute = path.resolve(project.root, file);
  if (!isFile(absolute)) return '';
  // A long line is cut to the part around the finding.
  const shift = column > FRAME_WIDTH - 20 ? column - 40 : 0;
  const lines = project.read(absolute).split(/\r\n|[\n\r\u2028\u2029]/, line + 2);
  const shown = lines.map((text, index) => (index < line - 3 ? '' : plain(text.slice(shift, shift + FRAME_WIDTH))));
  return `${codeFrameColumns(shown.join('\n'), { start: { line, column: column - shift } }, { linesAbove: 1, linesBelow: 1 })}\n`;
}

/** The findings and the summary, as each command prints them. */
export function printResult(project: Project, result: CompileResult, verb: 'compiled' | 'checked'): void {
  process.stdout.write(pretty(project, result));
  if (result.whyEmpty) console.error(`${colors.red('error')} ${plain(result.whyEmpty)}`);
  else console.log(summaryLine(result.summary, result.summary.errors > 0 ? 'checked' : verb));
}
