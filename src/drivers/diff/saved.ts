import path from 'node:path';
import type { Side } from '../../contract/changes.js';
import { savedList } from '../../contract/saved-list.js';
import { UserError } from '../../model/errors.js';
import { readJsonFile } from '../../project/json-file.js';
import { relativePath } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';
import type { Offer, Snapshot } from './snapshot.js';

/** `file` is as the user named it, and its places are given from `root`. */
export function savedSnapshot(file: string, side: Side, root: string): Snapshot {
  const stored = readTextFile(file);
  if (!stored) throw new UserError(`${file}: no such file.`);
  if (stored.encoding === 'latin1') throw new UserError(`${file}: is not valid UTF-8. Save it as UTF-8.`);
  const text = stored.text.replace(/^\uFEFF/, '');
  const { hasMorePages, isPartial, ...contract } = savedList(parse(text, file), file);
  const lines = linesOfNames(text);
  const shown = relativePath(root, path.resolve(file));
  const offer: Offer = {
    ...contract,
    folder: '',
    blindSpots: isPartial ? [{ subject: 'tool' }] : [],
    mayHide: () => true,
    locate: (_, name) => ({ file: shown, line: lines.get(JSON.stringify(name)) ?? 1, column: 1, side }),
  };
  return { offers: [offer], notes: hasMorePages ? [{ code: 'more-pages', file }] : [] };
}

function parse(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // This reader is far slower, but says where the fault is.
    return readJsonFile(file, file);
  }
}

/** The line of each `"name": "…"`, by the name's JSON text. */
function linesOfNames(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  let line = 1;
  for (const [, name] of text.matchAll(/\r\n?|\n|"name"[ \t]*:[ \t]*("[^"\r\n]*")/g)) {
    if (name === undefined) line++;
    else if (!lines.has(name)) lines.set(name, line);
  }
  return lines;
}
