import { compileProject } from '../../../compiler/index.js';
import { github } from '../../../report/formats/github.js';
import { json } from '../../../report/formats/json.js';
import { printResult } from '../../../report/formats/pretty.js';
import { sarif } from '../../../report/formats/sarif.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { EXIT, exitCodeOf } from '../exit.js';
import { type EntryFlags, openProject } from '../open-project.js';

export interface CheckFlags extends EntryFlags {
  format: 'pretty' | 'json' | 'github' | 'sarif';
  maxWarnings?: number;
  strict?: boolean;
}

export async function check(
  dir: string,
  { format, maxWarnings = Infinity, strict, ...flags }: CheckFlags,
): Promise<number> {
  const { project } = openProject(dir, flags);
  const result = await withProgress(onProgress =>
    compileProject(project, { onProgress, strict, assumeWired: true, command: 'check' }),
  );
  if (format === 'pretty') printResult(project, result, 'checked');
  else {
    console.log(format === 'json' ? json(result) : { github, sarif }[format](project, result));
    if (result.whyEmpty) console.error(plain(result.whyEmpty));
  }
  const { warnings } = result.summary;
  if (warnings <= maxWarnings) return exitCodeOf(result);
  console.error(`${plural(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`);
  return exitCodeOf(result) || EXIT.findings;
}
