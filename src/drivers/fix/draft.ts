// A workspace's packages with edits that are not yet on disk.
import path from 'node:path';
import MagicString from 'magic-string';
import { type AnalyzedPackage, analyzePackage } from '../../compiler/workspace.js';
import type { Diagnostic, Fix } from '../../model/diagnostics.js';
import type { RunOptions } from '../../model/result.js';
import { cached } from '../../program/cached.js';
import type { Project } from '../../project/project.js';

export interface Draft {
  packages: AnalyzedPackage[];
  /** By absolute path. */
  texts: Map<string, string>;
}

/** One fix, with all the findings that it cures. */
export interface Proposal {
  project: Project;
  fix: Fix;
  findings: Diagnostic[];
}

/** The same before and after other fixes have moved the code. */
export function identityOf({ rule, tool, pointer, cause }: Diagnostic): string {
  return JSON.stringify([rule, tool, pointer, cause]);
}

export function proposalsOf({ packages }: Draft): Proposal[] {
  const proposals = new Map<string, Proposal>();
  for (const { project, result } of packages) {
    for (const finding of result.diagnostics) {
      const { fix } = finding;
      if (!fix) continue;
      const key = JSON.stringify(editsOf({ project, fix }));
      cached(proposals, key, () => ({ project, fix, findings: [] as Diagnostic[] })).findings.push(finding);
    }
  }
  return [...proposals.values()];
}

function editsOf({ project, fix }: Pick<Proposal, 'project' | 'fix'>): Fix['edits'] {
  return fix.edits.map(edit => ({ ...edit, file: path.resolve(project.root, edit.file) }));
}

/** Of fixes that touch, the first is kept. The others are proposed again for the edited text. */
export function withoutOverlaps(proposals: Proposal[]): Proposal[] {
  const taken = new Map<string, Fix['edits']>();
  const isFree = ({ file, start, end }: Fix['edits'][number]): boolean =>
    !taken.get(file)?.some(other => start <= other.end && other.start <= end);
  return proposals.filter(proposal => {
    const edits = editsOf(proposal);
    if (!edits.every(isFree)) return false;
    for (const edit of edits) cached(taken, edit.file, () => []).push(edit);
    return true;
  });
}

/** Two parts of fixes that fail together. Those for the tool that failed go apart, since halving takes many more proofs. */
export function splitAt(proposals: Proposal[], tool: string | null | undefined): [Proposal[], Proposal[]] {
  const isSuspect = ({ findings }: Proposal): boolean =>
    !!tool && findings.some(finding => [finding, ...(finding.alsoIn ?? [])].some(use => use.tool === tool));
  const [suspects, others] = [proposals.filter(isSuspect), proposals.filter(proposal => !isSuspect(proposal))];
  const middle = proposals.length >> 1;
  return suspects.length > 0 && others.length > 0
    ? [others, suspects]
    : [proposals.slice(0, middle), proposals.slice(middle)];
}

/** Analyzes again each package that reads an edited file. */
export async function withFixes(draft: Draft, proposals: Proposal[], options: RunOptions): Promise<Draft> {
  const edited = new Map<string, MagicString>();
  for (const proposal of proposals) {
    for (const { file, start, end, text } of editsOf(proposal)) {
      const source = cached(edited, file, () => new MagicString(proposal.project.read(file)));
      if (start === end) source.appendLeft(start, text);
      else source.update(start, end, text);
    }
  }
  const texts = new Map([...draft.texts, ...[...edited].map(([file, source]) => [file, source.toString()] as const)]);
  const packages: AnalyzedPackage[] = [];
  for (const before of draft.packages) {
    const isReached = before.project.graph.some(file => edited.has(file));
    packages.push(isReached ? await analyzePackage(before.project.withTexts(texts), options) : before);
  }
  return { packages, texts };
}
