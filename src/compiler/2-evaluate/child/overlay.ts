// What both module loaders do: serve edited sources and the generated modules from memory, and expose McpServer.
import path from 'node:path';
import { type Overlay, RECORDER_KEY } from '../job.js';

/** The generated module that a specifier means, if any. */
export function generatedName(overlay: Overlay, specifier: string, importer: string | undefined): string | undefined {
  if (Object.hasOwn(overlay.aliases, specifier)) return overlay.aliases[specifier];
  if (!importer || !specifier.startsWith('.')) return undefined;
  const { dir, name } = path.parse(path.resolve(path.dirname(importer), specifier));
  return dir === overlay.outDir && Object.hasOwn(overlay.generated.esm, name) ? name : undefined;
}

export function unbuiltSource(overlay: Overlay, specifier: string, importer = ''): string | undefined {
  const sources = overlay.unbuilt[importer];
  return sources && Object.hasOwn(sources, specifier) ? sources[specifier] : undefined;
}

/** A bundler's loader would import such a file, most often as text. */
export function isTextFile(file: string): boolean {
  return !/^(\.[cm]?[jt]sx?|\.json|\.node|\.wasm|)$/.test(path.extname(file));
}

export function isSdkFile(file: string): boolean {
  return /@modelcontextprotocol[\\/](sdk|server)[\\/].*[\\/]mcp[^\\/]*\.[cm]?js$/.test(file);
}

export function withRecorder(sdkSource: string): string {
  const declaresServer = /^(export )?class McpServer\b|^var McpServer = class\b/m.test(sdkSource);
  // A file may pass through several hooks.
  return declaresServer && !sdkSource.includes(RECORDER_KEY)
    ? `${sdkSource}\n;globalThis[Symbol.for('${RECORDER_KEY}')]?.watch(McpServer);`
    : sdkSource;
}
