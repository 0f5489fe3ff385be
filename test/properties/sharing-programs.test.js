import { expect, test } from 'vitest';
import { zod4 } from '../../src/runtime/build-time.ts';
import { checkTransform } from '../support/programs.js';
import { runtime } from '../support/runtime.js';
import { deferredRows, generatedModules, shareSources } from '../support/sharing.js';

/** The libraries whose JSON the runtime may remember. The exceptions are limits of that memory, and not of sharing. */
function librariesFor({ 'server.js': text }) {
  const body = text.slice(text.indexOf('const localLimit'));
  // A schema that outlives its request and is edited inside, in place, keeps its first JSON.
  const editsInside = /\b(mark|tamper|tampering)\(|\ba\.shape\[/.test(body);
  if (editsInside && /\b(shared|anything|base|COMMON|id)\b/.test(body)) return [];
  // A miss runs a zod 3 callback more often than the SDK alone does, which a callback that counts would show.
  return /\((localCounter|counter\(\))\)/.test(body) ? [zod4] : undefined;
}

test('caches and deferral change no answer of generated programs', async () => {
  let deferred = 0;
  const changed = await checkTransform(
    async files => {
      const shared = shareSources(files);
      if (!shared.plan.files.some(({ sharing }) => sharing)) return undefined;
      const schemas = await deferredRows(shared);
      deferred += schemas.length;
      return { files: shared.files, packages: generatedModules(runtime({ schemas, libraries: librariesFor(files) })) };
    },
    { runs: 150 },
  );
  expect(changed).toBeGreaterThan(0.5);
  expect(deferred).toBeGreaterThan(5);
});
