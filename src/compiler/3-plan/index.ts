// The phase that decides what to edit. The edits are data; rewrite/ applies them to text.
import type { Facts } from '../../model/facts.js';
import type { Plan } from '../../model/plan.js';
import type { Analysis } from '../../program/analysis.js';
import { startOfCode } from '../../program/syntax.js';
import { hashOfText } from '../../project/text-file.js';

export function planEdits(analysis: Analysis, facts: Pick<Facts, 'wiring'>): Plan {
  const { program } = analysis;
  const wirings = new Map(facts.wiring.files.map(wiring => [wiring.file, wiring]));
  const files = [...wirings.keys()].map(file => ({
    file,
    hash: hashOfText(program.project.read(file)),
    startOfCode: startOfCode(program.source(file)),
    wiring: wirings.get(file),
  }));
  return { files };
}
