// The pipeline. Each phase returns plain data, and none writes into the project.
import fs from 'node:fs';
import path from 'node:path';
import { type Catalog, needsLaterSdk } from '../model/catalog.js';
import type { Facts } from '../model/facts.js';
import type { FilePlan, Plan } from '../model/plan.js';
import type { CompileResult, Findings, RunOptions } from '../model/result.js';
import type { Analysis } from '../program/analysis.js';
import { FileMemos } from '../program/file-memos.js';
import { dialectFor } from '../project/generated/dialect.js';
import type { Project } from '../project/project.js';
import { explain, explainEmpty } from '../report/reasons.js';
import { discover, memosFor, openProgram, outline } from './1-discover/index.js';
import { Evaluator } from './2-evaluate/evaluator.js';
import { evaluate } from './2-evaluate/index.js';
import { planEdits, planFile } from './3-plan/index.js';
import { refuseUnknownRules } from './4-check/index.js';
import { isNothingChecked, summarize } from './4-check/summary.js';
import type { Modules } from './5-emit/index.js';
import { withConverterDefaults } from './converter-defaults.js';
import { type AnalysisOptions, checkInFocus } from './focus.js';
import { tokensSavedByCompact, withPortableLists } from './portable.js';

/** What the code declares, and what the rules make of it. */
export interface Analyzed extends Findings {
  facts: Facts;
  catalog: Catalog;
}

export interface Compilation extends Analyzed, CompileResult {
  plan: Plan;
  modules: Modules;
}

/**
 * Runs the pipeline on one package, for a command, a plugin or an editor. From one run to the next it keeps what an
 * edit has not reached: syntax trees, and what each site evaluated to.
 */
export class PackageAnalyzer {
  readonly evaluator: Evaluator;
  private memos = new FileMemos();

  /** Where there may be no second run, nothing costly is kept until that run has come. */
  constructor({ expectsMore = false } = {}) {
    this.evaluator = new Evaluator({ expectsMore });
  }

  /** Discovers, evaluates and checks. It plans no edit, and generates nothing. */
  analyze(project: Project, options: AnalysisOptions = {}): Promise<Analyzed> {
    return this.check(this.open(project), options);
  }

  /** Analyzes, and then plans the edits and generates the modules. */
  async compile(project: Project, options: RunOptions = {}): Promise<Compilation> {
    const analysis = this.open(project);
    const analyzed = await this.check(analysis, options, true);
    const { facts, catalog } = analyzed;
    options.onProgress?.('Planning the edits');
    const plan = dumped('3-plan', planEdits(analysis, facts, catalog, options));
    // Only a build needs esbuild.
    const { emit, folderFiles } = await import('./5-emit/index.js');
    const modules = dumped('5-modules', await emit(catalog, plan, facts.needs, project, options));
    const files = folderFiles(project, modules, catalog, dialectFor(project, facts.wiring));
    const { cause, remedy } = explain({ code: 'unsupported-sdk' }, undefined);
    const whyEmpty = needsLaterSdk(catalog) ? `The tools were checked, but ${cause}. ${remedy}` : analyzed.whyEmpty;
    return { ...analyzed, whyEmpty, plan, modules, files, outDir: project.outDir };
  }

  /** Ends the child processes that wait for another run. */
  close(): void {
    this.evaluator.close();
  }

  private open(project: Project): Analysis {
    if (!this.evaluator.expectsMore) return openProgram(project);
    this.memos = memosFor(project, this.evaluator.isOutdated ? new FileMemos() : this.memos);
    return openProgram(project, this.memos);
  }

  private async check(analysis: Analysis, options: AnalysisOptions, isBuild = false): Promise<Analyzed> {
    const { project } = analysis.program;
    const { config } = project;
    refuseUnknownRules(config);
    options.onProgress?.('Reading the sources');
    const facts = dumped('1-facts', discover(analysis));
    const evaluated = await evaluate(facts, project, this.evaluator, { ...options, isBuild });
    const catalog = dumped('2-catalog', withPortableLists(withConverterDefaults(evaluated, analysis), config));
    options.onProgress?.('Checking the tools');
    const diagnostics = dumped('4-diagnostics', checkInFocus(analysis, facts, catalog, this.evaluator, options));

    const tokensSaved = tokensSavedByCompact(evaluated, config);
    const summary = { ...summarize(catalog, diagnostics), ...(tokensSaved !== undefined && { tokensSaved }) };
    const isEmpty = isNothingChecked(catalog) && !facts.needs.hasGuests;
    const whyEmpty = isEmpty ? explainEmpty(catalog, project.sources.length) : undefined;
    return { facts, catalog, diagnostics, summary, whyEmpty };
  }
}

/** The edits that a build of an analyzed project would make. */
export function planOf(project: Project, { facts, catalog }: Analyzed, options: RunOptions): Plan {
  return planEdits(openProgram(project), facts, catalog, options);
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
