import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import type { Duplex } from 'node:stream';
import type { ListedTool } from '../../model/catalog.js';
import { UserError } from '../../model/errors.js';
import { isJsonObject } from '../../model/json.js';
import type { Entry } from '../../project/config.js';
import { isFile, isInside, isTypeScript } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { childScript, preload, runChild } from './child-process.js';
import { askForLists, channel, type Listing } from './conversation.js';
import type { EntryResult, Overlay, Recorded } from './job.js';
import { compareLists, compareRuns } from './variation.js';

export interface EntryRun {
  entry: Entry;
  recorded: Recorded[];
  listed: ListedTool[];
  /** The error with which it answered `tools/list`. */
  listFailure?: string;
}

export function entryLabel({ file, export: name }: Entry): string {
  return name === undefined ? file : `${file}#${name}`;
}

/** The two runs take turns, since a server may hold a port or a lock. */
export async function evaluateEntry(project: Project, entry: Entry, overlay: Overlay): Promise<EntryRun> {
  const first = await runOnce(project, entry, overlay, false);
  const second = await runOnce(project, entry, overlay, true).catch(() => ({ recorded: [], listed: [] }));
  return {
    ...first,
    recorded: compareRuns(first.recorded, second.recorded, project.root),
    listed: compareLists(first.listed, second.listed, project.root),
  };
}

async function runOnce(project: Project, entry: Entry, overlay: Overlay, isSecondRun: boolean): Promise<EntryRun> {
  const file = path.resolve(project.root, entry.file);
  if (!isFile(file)) throw new UserError(`${entry.file}: this entry does not exist.`);
  const isProgram = entry.export === undefined;
  const needsTypeScript = [file, ...project.sources].some(isTypeScript);
  let listed: Listing = { tools: [] };
  const result = await runChild<EntryResult>({
    job: {
      root: project.root,
      isSecondRun,
      entry,
      overlay,
      linkedSources: project.sources.filter(source => !isInside(project.root, source)),
      format: project.format(file),
      needsTypeScript,
      tsconfig: project.tsconfig?.file,
    },
    label: `${entryLabel(entry)}: the entry`,
    args: [...preload('preload'), ...(isProgram ? [file, ...entry.args.map(String)] : [childScript('call-export')])],
    env: entry.env,
    seconds: project.config.evaluationSeconds,
    converse: async child => {
      if (!isProgram) return;
      listed = await askOverStdio(child);
      (child.stdio[3] as Duplex).write('report\n');
    },
  });
  const isTool = (tool: unknown): tool is ListedTool => isJsonObject(tool) && typeof tool.name === 'string';
  const { tools, failure } = result.listed ?? listed;
  return { entry, recorded: result.recorded, listed: tools.filter(isTool), listFailure: failure };
}

function askOverStdio(child: ChildProcess): Promise<Listing> {
  const connection = channel(message => child.stdin!.write(`${JSON.stringify(message)}\n`));
  readline.createInterface(child.stdout!).on('line', line => {
    try {
      connection.receive(JSON.parse(line));
    } catch {
      // A log line on the wrong stream.
    }
  });
  return askForLists(connection.send);
}
