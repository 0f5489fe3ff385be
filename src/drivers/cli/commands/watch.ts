import path from 'node:path';
import { watch as watchFiles } from 'chokidar';
import { PackageAnalyzer } from '../../../compiler/index.js';
import { cached } from '../../../program/cached.js';
import { isInside, SOURCE_EXTENSION } from '../../../project/paths.js';
import { type Project, realFolder } from '../../../project/project.js';
import { reportFailure } from '../exit.js';
import { openProjects } from '../open-project.js';
import { type GenerateFlags, generateProjects } from './generate.js';

const DEBOUNCE_MILLISECONDS = 100;

/** Runs until it is interrupted. A failed round is reported, and leaves the generated folder as it was. */
export async function watch(dir: string, flags: GenerateFlags): Promise<never> {
  const root = realFolder(dir);
  let outDirs: string[] = [];
  let isRunning = false;
  let isStale = false;
  let timer: NodeJS.Timeout | undefined;
  const analyzers = new Map<string, PackageAnalyzer>();
  const analyzerOf = (project: Project): PackageAnalyzer =>
    cached(analyzers, project.root, () => new PackageAnalyzer({ expectsMore: true }));

  const isHidden = (file: string): boolean =>
    isInside(root, file) &&
    path
      .relative(root, file)
      .split(path.sep)
      .some(name => name === 'node_modules' || /^\.(?!gitignore$)/.test(name));
  const watcher = watchFiles(root, { ignoreInitial: true, followSymlinks: false, ignored: isHidden });

  async function round(): Promise<void> {
    isStale = isRunning;
    if (isRunning) return;
    isRunning = true;
    let projects: Project[] = [];
    try {
      projects = openProjects(root, flags);
      outDirs = projects.map(({ outDir }) => outDir);
      await generateProjects(projects, flags, analyzerOf);
    } catch (error) {
      reportFailure(error);
    }
    // Files of linked packages lie outside the project.
    watcher.add(projects.flatMap(({ stored }) => [...stored.keys()]).filter(file => !isInside(root, file)));
    console.log('Watching for changes.');
    isRunning = false;
    if (isStale) await round();
  }

  watcher.on('error', reportFailure).on('all', (_event, file) => {
    const isInput = SOURCE_EXTENSION.test(file) || /\.(json|yaml|lock|gitignore)$/.test(file);
    if (!isInput || outDirs.some(outDir => isInside(outDir, file))) return;
    clearTimeout(timer);
    timer = setTimeout(() => void round(), DEBOUNCE_MILLISECONDS);
  });
  await new Promise<void>(resolve => watcher.once('ready', resolve));
  await round();
  return new Promise(() => {});
}
