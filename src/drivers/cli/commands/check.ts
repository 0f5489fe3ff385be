import { RULES } from '../../../compiler/4-check/rules/index.js';
import { analyzeProjects } from '../../../compiler/workspace.js';
import { totalOf } from '../../../compiler/workspace-total.js';
import { github } from '../../../report/formats/github.js';
import { json } from '../../../report/formats/json.js';
import { printResult } from '../../../report/formats/pretty.js';
import { sarif } from '../../../report/formats/sarif.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { EXIT, exitCodeOf } from '../exit.js';
import { baseOf, commandFor, openProjects } from '../open-project.js';
import { printEmptyPackages } from '../print-packages.js';
import type { CheckFlags } from '../usage/check.js';

export async function check(
  dir: string,
  { format, maxWarnings = Infinity, strict, ...flags }: CheckFlags,
): Promise<number> {
  const projects = openProjects(dir, flags);
  const project = baseOf(projects);
  const packages = await withProgress(onProgress =>
    analyzeProjects(projects, { onProgress, strict, assumeWired: true, command: commandFor('check', dir) }),
  );
  const result = projects[0]!.workspace ? totalOf(project.root, packages) : packages[0]!.result;
  if (format === 'pretty') printResult(project, result, 'checked');
  else {
    console.log(format === 'json' ? json(result) : { github, sarif }[format](project, result, RULES));
    if (result.whyEmpty) console.error(plain(result.whyEmpty));
  }
  if (!result.whyEmpty && printEmptyPackages(packages) && strict) return EXIT.findings;
  const { warnings } = result.summary;
  if (warnings <= maxWarnings) return exitCodeOf(result);
  console.error(`${plural(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`);
  return exitCodeOf(result) || EXIT.findings;
}
