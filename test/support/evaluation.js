// Discovers and evaluates a small project in this process, with the checkout's libraries.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import { discover, openProgram } from '../../src/compiler/1-discover/index.ts';
import { gather } from '../../src/compiler/2-evaluate/gather.ts';
import { JOB_VARIABLE } from '../../src/compiler/2-evaluate/job.ts';
import { codeOf } from '../../src/model/slices.ts';
import { Project } from '../../src/project/project.ts';
import { folderWith } from './folder.js';

// The evaluator reads this when it is loaded, and reports its progress there.
process.env[JOB_VARIABLE] = folderWith({});
const { evaluateJob } = await import('../../src/compiler/2-evaluate/child/evaluate-job.ts');

/** The registrations of the project that has these files. */
export async function registrationsOf(files, options) {
  const root = folderWith(files);
  const libraries = fileURLToPath(new URL('../../node_modules', import.meta.url));
  fs.symlinkSync(libraries, path.join(root, 'node_modules'), 'junction');
  const { sites, slices } = discover(openProgram(new Project({ root, ...options })));
  const source = `var fragments = [${slices.fragments.map(piece => `(__s) => (${codeOf(piece)}\n)`).join(',\n')}];`;
  const { code } = transformSync(source, { loader: 'ts' });
  const { explored } = await evaluateJob({
    ...slices,
    root,
    code,
    infos: sites,
    wanted: [...sites.keys()],
    covered: [],
  });
  return gather(sites, new Map(explored), root).registrations;
}
