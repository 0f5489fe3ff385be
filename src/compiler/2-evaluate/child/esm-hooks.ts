// Module hooks, in a form that suits both of Node's APIs: `register`, on a thread of its own, and `registerHooks`.
import fs from 'node:fs';
import type { LoadFnOutput, ResolveFnOutput } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Overlay } from '../job.js';
import { generatedName, isSdkFile, isTextFile, unbuiltSource, withRecorder } from './overlay.js';
import { inProject } from './project-files.js';

type Hook<Output> = (
  target: string,
  context: { parentURL?: string },
  next: (target: string, context: object) => Output | Promise<Output>,
) => Output | Promise<Output>;

/** Marks a generated module's path, which exists only so that its own imports resolve from the project. */
const VIRTUAL = '.virtual.mjs';
let overlay: Overlay;

const fileOf = (url: string | undefined): string | undefined =>
  url?.startsWith('file:') ? fileURLToPath(url) : undefined;

export function initialize(data: Overlay): void {
  overlay = data;
}

export const resolve: Hook<ResolveFnOutput> = (specifier, context, next) => {
  const importer = fileOf(context.parentURL);
  const source = unbuiltSource(overlay, specifier, importer);
  if (source) return next(pathToFileURL(source).href, context);
  const name = generatedName(overlay, specifier, importer);
  if (name === undefined) return next(fromProject(specifier), context);
  return { url: pathToFileURL(path.join(overlay.outDir, name + VIRTUAL)).href, format: 'module', shortCircuit: true };
};

/** A path that the entry made from its working folder. */
function fromProject(specifier: string): string {
  const file = path.isAbsolute(specifier) ? specifier : fileOf(specifier);
  const own = file && inProject(file, process.cwd(), overlay.root);
  return own && own !== file ? pathToFileURL(own).href : specifier;
}

export const load: Hook<LoadFnOutput> = (url, context, next) => {
  const file = fileOf(url) ?? '';
  if (file.endsWith(VIRTUAL)) {
    return { format: 'module', source: overlay.generated.esm[path.basename(file, VIRTUAL)], shortCircuit: true };
  }
  if (isTextFile(file)) {
    return {
      format: 'module',
      source: `export default ${JSON.stringify(fs.readFileSync(file, 'utf8'))};`,
      shortCircuit: true,
    };
  }
  const loaded = next(url, context);
  return loaded instanceof Promise ? loaded.then(output => edited(file, output)) : edited(file, loaded);
};

function edited(file: string, loaded: LoadFnOutput): LoadFnOutput {
  // A CommonJS file may come without its source, and is then read by the other loader.
  if (!loaded.source) return loaded;
  if (Object.hasOwn(overlay.sources, file)) return { ...loaded, source: overlay.sources[file] };
  return isSdkFile(file)
    ? { ...loaded, source: withRecorder(Buffer.from(loaded.source as string).toString()) }
    : loaded;
}
