// What the rules make of a reading. The code's findings come with it; a saved list or a server is checked here.
import { refuseUnknownRules } from '../../compiler/4-check/settings.js';
import { summarizeContracts } from '../../compiler/4-check/summary.js';
import type { Findings, RunOptions } from '../../model/result.js';
import { loadConfig } from '../../project/config.js';
import type { Part, Reading } from './reading.js';

export async function findingsOf({ root, parts, whyEmpty }: Reading, options: RunOptions): Promise<Findings> {
  const packages = parts.flatMap(({ code }) => code ?? []);
  const [first] = packages;
  const { diagnostics, summary } = !first
    ? await withoutCode(parts[0]!, options)
    : first.project.workspace
      ? (await import('../../compiler/workspace-total.js')).totalOf(root, packages)
      : first.result;
  return { diagnostics, summary, whyEmpty };
}

async function withoutCode({ contract, root, locate, label = '' }: Part, options: RunOptions): Promise<Findings> {
  // This loads the official client, which a check of code does without.
  const { checkContract } = await import('../../compiler/4-check/listed.js');
  const config = loadConfig(root);
  refuseUnknownRules(config);
  const nowhere = { file: label, line: 1, column: 1 };
  const diagnostics = checkContract(contract, config, options, locate ?? (() => undefined), nowhere);
  return { diagnostics, summary: summarizeContracts([contract], contract.gaps, diagnostics) };
}
