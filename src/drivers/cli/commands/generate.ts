import path from 'node:path';
import type { PackageAnalyzer } from '../../../compiler/index.js';
import { type CompileResult, hasFailed, type RunOptions } from '../../../model/result.js';
import { outDirChanges } from '../../../project/generated/out-dir.js';
import { relativePath } from '../../../project/paths.js';
import type { Project } from '../../../project/project.js';
import { inPackage } from '../../../project/workspace.js';
import { clearStaged, writeFiles } from '../../../project/write-files.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { compileCached } from '../cache.js';
import { EXIT, exitCodeOf } from '../exit.js';
import { type EntryFlags, openProjects } from '../open-project.js';
import { printPackage } from '../print-packages.js';

export interface GenerateFlags extends EntryFlags {
  check?: boolean;
  strict?: boolean;
  watch?: boolean;
}

export function generate(dir: string, flags: GenerateFlags): Promise<number> {
  return generateProjects(openProjects(dir, flags), flags);
}

/** A watcher keeps an analyzer for each package. */
export async function generateProjects(
  projects: Project[],
  { check, strict }: GenerateFlags,
  analyzerOf?: (project: Project) => PackageAnalyzer,
): Promise<number> {
  let exitCode: number = EXIT.done;
  // A host is written before its guests are compiled, since they read its folder.
  for (const project of await toGenerate(projects, { strict })) {
    const code = await inPackage(project, async () => {
      const result = await withProgress(onProgress =>
        compileCached(project, { onProgress, strict }, analyzerOf?.(project)),
      );
      return update(project, result, check);
    });
    exitCode = Math.max(exitCode, code);
  }
  return exitCode;
}

/** In a workspace, the packages that have been set up. Before `init`, those that it would set up. */
async function toGenerate(projects: Project[], options: RunOptions): Promise<Project[]> {
  const setUp = projects.filter(
    project =>
      !project.workspace || project.isConfigured || project.editable.some(file => project.importsOwnFolder(file)),
  );
  if (setUp.length > 0) return setUp;
  const { analyzeProjects } = await import('../../../compiler/workspace.js');
  const needed = await withProgress(onProgress => analyzeProjects(projects, { ...options, onProgress }));
  return projects.filter(({ root }) => needed.some(({ project }) => project.root === root));
}

function update(project: Project, result: CompileResult, check: boolean | undefined): number {
  const base = project.workspace ?? project.root;
  const changes = hasFailed(result) ? [] : outDirChanges(project, result.files);
  if (!check) {
    clearStaged([project.root, project.outDir, ...project.editable.map(file => path.dirname(file))]);
    writeFiles(base, changes);
  }
  printPackage({ project, result });

  const outDir = plain(relativePath(base, project.outDir));
  if (hasFailed(result)) console.log('Nothing was written.');
  else if (changes.length === 0) console.log(`${outDir} is up to date.`);
  else if (!check) console.log(`Updated ${plural(changes.length, 'file')} in ${outDir}.`);
  else {
    const names = changes.map(({ file }) => plain(relativePath(base, file))).join(', ');
    console.log(`${outDir} is stale (${names}). Run "mcp-aot generate".`);
    return EXIT.findings;
  }
  return exitCodeOf(result);
}
