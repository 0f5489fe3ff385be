// Holds the findings of a reading against the baseline in its folder.
import { isComplete, isKnown, itemsOf } from '../../model/contract.js';
import type { Findings } from '../../model/result.js';
import { BASELINE_FILE, baselineChanges, type KnownFinding, readBaseline } from '../../project/baseline.js';
import { entriesFor, sortFindings } from '../../project/known-findings.js';
import { writeFiles } from '../../project/write-files.js';
import { plural } from '../../report/terminal.js';
import type { Reading } from './reading.js';

const NAMED = 3;

/** The findings that the baseline does not cover, with lines that say what it did. */
export function beyondBaseline(reading: Reading, findings: Findings): { findings: Findings; notes: string[] } {
  const { fresh, known, unneeded } = sortFindings(findings.diagnostics, readBaseline(reading.root).findings);
  const count = (level: string): number => fresh.filter(({ severity }) => severity === level).length;
  const summary = { ...findings.summary, errors: count('error'), warnings: count('warning'), baselined: known.length };
  const cured = unneeded.filter(wasLookedFor(reading));
  const names = cured.slice(0, NAMED).map(({ rule, tool, file }) => `${rule} in ${JSON.stringify(tool ?? file)}`);
  const notes = [
    known.length > 0 && `${BASELINE_FILE} covers ${plural(known.length, 'more finding')}.`,
    cured.length > 0 &&
      `${BASELINE_FILE} no longer needs ${cured.length} of its entries: ${names.join(', ')}${cured.length > NAMED ? ', …' : ''}. "check --update-baseline" drops them.`,
  ].filter(note => note !== false);
  return { findings: known.length > 0 ? { ...findings, diagnostics: fresh, summary } : findings, notes };
}

export function updateBaseline(reading: Reading, { diagnostics }: Findings): void {
  const { unneeded } = sortFindings(diagnostics, readBaseline(reading.root).findings);
  const isJudged = wasLookedFor(reading);
  const entries = [...entriesFor(diagnostics), ...unneeded.filter(entry => !isJudged(entry))];
  writeFiles(reading.root, baselineChanges(reading.root, 'findings', entries));
}

/** That a finding is gone proves nothing where its tool may only have been out of sight. */
function wasLookedFor({ parts }: Reading): (entry: KnownFinding) => boolean {
  const contracts = parts.map(({ contract }) => contract);
  const seen = new Set(
    contracts
      .flatMap(itemsOf)
      .filter(isKnown)
      .map(({ key }) => key),
  );
  const isWhole = contracts.every(isComplete);
  return ({ tool }) => isWhole || tool === null || seen.has(tool);
}
