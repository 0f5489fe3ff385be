// Tries values on a project's live schemas, in the evaluator's child.
import type { Facts } from '../model/facts.js';
import type { Trial, TrialResult } from '../model/trials.js';
import type { Project } from '../project/project.js';
import { askSchemas } from './2-evaluate/slices.js';

/** For each trial, one result for each form of its schema. There is none where only an entry reaches the tool. */
export async function trySchemas(project: Project, facts: Facts, trials: Trial[]): Promise<TrialResult[][]> {
  if (trials.length === 0 || facts.sites.length === 0) return trials.map(() => []);
  return askSchemas(project, facts, 'trials', trials);
}
