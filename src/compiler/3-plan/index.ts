// The phase that decides what to edit. The edits are data; rewrite/ applies them to text.
import type { Facts } from '../../model/facts.js';
import type { Plan } from '../../model/plan.js';
import type { RunOptions } from '../../model/result.js';
import type { Analysis } from '../../program/analysis.js';
import { startOfCode } from '../../program/syntax.js';
import { hashOfText } from '../../project/text-file.js';
import { findDeferrables } from './deferrable.js';

export function planEdits(analysis: Analysis, facts: Facts, { defers }: RunOptions): Plan {
  const { program } = analysis;
  const deferrables = defers ? findDeferrables(analysis, facts.sites) : [];
  const wirings = new Map(facts.wiring.files.map(wiring => [wiring.file, wiring]));
  const files = [...new Set([...wirings.keys(), ...deferrables.map(({ file }) => file)])].map(file => ({
    file,
    hash: hashOfText(program.project.read(file)),
    startOfCode: startOfCode(program.source(file)),
    wiring: wirings.get(file),
  }));
  return { files, deferrables };
}
