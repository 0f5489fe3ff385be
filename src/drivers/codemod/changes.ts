import type { Project } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import type { FileChange } from '../../project/write-files.js';
import type { Formatters } from './formatters.js';
import { applyEdit } from './source-edits.js';

/** The edits laid over the project, after its formatters have seen them. */
export async function sourceChanges(project: Project, formatters: Formatters): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const [file, edited] of project.edited) {
    if (!project.isEditable(file)) throw new Error(`${project.relative(file)} is not this project's to edit.`);
    const before = project.onDisk(file);
    applyEdit(project, file, await formatters.tidy(file, before.text, edited));
    changes.push({ file, before, after: project.read(file) });
  }
  return changes;
}

/** `edit` gets undefined for a file that does not exist. */
export async function jsonChange(
  file: string,
  formatters: Formatters,
  edit: (text: string | undefined) => string | undefined,
): Promise<FileChange[]> {
  const before = readTextFile(file);
  const after = edit(before?.text);
  return after === undefined || after === before?.text
    ? []
    : [{ file, before, after: await formatters.tidy(file, before?.text, after) }];
}
