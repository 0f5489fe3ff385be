// What `check` does and prints for --fix, --fix-unsafe and --dry-run.
import { UserError } from '../../model/errors.js';
import type { Findings, RunOptions } from '../../model/result.js';
import { Project } from '../../project/project.js';
import { writeFiles } from '../../project/write-files.js';
import { plain, plural, withProgress } from '../../report/terminal.js';
import { printDiff } from '../cli/print-changes.js';
import type { Reading } from '../sources/index.js';
import { identityOf } from './draft.js';
import { planFixes } from './index.js';

export interface FixFlags {
  fix?: boolean;
  fixUnsafe?: boolean;
  dryRun?: boolean;
}

export interface Fixing {
  hasWritten: boolean;
  /** Takes the fixes that failed their proof off the findings, so that no report offers them. */
  withoutRefused(findings: Findings): Findings;
}

/** Only a patch goes to stdout. */
export async function fix(
  { root, parts }: Reading,
  { fixUnsafe = false, dryRun }: FixFlags,
  options: RunOptions,
): Promise<Fixing> {
  const packages = parts.flatMap(({ code }) => code ?? []);
  if (packages.length === 0)
    throw new UserError("Fixes need the code. Give check the project's folder, with no --server or --url.");
  const { changes, fixed, refusals } = await withProgress(onProgress =>
    planFixes(packages, fixUnsafe, { ...options, assumeWired: true, onProgress }),
  );
  if (dryRun) printDiff(new Project({ root }, []), [], changes);
  else writeFiles(root, changes);
  for (const { finding, why } of refusals)
    console.error(plain(`Not fixed: ${finding.rule} in ${finding.file}, since ${why}.`));
  console.error(
    `${dryRun ? 'Would fix' : 'Fixed'} ${plural(fixed.length, 'finding')} in ${plural(changes.length, 'file')}.`,
  );
  const refused = new Set(refusals.map(({ finding }) => identityOf(finding)));
  return {
    hasWritten: !dryRun && changes.length > 0,
    withoutRefused: findings => ({
      ...findings,
      diagnostics: findings.diagnostics.map(one => (refused.has(identityOf(one)) ? { ...one, fix: undefined } : one)),
    }),
  };
}
