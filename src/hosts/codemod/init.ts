// Works out everything that `init` would write, and writes nothing.
import path from 'node:path';
import { THREW } from '../../model/catalog.js';
import { compileProject } from '../../compiler/index.js';
import { CONFIG_FILE, type Entry } from '../../project/config.js';
import type { StayingSchema, Throwing } from '../../model/facts.js';
import { outDirChanges } from '../../project/generated/out-dir.js';
import { readJsonFile } from '../../project/json-file.js';
import { isFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import type { FileChange } from '../../project/write-files.js';
import { type CompileResult, hasFailed, type RunOptions } from '../../model/result.js';
import { appendMember, nodeAt } from '../../rewrite/json-edits.js';
import { addStep, scriptWithStep } from '../../rewrite/scripts.js';
import { jsonChange, sourceChanges } from './changes.js';
import { Formatters } from './formatters.js';
import { nextSteps } from './next-steps.js';
import { hoistSources, servesHttp, wireSources } from './source-edits.js';

export interface InitOptions extends Pick<RunOptions, 'onProgress'> {
  /** Unset, schemas are hoisted in a project that serves HTTP. */
  hoist?: boolean;
  /** From `--entry`; they are added to the config. */
  newEntries: Entry[];
}

export interface InitPlan {
  result: CompileResult;
  /** The generated files come first, so that no source ever imports a file that is not there. */
  changes: FileChange[];
  hoisted: number;
  staying: StayingSchema[];
  nextSteps: string[];
}

const SCHEMA_PATH = './node_modules/mcp-aot/config.schema.json';

/** `throwing` is known only once the schemas have been evaluated, so where any throw, the plan is made again. */
export async function planInit(project: Project, options: InitOptions, throwing?: Throwing): Promise<InitPlan> {
  const { hoist, newEntries, onProgress } = options;
  const manifestFile = path.join(project.root, 'package.json');
  readJsonFile(manifestFile, 'package.json');
  onProgress?.('Editing the sources');
  const shouldHoist = hoist ?? servesHttp(project);
  const hoisted = shouldHoist ? hoistSources(project, project.sources, throwing) : 0;
  const incompatible = wireSources(project);
  const formatters = new Formatters(project.root);
  const edits = await sourceChanges(project, formatters);

  // After a failure nothing is written, so its report must have the line numbers of the files as they are.
  const movesLines = edits.some(({ before, after }) => before?.text.split('\n').length !== after?.split('\n').length);
  const recheck = async <Failure>(otherwise: () => Failure): Promise<Failure | CompileResult> => {
    project.edited.clear();
    const original = movesLines ? await compileProject(project, { onProgress, assumeWired: true }) : undefined;
    return original && hasFailed(original) ? original : otherwise();
  };
  const failed = (result: CompileResult): InitPlan => ({ result, changes: [], hoisted: 0, staying: [], nextSteps: [] });
  let result;
  try {
    result = await compileProject(project, { onProgress });
  } catch (error) {
    return failed(
      await recheck(() => {
        throw error;
      }),
    );
  }
  const compiled = result;
  if (hasFailed(compiled)) return failed(await recheck(() => compiled));

  const threw = result.catalog.registrations.filter(({ unreached }) => unreached?.cause.startsWith(THREW));
  if (!throwing && hoisted > 0 && threw.length > 0) {
    project.edited.clear();
    return planInit(project, options, new Set(threw.map(({ name }) => name)));
  }

  let script: string | undefined;
  const manifest = await jsonChange(manifestFile, formatters, text => {
    const edited = text && addStep(text);
    script = edited && scriptWithStep(edited);
    return edited;
  });
  const config = await jsonChange(path.join(project.root, CONFIG_FILE), formatters, text =>
    configText(project, text, newEntries),
  );
  return {
    result,
    changes: [...outDirChanges(project, result.files), ...config, ...edits, ...manifest],
    hoisted,
    staying: shouldHoist ? result.discovery.hoisting(throwing).staying : [],
    nextSteps: nextSteps(project, script, Object.keys(result.files), incompatible),
  };
}

function configText(project: Project, existing: string | undefined, newEntries: Entry[]): string {
  const entries = newEntries.map(({ file, export: name }) => ({ file, export: name }));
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
  const config = {
    $schema: isFile(path.join(project.root, SCHEMA_PATH)) ? SCHEMA_PATH : undefined,
    outDir: project.relative(project.outDir),
    entries: entries.length > 0 ? entries : undefined,
  };
  return `${existing ?? ''}${JSON.stringify(config, undefined, 2)}\n`;
}
