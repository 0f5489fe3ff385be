// A build may drop the comments that turn a rule off. With no source map, only the sources can say what those covered.
import { PackageAnalyzer } from '../../compiler/index.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { UserError } from '../../model/errors.js';
import type { RunOptions } from '../../model/result.js';
import type { ProjectOptions } from '../../project/config.js';
import { isInside } from '../../project/paths.js';
import { Project } from '../../project/project.js';

const DIRECTIVE = 'mcp-aot-disable-next-line';

const keyOf = ({ rule, tool, pointer }: Diagnostic): string => JSON.stringify([rule, tool, pointer]);

/** Tells whether the sources of the output in `folder` have a finding without their comments, and lack it with them. */
export async function silencedInSources(
  settings: ProjectOptions,
  folder: string,
  { strict }: RunOptions,
): Promise<(finding: Diagnostic) => boolean> {
  const keysIn = async (project: Project): Promise<Set<string>> =>
    new Set((await new PackageAnalyzer().analyze(project, { strict, assumeWired: true })).diagnostics.map(keyOf));
  try {
    const project = new Project(settings);
    const bare = project.draft();
    for (const file of project.sources.filter(one => !isInside(folder, one) && project.read(one).includes(DIRECTIVE)))
      bare.edited.set(file, project.read(file).replaceAll(DIRECTIVE, '_'.repeat(DIRECTIVE.length)));
    if (bare.edited.size === 0) return () => false;
    const [all, reported] = [await keysIn(bare), await keysIn(project)];
    return finding => all.has(keyOf(finding)) && !reported.has(keyOf(finding));
  } catch (error) {
    // Sources that cannot be read silence nothing.
    if (error instanceof UserError) return () => false;
    throw error;
  }
}
