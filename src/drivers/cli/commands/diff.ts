import { DIFF_FORMATS } from '../../../report/diff/formats.js';
import { withProgress } from '../../../report/terminal.js';
import { diffReport } from '../../diff/index.js';
import { EXIT } from '../exit.js';
import type { DiffFlags } from '../usage/diff.js';

export async function diff(dir: string, { format, verbose, ...options }: DiffFlags): Promise<number> {
  const report = await withProgress(onProgress => diffReport(dir, { ...options, onProgress }));
  console.log(DIFF_FORMATS[format](report, { verbose }));
  return report.fails ? EXIT.findings : EXIT.done;
}
