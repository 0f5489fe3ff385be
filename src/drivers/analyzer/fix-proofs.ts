// ESLint applies a safe fix unasked, so it gets only those that pass the proof of `check --fix`.
import type { AnalyzedPackage } from '../../compiler/workspace.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { identityOf, proposalsOf, withoutOverlaps } from '../fix/draft.js';
import { prove, type Refusal } from '../fix/index.js';

/** A proof takes a second or so. Its verdict is kept while the fix, and the schemas that it touches, stay the same. */
export class FixProofs {
  private readonly verdicts = new Map<string, boolean>();

  hasUnproved(packages: AnalyzedPackage[]): boolean {
    return safeFixesIn(packages).some(([, key]) => !this.verdicts.has(key));
  }

  /** `packages` must have all their findings, since a fix may not bring a new one. */
  async proveAll(packages: AnalyzedPackage[]): Promise<void> {
    const draft = { packages, texts: new Map<string, string>() };
    const open = new Map(safeFixesIn(packages).filter(([, key]) => !this.verdicts.has(key)));
    let proposals = proposalsOf(draft).filter(({ findings }) => findings.some(found => open.has(found)));
    const refusals = new Map<string, Refusal>();
    while (proposals.length > 0) {
      const chosen = new Set(withoutOverlaps(proposals));
      await prove(draft, [...chosen], refusals, { assumeWired: true, command: 'check' });
      proposals = proposals.filter(proposal => !chosen.has(proposal));
    }
    for (const [found, key] of open) this.verdicts.set(key, !refusals.has(identityOf(found)));
  }

  withoutRefused(item: AnalyzedPackage): AnalyzedPackage {
    const refused = new Set(safeFixesIn([item]).flatMap(([found, key]) => (this.verdicts.get(key) ? [] : [found])));
    const diagnostics = item.result.diagnostics.map(found =>
      refused.has(found) ? { ...found, fix: undefined } : found,
    );
    return { ...item, result: { ...item.result, diagnostics } };
  }
}

/** Each with the key of its verdict. */
function safeFixesIn(packages: AnalyzedPackage[]): [Diagnostic, string][] {
  return packages.flatMap(({ result: { diagnostics, catalog } }) =>
    diagnostics
      .filter(({ fix }) => fix?.isSafe)
      .map((found): [Diagnostic, string] => {
        const tools = new Set([found, ...(found.alsoIn ?? [])].map(({ tool }) => tool));
        const schemas = catalog.registrations
          .filter(({ name = null }) => tools.has(name))
          .map(one => one.schemas.map(({ json, fingerprint }) => [json, fingerprint]));
        const edits = found.fix!.edits.map(({ file, start, end, text }) => [file, end - start, text]);
        return [found, JSON.stringify([identityOf(found), edits, schemas])];
      }),
  );
}
