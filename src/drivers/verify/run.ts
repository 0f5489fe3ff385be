// Runs an entry in the copy, under the limits of any entry.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { openProgram, outline } from '../../compiler/1-discover/index.js';
import { childScript, preload, runChild } from '../../compiler/2-evaluate/child-process.js';
import { entryLabel } from '../../compiler/2-evaluate/entries.js';
import type { Overlay } from '../../compiler/2-evaluate/job.js';
import { overlayFor } from '../../compiler/2-evaluate/overlay.js';
import { UserError } from '../../model/errors.js';
import type { Entry } from '../../project/config.js';
import { ownFile } from '../../project/paths.js';
import { Project } from '../../project/project.js';
import type { Copy } from './copy.js';
import type { Observation, Question } from './observation.js';

export interface Conditions {
  /** Gives it another clock, other random numbers and another account. */
  isSecondRun?: boolean;
  /** Runs it under `MCP_AOT=off`. */
  isOff?: boolean;
}

export type Run = (entry: Entry, question: Question, conditions?: Conditions) => Promise<Observation>;

export function runnerFor(root: string, copy: Copy): Run {
  // With no sources, the overlay wires nothing, and only stands in for the modules of other runtimes.
  const project = new Project({ root, include: [] }, []);
  const inCopy = copy.pathOf(root);
  const overlay: Overlay = {
    ...overlayFor(project, outline(openProgram(project))),
    root: inCopy,
    outDir: path.join(inCopy, '.stubs'),
  };
  const url = pathToFileURL(ownFile('dist/drivers/verify/child/observer.js')).href;

  return (entry, question, { isSecondRun = false, isOff } = {}) => {
    const file = path.resolve(inCopy, entry.file);
    const format = project.format(path.resolve(root, entry.file));
    const main = entry.export === undefined ? [file, ...entry.args.map(String)] : [childScript('call-export')];
    return runChild<Observation>({
      job: {
        root: inCopy,
        isSecondRun,
        entry,
        overlay,
        linkedSources: [],
        format,
        needsTypeScript: false,
        observer: { url, question },
      },
      label: `${entryLabel(entry)}: the entry`,
      args: [...preload('preload'), ...main],
      env: { ...entry.env, ...(isOff && { MCP_AOT: 'off' }) },
      seconds: project.config.evaluationSeconds,
    }).catch((error: unknown) => {
      throw error instanceof UserError ? new UserError(copy.withOriginalPaths(error.message)) : error;
    });
  };
}
