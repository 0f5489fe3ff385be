import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Overlay } from '../job.js';
import { generatedName, isSdkFile, withRecorder } from './overlay.js';

/** Marks a generated module's path, which exists only so that its own imports resolve from the project. */
const VIRTUAL = '.virtual.mjs';
let overlay: Overlay;

const fileOf = (url: string | undefined): string | undefined =>
  url?.startsWith('file:') ? fileURLToPath(url) : undefined;

export const initialize: InitializeHook<Overlay> = data => {
  overlay = data;
};

export const resolve: ResolveHook = (specifier, context, next) => {
  const name = generatedName(overlay, specifier, fileOf(context.parentURL));
  if (name === undefined) return next(specifier, context);
  return { url: pathToFileURL(path.join(overlay.outDir, name + VIRTUAL)).href, format: 'module', shortCircuit: true };
};

export const load: LoadHook = async (url, context, next) => {
  const file = fileOf(url) ?? '';
  if (file.endsWith(VIRTUAL)) {
    return { format: 'module', source: overlay.generated.esm[path.basename(file, VIRTUAL)], shortCircuit: true };
  }
  const loaded = await next(url, context);
  // A CommonJS file comes without its source, and is read by the other loader.
  if (!loaded.source) return loaded;
  if (Object.hasOwn(overlay.sources, file)) return { ...loaded, source: overlay.sources[file] };
  return isSdkFile(file)
    ? { ...loaded, source: withRecorder(Buffer.from(loaded.source as string).toString()) }
    : loaded;
};
