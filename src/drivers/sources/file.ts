// The contract of a saved list, with places in that file.
import path from 'node:path';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { type JsonPath, savedContract } from '../../contract/saved-contract.js';
import { resultOfTranscript } from '../../contract/transcript.js';
import { UserError } from '../../model/errors.js';
import type { Location, Range } from '../../model/location.js';
import { readJsonFile } from '../../project/json-file.js';
import { relativePath } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';
import type { Part, Reading } from './reading.js';

/** `file` is as the user named it. Places are given from `root`. */
export function readSavedList(file: string, root = process.cwd()): Reading {
  const stored = readTextFile(file);
  if (!stored) throw new UserError(`${file}: no such file.`);
  if (stored.encoding === 'latin1') throw new UserError(`${file}: is not valid UTF-8. Save it as UTF-8.`);
  const text = stored.text.replace(/^\uFEFF/, '');
  const { json, isTranscript } = parse(text, file);
  const { contract, paths } = savedContract(json, file);
  const shown = relativePath(root, path.resolve(file));
  const rangeAt = isTranscript ? (): Location => ({ file: shown, line: 1, column: 1 }) : rangesIn(text, shown);
  const locate: Part['locate'] = (item, pointer) => rangeAt(paths.get(item) ?? [], pointer);
  // Places need a second, slower parse, which a comparison without changes does without.
  for (const item of paths.keys())
    Object.defineProperty(item, 'location', { enumerable: true, get: (): Location | undefined => locate(item, []) });
  return { root, parts: [{ contract, root, locate, label: file }] };
}

function parse(text: string, file: string): { json: unknown; isTranscript?: boolean } {
  if (text.trim() === '') throw new UserError(`${file}: is empty.`);
  try {
    return { json: JSON.parse(text) };
  } catch {
    const json = resultOfTranscript(text);
    // This reader is far slower, but takes comments, and says where a fault is.
    return json ? { json, isTranscript: true } : { json: readJsonFile(file, file) };
  }
}

/** A member is shown by its key, and an entry as a whole by its name. */
function rangesIn(text: string, file: string): (entry: JsonPath, pointer: string[]) => Range {
  let tree: Node | undefined;
  let lineStarts: number[] | undefined;
  return (entry, pointer) => {
    tree ??= parseTree(text, [], { allowTrailingComma: true })!;
    lineStarts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), match => match.index + match[0].length)];
    let node = findNodeAtLocation(tree, [...entry]) ?? tree;
    for (const step of pointer.length > 0 ? pointer : ['name']) {
      const next = findNodeAtLocation(node, [node.type === 'array' ? Number(step) : step]);
      if (!next) break;
      node = next;
    }
    const { offset, length } = node.parent?.type === 'property' ? node.parent.children![0]! : { ...node, length: 1 };
    const line = lineStarts.findLastIndex(start => start <= offset) + 1;
    const column = offset - lineStarts[line - 1]! + 1;
    return { file, line, column, endLine: line, endColumn: column + length };
  };
}
