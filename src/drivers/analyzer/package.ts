// One package of an open analyzer: its last result, and the last text of each file that parsed.
import { PackageAnalyzer } from '../../compiler/index.js';
import { type AnalyzedPackage, analyzePackage } from '../../compiler/workspace.js';
import type { UserError } from '../../model/errors.js';
import { parseSource, unparsableFile } from '../../program/parse.js';
import { loadConfig } from '../../project/config.js';
import { isSourceFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';

type Texts = ReadonlyMap<string, string>;

export class OpenPackage {
  /** The files that do not parse now. */
  readonly broken = new Map<string, UserError>();
  private readonly analyzer = new PackageAnalyzer({ expectsMore: true });
  private last: { analyzed: AnalyzedPackage; layout: string; texts: Texts; focus?: string } | undefined;

  /** With a `focus`, the findings in other files may be left out. */
  async analyze(opened: Project, unsaved: Texts, focus?: string): Promise<AnalyzedPackage> {
    let project = opened.withTexts(unsaved);
    const substitute = (file: string, error: UserError): void => {
      this.broken.set(file, error);
      project = project.withTexts(new Map([[file, this.lastGoodText(opened, file)]]));
    };
    // Analysis parses only the files that it needs, and which those are depends on what the others import.
    const wereBroken = new Set(this.broken.keys());
    this.broken.clear();
    for (const [file, text] of this.last?.texts ?? []) {
      const isEdited = project.has(file) && (wereBroken.has(file) || project.read(file) !== text);
      const error = isEdited ? syntaxErrorIn(project, file) : undefined;
      if (error) substitute(file, error);
    }
    for (;;) {
      try {
        return await this.analyzeUnlessKnown(project, focus);
      } catch (error) {
        const file = unparsableFile(error);
        if (file === undefined || this.broken.has(file)) throw error;
        substitute(file, error as UserError);
      }
    }
  }

  close(): void {
    this.analyzer.close();
  }

  private async analyzeUnlessKnown(project: Project, asked: string | undefined): Promise<AnalyzedPackage> {
    const { last, analyzer } = this;
    const isSame =
      last &&
      [...last.texts].every(([file, text]) => project.has(file) && project.read(file) === text) &&
      last.layout === layoutOf(project, last.analyzed);
    if (isSame && !analyzer.evaluator.isOutdated && (last.focus === undefined || last.focus === asked))
      return last.analyzed;

    // A question about a second file, with no edit in between, is most likely followed by more.
    const focus = last && !isSame ? asked : undefined;
    const analyzed = await analyzePackage(project, { focus, assumeWired: true, command: 'check' }, analyzer);
    const read = [...new Set([...project.graph, ...project.stored.keys()])];
    const texts = new Map(read.map(file => [file, project.read(file)]));
    this.last = { analyzed, layout: layoutOf(project, analyzed), texts, focus };
    return analyzed;
  }

  /** A file that has never parsed counts as empty. */
  private lastGoodText(saved: Project, file: string): string {
    const texts = [this.last?.texts.get(file), saved.has(file) ? saved.read(file) : undefined];
    return texts.find(text => text !== undefined && !syntaxErrorIn(saved, file, text)) ?? '';
  }
}

function syntaxErrorIn(project: Project, file: string, text = project.read(file)): UserError | undefined {
  try {
    if (isSourceFile(file)) parseSource(file, text, project.relative(file));
    return undefined;
  } catch (error) {
    if (unparsableFile(error) === undefined) throw error;
    return error as UserError;
  }
}

/** What decides a result besides the texts: the settings, the set of files, and where each import leads. */
function layoutOf(project: Project, { project: { hosts = [] } }: AnalyzedPackage): string {
  const modules = project.graph.map(file => [
    file,
    project.format(file),
    project.specifiers(file).map(specifier => project.resolve(specifier, file)),
  ]);
  const settings = [project.config, project.tsconfig?.options, hosts.map(({ root }) => loadConfig(root))];
  return JSON.stringify([settings, project.sources, project.editable, modules]);
}
