// The pipeline. Each phase takes plain data and returns more; none writes into the project.
import fs from 'node:fs';
import path from 'node:path';
import type { Catalog } from '../model/catalog.js';
import type { Facts } from '../model/facts.js';
import type { FilePlan, Plan } from '../model/plan.js';
import type { CompileResult, RunOptions } from '../model/result.js';
import { dialectFor } from '../project/generated/dialect.js';
import type { Project } from '../project/project.js';
import { explainEmpty } from '../report/reasons.js';
import { discover, openProgram, outline } from './1-discover/index.js';
import { evaluate } from './2-evaluate/index.js';
import { planEdits, planFile } from './3-plan/index.js';
import { check, refuseUnknownRules } from './4-check/index.js';
import { isNothingChecked, summarize } from './4-check/summary.js';
import { emit, folderFiles, type Modules } from './5-emit/index.js';
import { withConverterDefaults } from './converter-defaults.js';
import { evaluateUnlessKnown } from './evaluation-memo.js';
import { tokensSavedByCompact, withPortableLists } from './portable.js';

export interface Compilation extends CompileResult {
  facts: Facts;
  catalog: Catalog;
  plan: Plan;
  modules: Modules;
}

export async function compileProject(project: Project, options: RunOptions = {}): Promise<Compilation> {
  const { config } = project;
  refuseUnknownRules(config);
  options.onProgress?.('Reading the sources');
  const program = openProgram(project);
  const facts = dumped('1-facts', discover(program));
  const evaluated = await evaluateUnlessKnown(facts, options.evaluations, config, () =>
    evaluate(facts, project, options),
  );
  const catalog = dumped('2-catalog', withPortableLists(withConverterDefaults(evaluated, program), config));
  const plan = dumped('3-plan', planEdits(program, facts, catalog, options));
  const diagnostics = dumped('4-diagnostics', check(program, facts, catalog, options));
  const modules = dumped('5-modules', await emit(catalog, plan, facts.needs, project));

  const files = folderFiles(project, modules, catalog, dialectFor(project, facts.wiring));
  const tokensSaved = tokensSavedByCompact(evaluated, config);
  const summary = { ...summarize(catalog, diagnostics), ...(tokensSaved !== undefined && { tokensSaved }) };
  const isEmpty = isNothingChecked(catalog) && !facts.needs.hasGuests;
  const whyEmpty = isEmpty ? explainEmpty(catalog, project.sources.length) : undefined;
  return { facts, catalog, plan, diagnostics, modules, files, summary, whyEmpty, outDir: project.outDir };
}

/** Plans one file again, for a text other than the one that was compiled. Undefined if it needs no edit. */
export function replanFile(
  project: Project,
  file: string,
  compiled: Compilation,
  options: RunOptions,
): FilePlan | undefined {
  const program = openProgram(project);
  return planFile(program, outline(program, [file]), file, compiled.plan, options);
}

/** Where the variable MCP_AOT_DUMP names a folder, each phase's result is written there as JSON. */
function dumped<Result>(name: string, result: Result): Result {
  const folder = process.env.MCP_AOT_DUMP;
  if (folder) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, `${name}.json`), `${JSON.stringify(result, undefined, 2)}\n`);
  }
  return result;
}
