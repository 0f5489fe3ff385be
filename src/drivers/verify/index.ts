// Runs a build's output plain and compiled, and compares the two.
import path from 'node:path';
import { onExit } from 'signal-exit';
import { entryLabel } from '../../compiler/2-evaluate/entries.js';
import { sampleValues } from '../../contract/values.js';
import { UserError } from '../../model/errors.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import type { RunOptions } from '../../model/result.js';
import { type Config, type Entry, loadConfig } from '../../project/config.js';
import { isFile, isInside, isTypeScript, relativePath } from '../../project/paths.js';
import { covers } from '../cli/open-project.js';
import { type Difference, differencesIn, hasSettings } from './compare.js';
import { Copy } from './copy.js';
import type { Calls, Observation } from './observation.js';
import { type Run, runnerFor } from './run.js';
import { type Variants, variantsOf } from './variants.js';

/** Milliseconds of CPU. */
export interface Cost {
  plain: number;
  compiled: number;
}

export interface EntryReport {
  entry: string;
  /** How many times the server was connected to, and so built if the entry builds one each time. */
  servers: number;
  tools: number;
  /** The argument sets that were validated. */
  calls: number;
  /** The tools that are on no McpServer, so that their arguments could not be validated without running a handler. */
  unvalidated: string[];
  requests: { list: Cost | null; call: Cost | null };
  /** Whether each timed request built a server. */
  buildsServer: boolean;
  differences: Difference[];
}

export interface Verification extends Pick<Variants, 'compiledBy' | 'bytesAdded'> {
  entries: EntryReport[];
}

interface Setting {
  copy: Copy;
  run: Run;
  variants: Variants;
  config: Config;
  folderName: string;
  onProgress?: (step: string) => void;
}

/** For all tools together, though no tool gets fewer than the second. */
const MOST_CALLS = 10_000;
const FEWEST_CALLS_PER_TOOL = 40;

/** With no entry named, it runs those of the config. */
export async function verifyFolder(
  root: string,
  folder: string,
  named: Entry[],
  options: RunOptions,
): Promise<Verification> {
  const folderName = relativePath(root, folder) || '.';
  const config = loadConfig(root);
  const completed = named.map(entry => config.entries.find(known => covers(known, entry)) ?? entry);
  const entries = runnableOf(named.length > 0 ? completed : config.entries, root, folderName);
  const variants = await variantsOf(root, folder, [...new Set([...config.entries, ...completed])], options);
  const launchers = entries.map(({ file }) => path.dirname(path.resolve(root, file))).filter(own => own !== root);
  const copy = new Copy(root, [folder, ...launchers]);
  const forget = onExit(() => copy.remove());
  try {
    const setting = { ...options, copy, run: runnerFor(root, copy), variants, config, folderName };
    const reports: EntryReport[] = [];
    for (const entry of entries) reports.push(await verifyEntry(entry, setting));
    return { compiledBy: variants.compiledBy, bytesAdded: variants.bytesAdded, entries: reports };
  } finally {
    forget();
    copy.remove();
  }
}

/** An entry in TypeScript runs the sources, and not what was built from them. */
function runnableOf(entries: Entry[], root: string, folderName: string): Entry[] {
  const runnable = entries.filter(({ file }) => !isTypeScript(file));
  for (const { file } of runnable) {
    if (!isFile(path.resolve(root, file))) throw new UserError(`${file}: this entry does not exist.`);
    if (!isInside(root, path.resolve(root, file))) throw new UserError(`${file}: this entry is outside the project.`);
  }
  if (runnable.length > 0)
    return runnable.map(entry => ({ ...entry, file: relativePath(root, path.resolve(root, entry.file)) }));
  throw new UserError(
    `Say how to start what is in ${folderName}: add --run, or --entry <file[#export]> with a built file.`,
  );
}

/** The runs take turns, since a server may hold a port, and the two that are timed come one after the other. */
async function verifyEntry(entry: Entry, setting: Setting): Promise<EntryReport> {
  const { copy, run, variants, config, onProgress } = setting;
  const label = entryLabel(entry);
  onProgress?.(`Running ${label}`);
  const calls = await callsOf(entry, setting);

  // The imports that `init` wrote cannot be taken out of a build.
  const isOff = variants.compiledBy === 'init';
  onProgress?.(`Running ${label} plain`);
  copy.reset(variants.plain);
  const plainAgain = await run(entry, { calls }, { isOff, isSecondRun: true });
  const plain = await run(entry, { calls, isTimed: true }, { isOff });

  onProgress?.(`Running ${label} compiled`);
  copy.reset(variants.compiled);
  try {
    const compiled = await run(entry, { calls, isTimed: true });
    const compiledAgain = await run(entry, { calls }, { isSecondRun: true });
    const off = hasSettings(config) && { off: await run(entry, { calls }, { isOff: true }) };
    const runs = { plain, plainAgain, compiled, compiledAgain, ...off };
    return reportOf(label, calls, plain, compiled, differencesIn(runs, calls, config));
  } catch (error) {
    const failure = { kind: 'real', in: 'start', pointer: '', server: 1, count: 1 } as const;
    return reportOf(label, calls, plain, undefined, [{ ...failure, compiled: failureOf(error) }]);
  }
}

/** From the compiled server's list, which also shows the batch caps. Should it fail, the later runs tell whose fault that is. */
async function callsOf(entry: Entry, { copy, run, variants, folderName }: Setting): Promise<Calls> {
  copy.reset(variants.compiled);
  const seen = await run(entry, {}).catch(failureOf);
  if (typeof seen === 'string') return [];
  if (seen.hasRuntime || variants.compiledBy === 'init' || variants.bytesAdded === 0)
    return callsFor(seen.rounds[0]!.listed.tools);
  throw new UserError(
    `${entryLabel(entry)}: loads nothing that is compiled in ${folderName}, so there is nothing to compare.`,
  );
}

function failureOf(error: unknown): string {
  if (error instanceof UserError) return error.message;
  throw error;
}

function callsFor(tools: JsonObject[]): Calls {
  const most = Math.max(FEWEST_CALLS_PER_TOOL, MOST_CALLS / tools.length);
  return tools.map(({ name, inputSchema }) => {
    const samples = sampleValues(isJsonObject(inputSchema) ? inputSchema : {});
    // The protocol lets nothing but an object through as arguments.
    const values = samples.map(({ value }) => value).filter(isJsonObject);
    const stride = Math.ceil(values.length / most);
    return [String(name), values.length > 0 ? values.filter((_, index) => index % stride === 0) : [{}]];
  });
}

function reportOf(
  entry: string,
  calls: Calls,
  plain: Observation,
  compiled: Observation | undefined,
  differences: Difference[],
): EntryReport {
  const verdicts = plain.rounds[0]!.verdicts!;
  const cost = (request: 'list' | 'call'): Cost | null => {
    const [before, after] = [plain, compiled].map(one => one?.costs?.[request]);
    return before && after ? { plain: Number(before.toPrecision(3)), compiled: Number(after.toPrecision(3)) } : null;
  };
  return {
    entry,
    servers: plain.rounds.length,
    tools: calls.length,
    calls: verdicts.reduce((sum, own) => sum + (own?.length ?? 0), 0),
    unvalidated: calls.filter((_, index) => !verdicts[index]).map(([tool]) => tool),
    requests: { list: cost('list'), call: cost('call') },
    buildsServer: plain.costs!.buildsServer,
    differences,
  };
}
