// The packages that an analyzer covers, which are those that `check` covers in the same folder.
import path from 'node:path';
import { type AnalyzedPackage, judgeTogether } from '../../compiler/workspace.js';
import { totalOf } from '../../compiler/workspace-total.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { UserError } from '../../model/errors.js';
import { cached } from '../../program/cached.js';
import type { Project } from '../../project/project.js';
import { inPackage, withPackageName } from '../../project/workspace.js';
import { openProjects } from '../cli/open-project.js';
import { FixProofs } from './fix-proofs.js';
import type { AnalyzerOptions } from './options.js';
import { OpenPackage } from './package.js';

export class OpenWorkspace {
  /** Their files are relative to the root. */
  diagnostics: Diagnostic[] = [];
  syntaxErrors: UserError[] = [];
  private readonly root: string;
  private readonly runEntries: boolean;
  private readonly proofs: FixProofs | undefined;
  private readonly packages = new Map<string, OpenPackage>();

  constructor(root: string, { runEntries = true, provesFixes = false }: AnalyzerOptions) {
    this.root = root;
    this.runEntries = runEntries;
    this.proofs = provesFixes ? new FixProofs() : undefined;
  }

  /** Reads the disk again, with these texts laid over it. With a `focus`, the findings in other files may be left out. */
  async refresh(unsaved: ReadonlyMap<string, string>, focus?: string): Promise<void> {
    const { proofs } = this;
    const projects = openProjects(this.root, {});
    const broken = new Map<string, UserError>();
    let all = await this.analyze(projects, unsaved, broken, focus);
    if (proofs?.hasUnproved(all)) {
      all = await this.analyze(projects, unsaved, broken);
      await proofs.proveAll(all);
    }
    const judged = judgeTogether(proofs ? all.map(item => proofs.withoutRefused(item)) : all);
    const { diagnostics } = projects[0]!.workspace ? totalOf(this.root, judged) : judged[0]!.result;
    // Its offsets are those of a text that the file no longer has.
    const isOutdated = ({ fix }: Diagnostic): boolean =>
      !!fix?.edits.some(({ file }) => broken.has(path.resolve(this.root, file)));
    this.diagnostics = diagnostics.map(found => (isOutdated(found) ? { ...found, fix: undefined } : found));
    this.syntaxErrors = [...broken.values()];
  }

  close(): void {
    for (const own of this.packages.values()) own.close();
  }

  /** Adds the files that do not parse to `broken`. */
  private async analyze(
    projects: Project[],
    unsaved: ReadonlyMap<string, string>,
    broken: Map<string, UserError>,
    focus?: string,
  ): Promise<AnalyzedPackage[]> {
    const all: AnalyzedPackage[] = [];
    for (const opened of projects) {
      const project = this.runEntries ? opened : opened.draft({ config: { ...opened.config, entries: [] } });
      const own = cached(this.packages, project.root, () => new OpenPackage());
      all.push(await inPackage(project, () => own.analyze(project, unsaved, focus)));
      for (const [file, error] of own.broken)
        broken.set(file, withPackageName(error, this.root, project.root) as UserError);
    }
    return all;
  }
}
