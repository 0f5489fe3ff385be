// An edited file carries the way back to its first text, in a comment at its end. So `apply` can start from what the
// build wrote, also when an incremental build has rewritten only some of the files.
import type { DecodedSourceMap } from '@jridgewell/remapping';
import type MagicString from 'magic-string';
import { UserError } from '../../model/errors.js';
import { hashOfText } from '../../project/text-file.js';

const MARK = '\n//# mcp-aot-undo=';

/** A stretch of the edited text, as its start and length, or a text that the edit removed. */
type Piece = [start: number, length: number] | string;

export interface Undone {
  text: string;
  /** From the first text to the edited one. */
  map(): DecodedSourceMap;
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}

const checksum = (text: string): string => hashOfText(text).slice(0, 8);

/** The edited text, with the comment. */
export function withUndo(code: MagicString): string {
  const [first, edited] = [code.original, code.toString()];
  const [firstLines, editedLines] = [lineStarts(first), lineStarts(edited)];
  const movedTo = new Int32Array(first.length).fill(-1);
  code.generateDecodedMap({ hires: true }).mappings.forEach((segments, line) => {
    for (const [column, , firstLine, firstColumn] of segments)
      movedTo[firstLines[firstLine!]! + firstColumn!] = editedLines[line]! + column;
  });
  const pieces: Piece[] = [];
  for (let offset = 0; offset < first.length; offset++) {
    const [character, last] = [first[offset]!, pieces.at(-1)];
    if (Array.isArray(last) && edited[last[0] + last[1]] === character) last[1]++;
    else if (edited[movedTo[offset]!] === character) pieces.push([movedTo[offset]!, 1]);
    else if (typeof last === 'string') pieces[pieces.length - 1] = last + character;
    else pieces.push(character);
  }
  // JSON leaves two characters as they are that would end the comment.
  const json = JSON.stringify([checksum(edited), ...pieces]).replace(
    /[\u2028\u2029]/g,
    end => `\\u${end.charCodeAt(0).toString(16)}`,
  );
  return `${edited}${MARK}${json}\n`;
}

/** Undefined for a text that was never edited. `label` names the file in an error. */
export function undo(text: string, label: string): Undone | undefined {
  const start = text.lastIndexOf(MARK);
  if (start === -1) return undefined;
  const edited = text.slice(0, start);
  const comment = text.slice(start + MARK.length);
  if (!comment.startsWith(`["${checksum(edited)}"`) || !/^.*\]\s*$/.test(comment))
    throw new UserError(
      `${label}: was changed after "mcp-aot apply" had edited it. Delete the output and build it again, with "apply" as the last step.`,
    );
  const [, ...pieces] = JSON.parse(comment) as Piece[];
  const first = pieces
    .map(piece => (typeof piece === 'string' ? piece : edited.slice(piece[0], piece[0] + piece[1])))
    .join('');
  return { text: first, map: () => mapOf(pieces, edited) };
}

function mapOf(pieces: Piece[], edited: string): DecodedSourceMap {
  const starts = lineStarts(edited);
  const mappings: [number, number, number, number][][] = [[]];
  let column = 0;
  const advance = (character: string): void => {
    column = character === '\n' ? 0 : column + 1;
    if (character === '\n') mappings.push([]);
  };
  for (const piece of pieces) {
    if (typeof piece === 'string') piece.split('').forEach(advance);
    else {
      let line = starts.findLastIndex(start => start <= piece[0]);
      for (let offset = piece[0]; offset < piece[0] + piece[1]; offset++) {
        if (offset === starts[line + 1]) line++;
        mappings.at(-1)!.push([column, 0, line, offset - starts[line]!]);
        advance(edited[offset]!);
      }
    }
  }
  return { version: 3, sources: ['edited'], names: [], mappings };
}
