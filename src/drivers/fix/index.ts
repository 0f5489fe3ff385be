// `check --fix`: applies the fixes that can be proved, until none is left.
import type { AnalyzedPackage } from '../../compiler/workspace.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { firstLine, UserError } from '../../model/errors.js';
import type { RunOptions } from '../../model/result.js';
import type { FileChange } from '../../project/write-files.js';
import { Formatters } from '../codemod/formatters.js';
import { type Draft, identityOf, type Proposal, proposalsOf, splitAt, withFixes, withoutOverlaps } from './draft.js';
import { type Objection, objectionTo } from './proof.js';

/** A fix may uncover the next fault of its field, but not for ever. */
const MOST_PASSES = 25;

export interface Refusal {
  finding: Diagnostic;
  why: string;
}

export interface FixOutcome {
  changes: FileChange[];
  fixed: Diagnostic[];
  refusals: Refusal[];
}

/** Writes nothing. */
export async function planFixes(
  packages: AnalyzedPackage[],
  allowsUnsafe: boolean,
  options: RunOptions,
): Promise<FixOutcome> {
  let draft: Draft = { packages, texts: new Map() };
  const fixed: Diagnostic[] = [];
  const refusals = new Map<string, Refusal>();
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const open = proposalsOf(draft).filter(({ findings }) => !findings.some(one => refusals.has(identityOf(one))));
    // Safe fixes go first and alone, so that no unsafe one is in the way of their proof.
    const safe = open.filter(({ fix }) => fix.isSafe);
    const chosen = withoutOverlaps(safe.length > 0 || !allowsUnsafe ? safe : open);
    if (chosen.length === 0) break;
    options.onProgress?.('Proving the fixes');
    const proved = await prove(draft, chosen, refusals, options);
    draft = proved?.draft ?? draft;
    fixed.push(...(proved?.proposals ?? []).flatMap(({ findings }) => findings));
  }
  return { changes: await changesOf(draft), fixed, refusals: [...refusals.values()] };
}

/** Tries all at once, and in two parts if that fails. */
export async function prove(
  draft: Draft,
  proposals: Proposal[],
  refusals: Map<string, Refusal>,
  options: RunOptions,
): Promise<{ draft: Draft; proposals: Proposal[] } | undefined> {
  let objection: Objection | undefined;
  try {
    const edited = await withFixes(draft, proposals, options);
    objection = await objectionTo(proposals, draft, edited);
    if (!objection) return { draft: edited, proposals };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    objection = { why: `the edited code could not be evaluated: ${firstLine(error.message).replace(/\.$/, '')}` };
  }
  const { why, tool } = objection;
  if (proposals.length === 1) {
    for (const finding of proposals[0]!.findings) refusals.set(identityOf(finding), { finding, why });
    return undefined;
  }
  const [some, others] = splitAt(proposals, tool);
  const first = await prove(draft, some, refusals, options);
  const second = await prove(draft, others, refusals, options);
  const both = [...(first?.proposals ?? []), ...(second?.proposals ?? [])];
  const isNewSet = first && second && both.length < proposals.length;
  return isNewSet ? prove(draft, both, refusals, options) : (first ?? second);
}

async function changesOf({ packages, texts }: Draft): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { project } of packages) {
    const own = [...texts].filter(([file]) => project.isEditable(file) && !changes.some(one => one.file === file));
    const formatters = new Formatters(project.root);
    for (const [file, text] of own) {
      const before = project.onDisk(file);
      changes.push({ file, before, after: await formatters.tidy(file, before.text, text) });
    }
  }
  return changes;
}
