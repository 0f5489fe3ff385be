import { structuredPatch } from 'diff';
import { isInside } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import type { FileChange } from '../../project/write-files.js';
import { colors, plain } from '../../report/terminal.js';

function verbOf({ before, after }: FileChange): string {
  return after === undefined ? 'delete' : before ? 'update' : 'create';
}

export function listChanges(project: Project, changes: FileChange[]): string[] {
  return changes.map(change => `${verbOf(change)} ${project.relative(change.file)}`);
}

/** A unified diff of the project's own files. Generated files are only named. */
export function printDiff(base: Project, projects: Project[], changes: FileChange[]): void {
  const isGenerated = ({ file }: FileChange): boolean => projects.some(({ outDir }) => isInside(outDir, file));
  for (const { file, before, after } of changes.filter(change => !isGenerated(change))) {
    const name = plain(base.relative(file));
    console.log(
      colors.bold(`--- ${before ? `a/${name}` : '/dev/null'}\n+++ ${after === undefined ? '/dev/null' : `b/${name}`}`),
    );
    for (const hunk of structuredPatch(name, name, before?.text ?? '', after ?? '', undefined, undefined, {
      context: 3,
    }).hunks) {
      const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
      console.log(colors.cyan(`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`));
      for (const line of hunk.lines) {
        const paint = line.startsWith('+') ? colors.green : line.startsWith('-') ? colors.red : String;
        console.log(paint(line.replace(/[^\r]+/g, plain)));
      }
    }
  }
}
