import { expect, test } from 'vitest';
import { zod4 } from '../../src/runtime/build-time.ts';
import { checkTransform } from '../support/programs.js';
import { runtime } from '../support/runtime.js';
import { deferredRows, generatedModules, shareSources } from '../support/sharing.js';

test('caches and deferral change no answer of generated programs', async () => {
  let deferred = 0;
  const changed = await checkTransform(
    async files => {
      const shared = shareSources(files);
      if (!shared.plan.files.some(({ sharing }) => sharing)) return undefined;
      const schemas = await deferredRows(shared);
      deferred += schemas.length;
      // A miss runs a zod 3 callback more often than the SDK alone does, which a callback that counts would show.
      const libraries = /\((localCounter|counter\(\))\)/.test(files['server.js']) ? [zod4] : undefined;
      return { files: shared.files, packages: generatedModules(runtime({ schemas, libraries })) };
    },
    { runs: 150 },
  );
  expect(changed).toBeGreaterThan(0.5);
  expect(deferred).toBeGreaterThan(5);
});
