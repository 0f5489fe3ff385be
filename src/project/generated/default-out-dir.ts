// Where the generated folder goes when the config does not say.
import fs from 'node:fs';
import path from 'node:path';
import { ancestors, isInside } from '../paths.js';
import { folderOption, type Tsconfig } from '../tsconfig.js';
import { FOLDER_NAME } from './names.js';

/** `server` is a file that will import the folder. `tsconfig` is its main config, and `others` compile it too. */
export function defaultOutDir(
  root: string,
  sources: string[],
  server?: string,
  tsconfig?: Tsconfig,
  others: Tsconfig[] = [],
): string {
  const rootDir = tsconfig && folderOption(tsconfig, 'rootDir');
  const files = sources.filter(file => path.basename(path.dirname(file)) !== FOLDER_NAME);
  const common = ancestors(path.dirname(files[0] ?? path.join(root, 'none'))).find(folder =>
    files.every(file => isInside(folder, file)),
  );
  const sourceFolder = path.join(root, 'src');
  const parents = [
    rootDir !== root && rootDir,
    // Moving tsc's common root would move every output file, so `src` is taken only if sources are there.
    files.some(file => isInside(sourceFolder, file)) && sourceFolder,
    common,
    root,
    ...(server ? ancestors(path.dirname(server)).toReversed() : []),
  ].filter(folder => typeof folder === 'string' && isInside(root, folder)) as string[];
  // A composite project must list every file that it imports, and one with no rootDir has its own folder for that.
  const isBuilt = (parent: string): boolean =>
    !tsconfig?.options.composite || tsconfig.includes(path.join(parent, FOLDER_NAME, 'server.ts'));
  const isUnderEveryRoot = (parent: string): boolean =>
    others.every(config => isInside(folderOption(config, 'rootDir') ?? parent, parent));
  const built = parents.filter(isBuilt);
  // A folder that the sources may already import stays where it is.
  const isInUse = built[0] && fs.existsSync(path.join(built[0], FOLDER_NAME));
  return path.join((!isInUse && built.find(isUnderEveryRoot)) || (built[0] ?? parents[0]!), FOLDER_NAME);
}
