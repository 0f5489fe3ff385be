import path from 'node:path';
import { hasFailed } from '../../../model/result.js';
import { CONFIG_FILE, loadConfig } from '../../../project/config.js';
import { findUp, isInside } from '../../../project/paths.js';
import { realFolder } from '../../../project/project.js';
import { writeFiles } from '../../../project/write-files.js';
import { printResult } from '../../../report/formats/pretty.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { planApply, USE_A_PLUGIN } from '../../apply/index.js';
import { exitCodeOf, reportingInterrupts } from '../exit.js';
import { entriesOf } from '../open-project.js';
import type { ApplyFlags } from '../usage/apply.js';

export async function apply(given: string, { strict, ...flags }: ApplyFlags): Promise<number> {
  const folder = realFolder(given);
  const root = projectAround(folder);
  const entries = [...loadConfig(root).entries, ...entriesOf(root, flags)];
  const { project, result, changes, bundles } = await reportingInterrupts(() =>
    withProgress(onProgress => planApply({ root, entries }, folder, { strict, onProgress })),
  );
  writeFiles(root, changes);
  printResult(project, result, 'compiled');
  for (const bundle of bundles) console.log(plain(`${bundle} was left alone: it ${USE_A_PLUGIN}`));
  const name = plain(project.relative(folder) || '.');
  if (hasFailed(result)) console.log('Nothing was written.');
  else
    console.log(
      changes.length === 0 ? `${name} is up to date.` : `Updated ${plural(changes.length, 'file')} in ${name}.`,
    );
  return exitCodeOf(result);
}

/** The package whose output the folder is. A package.json inside the output is the build's own. */
export function projectAround(folder: string): string {
  const working = realFolder('.');
  const manifest = findUp(folder === working ? folder : path.dirname(folder), [CONFIG_FILE, 'package.json']);
  return manifest ? path.dirname(manifest) : isInside(working, folder) ? working : folder;
}
