// The runtime from its sources, with every part that the settings call for.
import { argumentRepair } from '../../src/runtime/arguments/repair.ts';
import { unknownArguments } from '../../src/runtime/arguments/unknown.ts';
import { batchCaps } from '../../src/runtime/batch/index.ts';
import { siteCaches } from '../../src/runtime/caches/index.ts';
import { validatorCache } from '../../src/runtime/caches/validators.ts';
import { deferral } from '../../src/runtime/defer/index.ts';
import { dropIns } from '../../src/runtime/drop-in-feature.ts';
import { zod3 } from '../../src/runtime/fingerprint/zod3.ts';
import { zod4 } from '../../src/runtime/fingerprint/zod4.ts';
import { createRuntime } from '../../src/runtime/index.ts';
import { otherLibraries } from '../../src/runtime/other-libraries/index.ts';
import { v1 } from '../../src/runtime/sdk/v1.ts';
import { v2 } from '../../src/runtime/sdk/v2.ts';

export function runtime({
  batchLimit = 100,
  batchTools,
  repair,
  unknown,
  steady = [],
  libraries = [zod4, zod3],
  ...settings
} = {}) {
  const features = [
    dropIns,
    siteCaches,
    validatorCache,
    deferral,
    otherLibraries(steady),
    ...(unknown === 'refuse' ? [unknownArguments] : []),
    ...(batchTools ? [batchCaps(batchLimit, batchTools)] : []),
    ...(repair ? [argumentRepair] : []),
  ];
  return createRuntime(
    { schemas: [], onMiss: 'silent', remedy: '', ...settings },
    { lines: [v1, v2], libraries, features },
  );
}
