// The program that evaluates slices, one job after another.
import { createRequire } from 'node:module';
import type { SliceJob, SliceStart } from '../job.js';
import { evaluateJob } from './evaluate-job.js';
import { nextJob, readJob, reply } from './io.js';
import { isolate, restartRandom } from './isolate.js';
import { watch, watchForMarks } from './marks.js';

const { isSecondRun, libraries } = readJob<SliceStart>();
isolate(isSecondRun);
process.exit = () => {
  throw new Error('it calls process.exit');
};
// A promise that the project's code leaves behind has no bearing on a schema.
process.on('unhandledRejection', () => {});

for (const file of libraries) {
  try {
    watch(createRequire(import.meta.url)(file));
  } catch {
    // The slice that needs it says so.
  }
}
for (;;) {
  const job = nextJob<SliceJob>();
  restartRandom();
  const hasMarks = watchForMarks(job.code);
  reply({ ...(await evaluateJob(job)), leftMarks: hasMarks() });
}
