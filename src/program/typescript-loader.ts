// The built package gets TypeScript from here. Compiling its code would be the largest part of a short run, so V8's
// work is kept for the next one.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import { cacheFolder } from '../project/cache-folder.js';
import { isFile, ownFile } from '../project/paths.js';
import { hashOfText } from '../project/text-file.js';

const filename = ownFile('dist/typescript/typescript.cjs');
const source = fs.readFileSync(filename, 'utf8');
const folder = cacheFolder();
// V8 itself compares only the length of the source.
const cache = folder && path.join(folder, `typescript-${hashOfText(process.version + process.arch + source)}.bin`);
const cachedData = cache && isFile(cache) ? fs.readFileSync(cache) : undefined;
const script = new vm.Script(`(function (module, require, __filename, __dirname) {${source}\n})`, {
  filename,
  cachedData,
});

// At the end of a run, the cache also holds the functions that were compiled on their first call.
if (cache && (!cachedData || script.cachedDataRejected)) process.once('exit', () => save(cache));

function save(file: string): void {
  const staged = `${file}.${process.pid}`;
  // Under a limit on the size of files, the write must fail and not end the process.
  process.once('SIGXFSZ', () => {});
  try {
    fs.writeFileSync(staged, script.createCachedData());
    fs.renameSync(staged, file);
  } catch {
    // Without it, the next run is only slower.
    fs.rmSync(staged, { force: true });
  }
}

const loaded = { exports: {} };
(script.runInThisContext() as (...args: unknown[]) => void)(
  loaded,
  createRequire(filename),
  filename,
  path.dirname(filename),
);

export default loaded.exports;
