import { adviseCompact } from '../../../compiler/4-check/portable-advice.js';
import { RULES } from '../../../compiler/4-check/rules/index.js';
import { isComplete } from '../../../model/contract.js';
import type { Findings } from '../../../model/result.js';
import { Project } from '../../../project/project.js';
import { github } from '../../../report/formats/github.js';
import { json } from '../../../report/formats/json.js';
import { printResult } from '../../../report/formats/pretty.js';
import { sarif } from '../../../report/formats/sarif.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { beyondBaseline, updateBaseline } from '../../sources/baseline.js';
import { findingsOf } from '../../sources/findings.js';
import { readContracts, type Reading } from '../../sources/index.js';
import { EXIT, exitCodeOf } from '../exit.js';
import { commandFor } from '../open-project.js';
import { printEmptyPackages } from '../print-packages.js';
import type { CheckFlags, CheckLimits } from '../usage/check.js';

export async function check(target: string, flags: CheckFlags): Promise<number> {
  const { format, strict } = flags;
  const options = { strict, command: commandFor('check', target) };
  const read = (): Promise<Reading> =>
    withProgress(onProgress => readContracts(target, flags, { ...options, onProgress }));
  let reading = await read();
  for (const remark of reading.remarks ?? []) console.error(remark);
  const isFixing = (flags.fix || flags.fixUnsafe || flags.dryRun) && !reading.whyEmpty;
  const fixing = isFixing ? await (await import('../../fix/command.js')).fix(reading, flags, options) : undefined;
  if (fixing?.hasWritten) reading = await read();
  const found = await findingsOf(reading, options);
  const all = fixing?.withoutRefused(found) ?? found;
  if (flags.updateBaseline && !all.whyEmpty) updateBaseline(reading, all);
  const { findings, notes } = beyondBaseline(reading, all);
  if (fixing && flags.dryRun) return exitCodeOf(findings);
  print(reading, findings, format);
  if (findings.whyEmpty) return EXIT.couldNotRun;
  for (const note of notes) console[format === 'pretty' ? 'log' : 'error'](plain(note));

  const { failures, exitCode } = verdictOf(reading, findings, flags);
  for (const failure of failures) console.error(failure);
  return exitCode;
}

/** `failures` are the causes of a failure that are no finding. */
export function verdictOf(
  { parts }: Reading,
  findings: Findings,
  { strict, maxWarnings = Infinity }: CheckLimits,
): { failures: string[]; exitCode: number } {
  const hasEmptyPackages = !findings.whyEmpty && printEmptyPackages(parts.flatMap(({ code }) => code ?? []));
  const isWhole = !hasEmptyPackages && parts.every(({ contract }) => isComplete(contract));
  const { errors, warnings } = findings.summary;
  const failures = [
    strict && !isWhole && errors === 0 && 'Not all of the list is known, and --strict allows no doubt.',
    warnings > maxWarnings && `${plural(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`,
  ].filter(failure => typeof failure === 'string');
  return { failures, exitCode: failures.length > 0 ? EXIT.findings : exitCodeOf(findings) };
}

function print({ root, parts, advice }: Reading, findings: Findings, format: CheckFlags['format']): void {
  const project = parts.find(part => part.root === root)?.code?.project ?? new Project({ root }, []);
  if (format === 'pretty') printResult(project, findings, 'checked');
  else {
    console.log(format === 'json' ? json(findings) : { github, sarif }[format](project, findings, RULES));
    if (findings.whyEmpty) console.error(plain(findings.whyEmpty));
  }
  // The finding for a tool that was not reached gives the same advice.
  const isGiven = findings.diagnostics.some(({ message }) => advice && message.includes(advice));
  if (advice && !isGiven && format === 'pretty') console.log(plain(advice));
  const saving = format === 'pretty' && adviseCompact(parts.map(({ contract }) => contract));
  if (saving) console.log(saving);
}
