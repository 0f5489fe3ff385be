import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import type { Duplex } from 'node:stream';
import type { ListedTool } from '../../model/catalog.js';
import { LISTS } from '../../model/contract.js';
import { UserError } from '../../model/errors.js';
import type { JsonObject } from '../../model/json.js';
import type { Entry } from '../../project/config.js';
import { isFile, isInside, isTypeScript } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { childScript, preload, runChild } from './child-process.js';
import { askForLists, channel, type ClientKind, emptyListing, type Listing } from './conversation.js';
import type { EntryResult, Overlay, Recorded } from './job.js';
import { compareLists, compareRuns } from './variation.js';

export interface EntryRun {
  entry: Entry;
  recorded: Recorded[];
  listed: Listing;
  /** What a client with no capabilities gets, where that may be less. */
  listedPlainly?: Listing;
}

/** One attempt at running a program, with what a next one can learn from. */
export interface Trial {
  /** Absent if it did not get as far as answering. */
  listed?: Listing;
  failure?: string;
  /** The end of what it printed. */
  output: string;
  /** The variables that it read and that were not set, in that order. */
  missed: string[];
}

interface Manner {
  isSecondRun?: boolean;
  client?: ClientKind;
  observe?: (child: ChildProcess) => void;
}

const OUTPUT_CHARACTERS = 20_000;

export function entryLabel({ file, export: name }: Pick<Entry, 'file' | 'export'>): string {
  return name === undefined ? file : `${file}#${name}`;
}

/** The runs take turns, since a server may hold a port or a lock. */
export async function evaluateEntry(project: Project, entry: Entry, overlay: Overlay): Promise<EntryRun> {
  const first = await runOnce(project, entry, overlay);
  const second = await runOnce(project, entry, overlay, { isSecondRun: true }).catch(() => ({
    recorded: [],
    listed: emptyListing(),
  }));
  const mayAskOfClient = project.sources.some(file => project.mentions(file, /clientCapabilities/i));
  const plain = mayAskOfClient
    ? await runOnce(project, entry, overlay, { client: 'plain' }).catch(() => undefined)
    : undefined;
  return {
    entry,
    listedPlainly: plain?.listed,
    recorded: compareRuns(first.recorded, second.recorded, project.root),
    listed: compareListings(first.listed, second.listed, project.root),
  };
}

export async function tryEntry(project: Project, entry: Entry, overlay: Overlay): Promise<Trial> {
  const trial: Trial = { output: '', missed: [] };
  const observe = (child: ChildProcess): void => {
    const keep = (line: string): void => void (trial.output = `${trial.output}${line}\n`.slice(-OUTPUT_CHARACTERS));
    readline.createInterface(child.stderr!).on('line', keep);
    readline.createInterface(child.stdout!).on('line', line => line.includes('"jsonrpc"') || keep(line));
    readline.createInterface(child.stdio[3] as Duplex).on('line', name => trial.missed.push(name));
  };
  try {
    trial.listed = (await runOnce(project, entry, overlay, { observe })).listed;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    trial.failure = error.message;
  }
  return trial;
}

function compareListings(first: Listing, second: Listing, root: string): Listing {
  const compare = (one: JsonObject[], other: JsonObject[]): JsonObject[] =>
    compareLists(one as ListedTool[], other as ListedTool[], root);
  const [{ text } = {}] = compare([{ text: first.instructions }], [{ text: second.instructions }]);
  return {
    ...first,
    ...Object.fromEntries(LISTS.map(list => [list, compare(first[list], second[list])])),
    instructions: text as string | undefined,
  };
}

async function runOnce(
  project: Project,
  entry: Entry,
  overlay: Overlay,
  { isSecondRun = false, client, observe }: Manner = {},
): Promise<EntryRun> {
  const file = path.resolve(project.root, entry.file);
  if (!isFile(file)) throw new UserError(`${entry.file}: this entry does not exist.`);
  const isProgram = entry.export === undefined;
  const needsTypeScript = [file, ...project.sources].some(isTypeScript);
  let listed = emptyListing();
  const result = await runChild<EntryResult>({
    job: {
      root: project.root,
      isSecondRun,
      entry,
      overlay,
      linkedSources: project.sources.filter(source => !isInside(project.root, source)),
      format: project.format(file),
      needsTypeScript,
      client,
      tsconfig: project.tsconfig?.file,
    },
    label: `${entryLabel(entry)}: the entry`,
    args: [
      ...preload('preload'),
      ...(observe ? preload('missed-settings') : []),
      ...(isProgram ? [file, ...entry.args.map(String)] : [childScript('call-export')]),
    ],
    env: entry.env,
    seconds: project.config.evaluationSeconds,
    converse: async child => {
      observe?.(child);
      if (!isProgram) return;
      listed = await askOverStdio(child, client);
      (child.stdio[3] as Duplex).write('report\n');
    },
  });
  return { entry, recorded: result.recorded, listed: result.listed ?? listed };
}

function askOverStdio(child: ChildProcess, client?: ClientKind): Promise<Listing> {
  const connection = channel(message => child.stdin!.write(`${JSON.stringify(message)}\n`));
  readline.createInterface(child.stdout!).on('line', line => {
    try {
      connection.receive(JSON.parse(line));
    } catch {
      // A log line on the wrong stream.
    }
  });
  return askForLists(connection.send, client);
}
