// One JavaScript file of a build's output, with its source map.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import remapping, { type SourceMapInput } from '@jridgewell/remapping';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type MagicString from 'magic-string';
import { messageOf, UserError } from '../../model/errors.js';
import type { JsonObject } from '../../model/json.js';
import type { Location } from '../../model/location.js';
import { isFile, isInside } from '../../project/paths.js';
import { findMapComment, inlineMapComment, type MapComment } from '../../project/source-map.js';
import { readTextFile, type TextFile } from '../../project/text-file.js';
import type { FileChange } from '../../project/write-files.js';
import { undo, type Undone, withUndo } from './undo.js';

export class OutputFile {
  readonly file: string;
  /** The code as the build wrote it, without the comment that names its map. */
  readonly code: string;
  readonly stored: TextFile;
  private readonly label: string;
  private readonly comment: MapComment | undefined;
  private readonly undone: Undone | undefined;
  private traced: TraceMap | undefined;

  constructor(file: string, label: string) {
    this.file = file;
    this.label = label;
    this.stored = readTextFile(file, label)!;
    this.comment = findMapComment(this.stored.text, file);
    const present = this.stored.text.slice(0, this.comment?.start);
    this.undone = undo(present, label);
    this.code = this.undone?.text ?? present;
  }

  get wasEdited(): boolean {
    return this.undone !== undefined;
  }

  /** What to write so that the file holds this edit of its code, and its map still leads to the sources. */
  changes(edited: MagicString, folder: string): FileChange[] {
    const { file, stored, comment } = this;
    const code = edited.hasChanged() ? withUndo(edited) : this.code;
    if (code === stored.text.slice(0, comment?.start)) return [];
    const ending = comment ? stored.text.slice(comment.start) : '';
    if (!comment?.json || (comment.file && !isInside(folder, comment.file)))
      return [{ file, before: stored, after: code + ending }];
    const map = this.chained([edited.generateDecodedMap({ source: 'first', hires: 'boundary' }) as SourceMapInput]);
    if (!comment.file) return [{ file, before: stored, after: code + inlineMapComment(map) }];
    return [
      { file, before: stored, after: code + ending },
      { file: comment.file, before: readTextFile(comment.file), after: map },
    ];
  }

  /** Where a place in the code was written. The file is absolute. */
  origin(line: number, column: number): Location | undefined {
    if (!this.comment?.json) return undefined;
    this.traced ??= new TraceMap(this.chained([]), pathToFileURL(this.comment.file ?? this.file).href);
    const found = originalPositionFor(this.traced, { line, column: column - 1 });
    const file = found.source?.startsWith('file:') ? path.normalize(fileURLToPath(found.source)) : undefined;
    return file && isFile(file) ? { file, line: found.line!, column: found.column! + 1 } : undefined;
  }

  /** The map from the given edits of the code, or from the code itself, to the sources. */
  private chained(edits: SourceMapInput[]): string {
    const { json, file } = this.comment!;
    try {
      const present = JSON.parse(json!.replace(/^\uFEFF/, '')) as JsonObject;
      const chain = [...edits, ...(this.undone ? [this.undone.map()] : []), present as unknown as SourceMapInput];
      const { sourcesContent, ...map } = JSON.parse(remapping(chain, () => null).toString()) as JsonObject;
      return JSON.stringify({ ...map, file: present.file, ...(present.sourcesContent ? { sourcesContent } : {}) });
    } catch (error) {
      throw new UserError(
        `${this.label}: its source map${file ? ` ${path.basename(file)}` : ''} cannot be read: ${messageOf(error)}`,
      );
    }
  }
}
