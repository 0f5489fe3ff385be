// Compares the generated folder on disk with what it should hold. Only files with the mark are ever touched.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/errors.js';
import type { Project } from '../project.js';
import { readTextFile, systemCause, type TextFile } from '../text-file.js';
import type { FileChange } from '../write-files.js';
import { isGeneratedText } from './names.js';
import { isSameButForFormatting } from './same-meaning.js';

/** `wanted` holds each file's text by its name in the folder. */
export function outDirChanges(project: Project, wanted: Record<string, string>): FileChange[] {
  const present = readFolder(project);
  const changes: FileChange[] = [];
  for (const [name, after] of Object.entries(wanted)) {
    const file = path.join(project.outDir, name);
    const before = present.get(name);
    if (before && !isGeneratedText(before.text)) {
      throw new UserError(
        `${project.relative(file)}: was not written by mcp-aot, and is in the way. Move it, or set another "outDir".`,
      );
    }
    if (!before || !isSameButForFormatting(name, before.text, after)) changes.push({ file, before, after });
  }
  for (const [name, before] of present) {
    if (!Object.hasOwn(wanted, name) && isGeneratedText(before.text))
      changes.push({ file: path.join(project.outDir, name), before });
  }
  return changes;
}

function readFolder(project: Project): Map<string, TextFile> {
  const files = new Map<string, TextFile>();
  let entries: fs.Dirent[];
  try {
    entries = fs.readdirSync(project.outDir, { withFileTypes: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return files;
    throw new UserError(`${project.relative(project.outDir)}: cannot be the generated folder: ${systemCause(error)}.`);
  }
  // A temporary file belongs to another run, which is about to rename it.
  for (const entry of entries.filter(({ name }) => !name.endsWith('.tmp'))) {
    const file = path.join(project.outDir, entry.name);
    const stored = entry.isFile()
      ? readTextFile(file, project.relative(file))
      : { text: '', encoding: 'utf8' as const };
    if (stored) files.set(entry.name, stored);
  }
  return files;
}
