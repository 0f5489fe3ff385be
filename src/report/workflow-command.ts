import path from 'node:path';
import { relativePath } from '../project/paths.js';
import { plain } from './terminal.js';

const data = (text: string): string => plain(text.replace(/[%\r\n]/g, encodeURIComponent));
const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);

/** A line that GitHub Actions shows as an annotation. Properties that are undefined are left out. */
export function workflowCommand(
  command: string,
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  return `::${command} ${given.map(([key, value]) => `${key}=${property(String(value))}`).join(',')}::${data(message)}`;
}

/** GitHub wants paths from the repository's root, which is where a job starts. `file` is relative to `root`. */
export function workflowPath(root: string, file: string): string {
  const fromBase = relativePath(process.env.GITHUB_WORKSPACE ?? process.cwd(), path.resolve(root, file));
  return fromBase.startsWith('../') ? file : fromBase;
}
