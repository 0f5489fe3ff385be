import { LEVELS } from '../../../contract/changes.js';
import { DIFF_FORMATS } from '../../../report/diff/formats.js';
import { withProgress } from '../../../report/terminal.js';
import { diffReport } from '../../diff/index.js';
import { EXIT } from '../exit.js';
import type { DiffFlags } from '../usage/diff.js';

export async function diff(dir: string, { format, failOn, ...options }: DiffFlags): Promise<number> {
  const report = await withProgress(onProgress => diffReport(dir, { ...options, onProgress }));
  console.log(DIFF_FORMATS[format](report));
  const failing = failOn === 'never' ? [] : LEVELS.slice(0, LEVELS.indexOf(failOn) + 1);
  const fails = report.changes.some(({ level, isAccepted }) => failing.includes(level) && !isAccepted);
  return fails ? EXIT.findings : EXIT.done;
}
