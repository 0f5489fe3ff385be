import fs from 'node:fs';
import type { DiffReport } from '../../../contract/report.js';
import { UserError } from '../../../model/errors.js';
import { readJsonFile } from '../../../project/json-file.js';
import { changeAnnotations, DIFF_FORMATS, endingOf } from '../../../report/diff/formats.js';
import { findingAnnotations } from '../../../report/formats/github.js';
import { findingsMarkdown } from '../../../report/formats/markdown.js';
import { literalText } from '../../../report/markdown.js';
import { summaryLine } from '../../../report/summary.js';
import { plain } from '../../../report/terminal.js';
import { type Annotation, annotationLines } from '../../../report/workflow-command.js';
import { repositoryOf, resolveCommit } from '../../diff/git.js';
import { diffReport } from '../../diff/index.js';
import { beyondBaseline } from '../../sources/baseline.js';
import { findingsOf } from '../../sources/findings.js';
import { readContracts } from '../../sources/index.js';
import { EXIT } from '../exit.js';
import { commandFor } from '../open-project.js';
import type { CiFlags } from '../usage/ci.js';
import { verdictOf } from './check.js';

export async function ci(dir: string, flags: CiFlags): Promise<number> {
  const options = { strict: flags.strict, command: commandFor('check', dir) };
  const reading = await readContracts(dir, flags, options);
  for (const remark of reading.remarks ?? []) console.error(remark);
  const { findings, notes } = beyondBaseline(reading, await findingsOf(reading, options));
  const { failures, exitCode } = verdictOf(reading, findings, flags);
  const report = findings.whyEmpty ? undefined : await compare(dir, flags);

  const compared = report instanceof UserError ? undefined : report;
  const faults = [findings.whyEmpty ?? [], failures, report instanceof UserError ? report.message : []].flat();
  // The two share one step, and so GitHub's ten annotations of each level.
  const annotations = [
    ...faults.map((message): Annotation => ({ command: 'error', title: 'mcp-aot', message })),
    ...(compared ? changeAnnotations(compared) : []),
    ...findingAnnotations(reading.root, findings),
  ];
  const ending = [plain(summaryLine(findings.summary, 'checked')), ...(compared ? endingOf(compared) : [])];
  console.log([...annotationLines(annotations, 'mcp-aot'), ...ending].join('\n'));
  writeSummary([
    findingsMarkdown(findings, [...notes, ...failures]),
    ...(report instanceof UserError ? ['## Changes for MCP clients', literalText(report.message)] : []),
    ...(compared ? [DIFF_FORMATS.markdown(compared)] : []),
  ]);
  return compared ? Math.max(exitCode, compared.fails ? EXIT.findings : EXIT.done) : EXIT.couldNotRun;
}

/** A base that cannot be read must not hide the findings. */
async function compare(dir: string, flags: CiFlags): Promise<DiffReport | UserError> {
  try {
    return await diffReport(dir, { ...flags, base: flags.base ?? firstParent(dir) });
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** That is a pull request's target only where its merge commit is checked out. */
function firstParent(dir: string): string {
  const file = process.env.GITHUB_EVENT_PATH;
  const event = (file ? readJsonFile(file, file) : undefined) as
    { pull_request?: { head?: { sha?: string } } } | undefined;
  const tip = event?.pull_request?.head?.sha;
  if (tip === undefined || tip !== resolveCommit(repositoryOf(dir, 'HEAD'), 'HEAD')) return 'HEAD^';
  throw new UserError(
    'The pull request\'s own last commit is checked out, so its parent is not the target. Remove "ref:" from the checkout step, or name a base.',
  );
}

function writeSummary(parts: string[]): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) fs.appendFileSync(file, `${parts.join('\n\n')}\n`);
  else console.log(`\n${parts.join('\n\n')}`);
}
