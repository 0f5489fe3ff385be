// Works out everything that `init` would write, and writes nothing.
import path from 'node:path';
import type { Compilation } from '../../compiler/index.js';
import { type Compiled, compileInRole, judgeTogether, withRole } from '../../compiler/workspace.js';
import type { StayingSchema, Throwing } from '../../model/hoisting.js';
import { isCuredByWiring } from '../../model/reasons.js';
import { hasFailed, type RunOptions } from '../../model/result.js';
import { CONFIG_FILE, loadConfig } from '../../project/config.js';
import { outDirChanges } from '../../project/generated/out-dir.js';
import { readJsonFile } from '../../project/json-file.js';
import { findUp } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { inPackage } from '../../project/workspace.js';
import type { FileChange } from '../../project/write-files.js';
import { appendMember, nodeAt } from '../../rewrite/json-edits.js';
import { addStep, scriptWithStep } from '../../rewrite/scripts.js';
import { scriptsThatSkipStep } from './build-scripts.js';
import { jsonChange, sourceChanges } from './changes.js';
import { Formatters } from './formatters.js';
import { nextSteps, stepsWhenNothingIsWired } from './next-steps.js';
import { hoistingOf, hoistSources, servesHttp, wireSources } from './source-edits.js';

export interface InitOptions extends Pick<RunOptions, 'onProgress'> {
  /** Unset, schemas are hoisted in a project that serves HTTP. */
  hoist?: boolean;
}

/** Its `project` has the text that the result's places refer to. */
export interface InitPlan extends Compiled {
  /** False where the run failed, or where no server could be connected to the generated folder. */
  isWired: boolean;
  /** The generated files come first, so that no source ever imports a file that is not there. */
  changes: FileChange[];
  hoisted: number;
  staying: StayingSchema[];
  nextSteps: string[];
  /** The scripts that build the server without the step that `init` adds. */
  skippingScripts: string[];
}

const SCHEMA_PATH = 'node_modules/mcp-aot/config.schema.json';

/** The project with the codemod's edits laid over it. */
interface Draft {
  edited: Project;
  edits: FileChange[];
  hoisted: number;
  incompatible: string[];
}

async function draftEdits(
  project: Project,
  shouldHoist: boolean,
  formatters: Formatters,
  throwing?: Throwing,
): Promise<Draft> {
  const edited = project.draft();
  const hoisted = shouldHoist ? hoistSources(edited, edited.editable, throwing) : 0;
  const incompatible = wireSources(edited);
  return { edited, hoisted, incompatible, edits: await sourceChanges(edited, formatters) };
}

/** After a failure nothing is written, so its report must have the line numbers of the files as they are. */
async function compileDraft(
  project: Project,
  { edited, edits }: Draft,
  { onProgress }: InitOptions,
): Promise<Compilation> {
  const movesLines = edits.some(({ before, after }) => before?.text.split('\n').length !== after?.split('\n').length);
  const attempt = compileInRole(edited, { onProgress });
  if (!movesLines || !(await attempt.then(hasFailed, () => true))) return attempt;
  const original = await compileInRole(project, { onProgress, assumeWired: true });
  return hasFailed(original) ? original : attempt;
}

/** Each package sees what is about to be written into those before it. An error in one keeps all from being written. */
export async function planInit(projects: Project[], options: InitOptions): Promise<InitPlan[]> {
  const pending = new Map<string, string>();
  const plans: InitPlan[] = [];
  for (const project of projects) {
    // A package's schemas are rebuilt for each request if any package that imports them serves HTTP.
    const users = projects.filter(other => other === project || other.sources.some(file => project.isEditable(file)));
    const hoist = options.hoist ?? project.config.share ?? users.some(servesHttp);
    const plan = await inPackage(project, () =>
      planPackage(withRole(project.draft({ pending: new Map(pending) })), { ...options, hoist }),
    );
    for (const { file, after } of plan.changes) if (after !== undefined) pending.set(file, after);
    plans.push(plan);
  }
  const judged = judgeTogether(plans);
  return judged.some(({ result }) => result.summary.errors > 0) ? judged.map(unwritten) : judged;
}

function unwritten({ project, result }: Compiled): InitPlan {
  return { project, result, isWired: false, changes: [], hoisted: 0, staying: [], nextSteps: [], skippingScripts: [] };
}

function isWired({ facts: { wiring, needs }, catalog }: Compilation): boolean {
  const connects = wiring.files.some(
    ({ connections }) => connections.length === 0 || connections.some(one => one.isWired),
  );
  return (
    connects && !(needs.isGuest && catalog.registrations.every(({ unwired }) => unwired && isCuredByWiring(unwired)))
  );
}

async function planPackage(project: Project, options: InitOptions): Promise<InitPlan> {
  const { hoist: shouldHoist = false, onProgress } = options;
  const manifestFile = path.join(project.root, 'package.json');
  readJsonFile(manifestFile, 'package.json');
  onProgress?.('Editing the sources');
  const formatters = new Formatters(project.root);
  let draft = await draftEdits(project, shouldHoist, formatters);
  let result = await compileDraft(project, draft, options);

  // Which schemas throw is known only once they have been evaluated. At module level one would stop the server.
  const threw = result.catalog.registrations.filter(({ unreached }) => unreached?.code === 'threw');
  const throwing = new Set(threw.map(({ name }) => name));
  if (!hasFailed(result) && draft.hoisted > 0 && throwing.size > 0) {
    draft = await draftEdits(project, shouldHoist, formatters, throwing);
    result = await compileDraft(project, draft, options);
  }
  if (hasFailed(result)) return unwritten({ project, result });
  if (!isWired(result)) {
    const asItIs = draft.edits.length > 0 ? await compileInRole(project, { onProgress }) : result;
    return {
      ...unwritten({ project, result: asItIs }),
      nextSteps: stepsWhenNothingIsWired(project, draft.incompatible),
    };
  }

  const { edited, edits, hoisted, incompatible } = draft;
  let script: string | undefined;
  const manifest = await jsonChange(manifestFile, formatters, text => {
    const edited = text && addStep(text);
    script = edited && scriptWithStep(edited);
    return edited;
  });
  const config = await jsonChange(path.join(project.root, CONFIG_FILE), formatters, text => configText(project, text));
  return {
    result,
    project: edited,
    isWired: true,
    changes: [...outDirChanges(project, result.files), ...config, ...edits, ...manifest],
    hoisted,
    staying: shouldHoist ? hoistingOf(edited, throwing).staying : [],
    nextSteps: nextSteps(project, script, Object.keys(result.files), incompatible),
    skippingScripts: script === undefined ? [] : scriptsThatSkipStep(project.root, script),
  };
}

function configText(project: Project, existing: string | undefined): string {
  // Those of `--entry` come after those of the file.
  const newEntries = project.config.entries.slice(loadConfig(project.root).entries.length);
  const entries = newEntries.map(({ file, export: name, args, env }) => ({
    file,
    export: name,
    args: args.length > 0 ? args : undefined,
    env: Object.keys(env).length > 0 ? env : undefined,
  }));
  if (existing !== undefined && nodeAt(existing, [])) {
    return entries.reduce(
      (text, entry) =>
        nodeAt(text, ['entries'])
          ? appendMember(text, ['entries'], undefined, entry)
          : appendMember(text, [], 'entries', [entry]),
      existing,
    );
  }
  if (existing !== undefined && entries.length === 0) return existing;
  const schema = findUp(project.root, [SCHEMA_PATH]);
  const config = {
    $schema: schema && project.relative(schema).replace(/^(?!\.)/, './'),
    outDir: project.relative(project.outDir),
    entries: entries.length > 0 ? entries : undefined,
  };
  return `${existing ?? ''}${JSON.stringify(config, undefined, 2)}\n`;
}
