import { summarize } from '../../compiler/4-check/summary.js';
import { suppression } from '../../compiler/4-check/suppression.js';
import type { Compilation } from '../../compiler/index.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Location } from '../../model/location.js';
import { type CompileResult, publicPart } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import type { OutputFile } from './output-file.js';

/** The result with each finding at its place in the sources. Where two formats lie side by side, they share one. */
export async function atSources(
  compilation: Compilation,
  project: Project,
  files: OutputFile[],
  askSources: () => Promise<(finding: Diagnostic) => boolean>,
): Promise<CompileResult> {
  const byName = new Map(files.map(file => [project.relative(file.file), file]));
  const origin = (place: Location): Location => {
    const found = byName.get(place.file)?.origin(place.line, place.column);
    return found ? { ...found, file: project.relative(found.file) } : place;
  };
  // A build may have dropped the comments that turn a rule off.
  const isSuppressed = suppression(project);
  const unmapped = new Set(compilation.diagnostics.filter(finding => origin(finding) === finding));
  const isSilenced = unmapped.size > 0 ? await askSources() : undefined;
  const moved = compilation.diagnostics
    .filter(finding => !(unmapped.has(finding) && isSilenced!(finding)))
    .map(finding => (unmapped.has(finding) ? finding : { ...withoutOffsets(finding), ...origin(finding) }))
    .filter(finding => !isSuppressed(finding.rule, finding));
  const diagnostics = [...new Map(moved.map(finding => [JSON.stringify(finding), finding])).values()];

  const { catalog } = compilation;
  const registrations = catalog.registrations.map(found => ({ ...found, location: origin(found.location) }));
  return {
    ...publicPart(compilation),
    diagnostics,
    summary: { ...compilation.summary, ...summarize({ ...catalog, registrations }, diagnostics) },
  };
}

/** A finding's end and its fix refer to the output's text. */
function withoutOffsets({ endLine: _line, endColumn: _column, fix: _fix, ...finding }: Diagnostic): Diagnostic {
  return finding;
}
