// A thread that still runs while the evaluated code loops. It ends the child if memory runs away or the parent is gone,
// and keeps the clock of the time limit.
import fs from 'node:fs';
import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { LIMITS, MEGABYTE } from '../../../model/limits.js';
import { JOB_FILES } from '../job.js';
import { killGroup } from '../../../project/platform.js';
import { timeCharged } from './time-charged.js';

const { jobFolder, parent } = workerData as { jobFolder: string; parent: number };

const sample = (): { real: number; processor: number } => {
  const { user, system } = process.cpuUsage();
  return { real: performance.now(), processor: (user + system) / 1000 };
};
let last = sample();
let charged = 0;
setInterval(() => {
  const before = last;
  last = sample();
  // With its result there, the child only waits for another job.
  if (fs.existsSync(path.join(jobFolder, JOB_FILES.result))) return;
  charged += timeCharged(last.real - before.real, last.processor - before.processor);
  // This flag makes no file, which could come back while the folder is being removed. The number only grows.
  fs.writeFile(path.join(jobFolder, JOB_FILES.clock), `${Math.round(charged)}\n`, { flag: 'r+' }, () => {});
}, 500);

setInterval(() => {
  if (process.ppid !== parent) fs.rmSync(jobFolder, { recursive: true, force: true });
  else if (process.memoryUsage.rss() <= LIMITS.evaluationMegabytes * MEGABYTE) return;
  else fs.writeFileSync(path.join(jobFolder, JOB_FILES.outOfMemory), '');
  killGroup(process.pid);
}, 50);
