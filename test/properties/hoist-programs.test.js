// A long run: PROGRAMS=5000 SEED=random npx vitest run test/properties/hoist-programs.test.js --testTimeout=0
import { expect, test } from 'vitest';
import { checkTransform } from '../support/programs.js';
import { hoisted } from '../support/sources.js';

test("hoisting never changes a generated server's answers", async () => {
  const share = await checkTransform(
    files => {
      // `init` reads a repository, in which any file that registers a tool counts.
      delete files['browser.js'];
      const result = hoisted(files);
      // The type checker is a second line of defence, and must have nothing to catch.
      expect(result.staying.filter(({ refusal }) => refusal.code === 'name-changes')).toEqual([]);
      if (result.moved === 0) return undefined;
      expect(hoisted(result.files).files).toEqual(result.files);
      return result;
    },
    { runs: 100, editsConstants: true },
  );
  expect(share).toBeGreaterThan(0.2);
});
