import { expect, test } from 'vitest';
import { checkTransform } from '../support/programs.js';
import { runtime } from '../support/runtime.js';
import { deferredRows, generatedModules, shareSources } from '../support/sharing.js';

test('caches and deferral change no answer of generated programs', async () => {
  let deferred = 0;
  const changed = await checkTransform(
    async files => {
      const shared = shareSources(files);
      expect(shared.files['browser.js']).toBe(files['browser.js']);
      if (!shared.plan.files.some(({ sharing }) => sharing)) return undefined;
      const schemas = await deferredRows(shared);
      deferred += schemas.length;
      return { files: shared.files, packages: generatedModules(runtime({ schemas })) };
    },
    { runs: 150 },
  );
  expect(changed).toBeGreaterThan(0.5);
  expect(deferred).toBeGreaterThan(5);
});
