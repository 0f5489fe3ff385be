// A thread that still runs while the evaluated code loops. It ends the child if memory runs away or the parent is gone.
import fs from 'node:fs';
import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { LIMITS, MEGABYTE } from '../../../model/limits.js';
import { JOB_FILES } from '../job.js';

const { jobFolder, parent } = workerData as { jobFolder: string; parent: number };

setInterval(() => {
  if (process.ppid !== parent) fs.rmSync(jobFolder, { recursive: true, force: true });
  else if (process.memoryUsage.rss() <= LIMITS.evaluationMegabytes * MEGABYTE) return;
  else fs.writeFileSync(path.join(jobFolder, JOB_FILES.outOfMemory), '');
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
}, 50);
