import { hasFailed } from '../../../model/result.js';
import { outDirChanges } from '../../../project/generated/out-dir.js';
import type { Project } from '../../../project/project.js';
import { writeFiles } from '../../../project/write-files.js';
import { printResult } from '../../../report/formats/pretty.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { compileCached } from '../cache.js';
import { EXIT, exitCodeOf } from '../exit.js';
import { type EntryFlags, openProject } from '../open-project.js';

export interface GenerateFlags extends EntryFlags {
  check?: boolean;
  strict?: boolean;
  watch?: boolean;
}

export function generate(dir: string, flags: GenerateFlags): Promise<number> {
  return generateProject(openProject(dir, flags).project, flags);
}

export async function generateProject(project: Project, { check, strict }: GenerateFlags): Promise<number> {
  const result = await withProgress(onProgress => compileCached(project, { onProgress, strict }));
  const changes = hasFailed(result) ? [] : outDirChanges(project, result.files);
  if (!check) writeFiles(project.root, changes);
  printResult(project, result, 'compiled');

  const outDir = plain(project.relative(project.outDir));
  if (hasFailed(result)) console.log('Nothing was written.');
  else if (changes.length === 0) console.log(`${outDir} is up to date.`);
  else if (!check) console.log(`Updated ${plural(changes.length, 'file')} in ${outDir}.`);
  else {
    const names = changes.map(({ file }) => plain(project.relative(file))).join(', ');
    console.log(`${outDir} is stale (${names}). Run "mcp-aot generate".`);
    return EXIT.findings;
  }
  return exitCodeOf(result);
}
