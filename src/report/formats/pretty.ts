import path from 'node:path';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Findings } from '../../model/result.js';
import { isFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { codeFrame } from '../code-frame.js';
import { summaryLine } from '../summary.js';
import { colors, plain } from '../terminal.js';
import { fixableLine } from './fixes.js';

const SHOWN_APART = 2;
const NAMED = 5;
const PAINT = { error: colors.red, warning: colors.yellow, info: colors.cyan };

function pretty(project: Project, { diagnostics }: Findings): string {
  return byCause(diagnostics)
    .map(([diagnostic, ...others]) => {
      const { file, line, column, severity, rule, message } = diagnostic!;
      const heading = `${colors.bold(plain(`${file}:${line}:${column}`))} ${PAINT[severity](severity)} ${colors.dim(rule)}`;
      const frame = severity === 'info' ? '' : frameOf(project, diagnostic!);
      return `${heading}\n  ${plain(message)}\n${frame}${countOf(others)}\n`;
    })
    .join('');
}

/** Findings with one cause form one group, unless they are too few to be worth counting. */
function byCause(diagnostics: Diagnostic[]): Diagnostic[][] {
  const groups = new Map<string, Diagnostic[]>();
  const keyOf = ({ rule, severity, cause, message }: Diagnostic): string => `${rule} ${severity} ${cause ?? message}`;
  for (const diagnostic of diagnostics) {
    const key = keyOf(diagnostic);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(diagnostic);
  }
  return diagnostics.flatMap(diagnostic => {
    const group = groups.get(keyOf(diagnostic))!;
    return group.length <= SHOWN_APART ? [[diagnostic]] : group[0] === diagnostic ? [group] : [];
  });
}

function countOf(others: Diagnostic[]): string {
  if (others.length === 0) return '';
  const named = others.slice(0, NAMED).map(({ tool, file, line }) => `${file}:${line}${tool ? ` (${tool})` : ''}`);
  const rest = others.length > NAMED ? `, and ${others.length - NAMED} others, which "check --format json" lists` : '';
  return `  ${plain(`The same holds ${others.length} more times: ${named.join(', ')}${rest}.`)}\n`;
}

function frameOf(project: Project, diagnostic: Diagnostic): string {
  const absolute = path.resolve(project.root, diagnostic.file);
  return isFile(absolute) ? codeFrame(project.read(absolute), diagnostic) : '';
}

/** The findings and the summary, as each command prints them. */
export function printResult(project: Project, result: Findings, verb: 'compiled' | 'checked'): void {
  process.stdout.write(pretty(project, result));
  if (result.whyEmpty) console.error(`${colors.red('error')} ${plain(result.whyEmpty)}`);
  else
    console.log(
      [
        summaryLine(result.summary, result.summary.errors > 0 ? 'checked' : verb),
        ...fixableLine(result.diagnostics),
      ].join(' '),
    );
}
