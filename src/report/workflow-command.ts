// Annotations for GitHub Actions.
import fs from 'node:fs';
import path from 'node:path';
import { ancestors, relativePath } from '../project/paths.js';
import { plain } from './terminal.js';

const COMMANDS = ['error', 'warning', 'notice'] as const;
/** GitHub shows this many of each level in a step, and drops the rest without a word. */
const MOST_SHOWN = 10;

export interface Annotation {
  command: (typeof COMMANDS)[number];
  title: string;
  message: string;
  /** `file` is from `workflowPath`. Those that are undefined are left out. */
  place?: { file?: string; line?: number; endLine?: number; col?: number; endColumn?: number };
}

const data = (text: string): string => plain(text.replace(/[%\r\n]/g, encodeURIComponent));
const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);

function workflowCommand(
  command: string,
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  return `::${command} ${given.map(([key, value]) => `${key}=${property(String(value))}`).join(',')}::${data(message)}`;
}

/** Give the worst of each level first. Those that GitHub would drop are counted in the last one, and go to the log. */
export function annotationLines(annotations: Annotation[], tool: string): string[] {
  return COMMANDS.flatMap(command => {
    const all = annotations.filter(one => one.command === command);
    const rest = all.length > MOST_SHOWN ? all.splice(MOST_SHOWN - 1) : [];
    const shown = all.map(({ place, title, message }) => workflowCommand(command, { ...place, title }, message));
    if (rest.length === 0) return shown;
    const count = workflowCommand(command, { title: tool }, `${rest.length} more ${command}s are in this step's log.`);
    return [...shown, count, ...rest.map(logLine)];
  });
}

function logLine({ command, place, title, message }: Annotation): string {
  const where = place?.file === undefined ? '' : ` ${place.file}${place.line === undefined ? '' : `:${place.line}`}`;
  // The runner obeys its older form of command anywhere in a line.
  return plain(`${command}${where} ${title}: ${message.replaceAll('\n', ' ')}`).replaceAll('##[', '## [');
}

/** GitHub wants paths from the repository's root, which checkout's `path:` moves. `file` is relative to `root`. */
export function workflowPath(root: string, file: string): string {
  const marker = (folder: string): fs.Stats | undefined =>
    fs.statSync(path.join(folder, '.git'), { throwIfNoEntry: false });
  const repositories = ancestors(root).filter(marker);
  // In a submodule, `.git` is a file.
  const repository = repositories.find(folder => marker(folder)!.isDirectory()) ?? repositories[0];
  const fromTop = relativePath(repository ?? process.env.GITHUB_WORKSPACE ?? process.cwd(), path.resolve(root, file));
  return fromTop.startsWith('../') ? file : fromTop;
}
