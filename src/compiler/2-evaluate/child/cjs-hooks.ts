import fs from 'node:fs';
import { createRequire, Module } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import { isFile } from '../../../project/paths.js';
import type { Overlay } from '../job.js';
import { generatedName, isSdkFile, isTextFile, unbuiltSource, withRecorder } from './overlay.js';
import { inProject } from './project-files.js';

type Load = (specifier: string, parent: NodeJS.Module | undefined, ...rest: unknown[]) => unknown;

export function hookRequire(overlay: Overlay): void {
  // Node's loader and tsx both read a CommonJS file through this function.
  const { readFileSync } = fs;
  fs.readFileSync = ((file: string, options: BufferEncoding) => {
    const isText = options === 'utf8' && typeof file === 'string';
    if (isText && Object.hasOwn(overlay.sources, file)) return overlay.sources[file];
    return isText && isSdkFile(file) ? withRecorder(readFileSync(file, options)) : readFileSync(file, options);
  }) as typeof readFileSync;

  const loaded = new Map<string, { exports: unknown }>();
  function loadGenerated(name: string): unknown {
    const known = loaded.get(name);
    if (known) return known.exports;
    const module = { exports: {} };
    loaded.set(name, module);
    const filename = path.join(overlay.outDir, `${name}.cjs`);
    vm.compileFunction(overlay.generated.cjs[name]!, ['module', 'exports', 'require'], { filename })(
      module,
      module.exports,
      createRequire(filename),
    );
    return module.exports;
  }

  const loader = Module as unknown as { _load: Load };
  const load = loader._load;
  loader._load = (specifier, parent, ...rest) => {
    const name = generatedName(overlay, specifier, parent?.filename);
    if (name !== undefined) return loadGenerated(name);
    const source = unbuiltSource(overlay, specifier, parent?.filename);
    if (source) return load.call(loader, source, parent, ...rest);
    const target = path.isAbsolute(specifier) ? inProject(specifier, process.cwd(), overlay.root) : specifier;
    const file = specifier.startsWith('.') && parent?.filename ? path.resolve(parent.filename, '..', specifier) : '';
    return isTextFile(file) && isFile(file) ? readFileSync(file, 'utf8') : load.call(loader, target, parent, ...rest);
  };
}
