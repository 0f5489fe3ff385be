// Loaded first in each thread and Node process that evaluated code starts.
import { getEnvironmentData } from 'node:worker_threads';
import { JOB_VARIABLE } from '../job.js';
import { confine } from './confine.js';

confine((getEnvironmentData(JOB_VARIABLE) as string | undefined) ?? process.env[JOB_VARIABLE]!);
