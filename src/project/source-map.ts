// The comment at the end of a compiled file that leads to its source map.
import path from 'node:path';
import { unescape } from 'node:querystring';
import { isFile } from './paths.js';
import { readTextFile } from './text-file.js';

export interface MapComment {
  /** Where the comment starts. The file's code is all that comes before. */
  start: number;
  /** The map's own file. Absent for a map that is inline. */
  file?: string;
  /** Absent if the file is missing, or the map is served from elsewhere. */
  json?: string;
}

export function findMapComment(text: string, file: string): MapComment | undefined {
  const start = text.lastIndexOf('//# sourceMappingURL=');
  const url = start === -1 ? undefined : /^[^=]+=(\S+)\s*$/.exec(text.slice(start))?.[1];
  if (url === undefined || !/[\n;]/.test(text[start - 1] ?? '\n')) return undefined;
  const inline = /^data:[^,]*;base64,/.exec(url)?.[0];
  if (inline) return { start, json: Buffer.from(url.slice(inline.length), 'base64').toString() };
  const own = path.resolve(path.dirname(file), unescape(url));
  return isFile(own) ? { start, file: own, json: readTextFile(own)?.text } : { start };
}

export function inlineMapComment(json: string): string {
  return `//# sourceMappingURL=data:application/json;base64,${Buffer.from(json).toString('base64')}\n`;
}
