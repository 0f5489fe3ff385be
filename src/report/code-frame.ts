import { codeFrameColumns } from '@babel/code-frame';
import type { Range } from '../model/location.js';
import { plain } from './terminal.js';

const FRAME_WIDTH = 160;

/** The line of a place, with one line above and one below. */
export function codeFrame(source: string, place: Pick<Range, 'line' | 'column'> & Partial<Range>): string {
  const { line, column, endLine, endColumn = column } = place;
  // A long line is cut to the part around the place.
  const shift = column > FRAME_WIDTH - 20 ? column - 40 : 0;
  const lines = source.split(/\r\n|[\n\r\u2028\u2029]/, line + 2);
  const shown = lines.map((text, index) => (index < line - 3 ? '' : plain(text.slice(shift, shift + FRAME_WIDTH))));
  const start = { line, column: column - shift };
  const end = endLine === line ? { line, column: Math.min(endColumn - shift, FRAME_WIDTH) } : undefined;
  return `${codeFrameColumns(shown.join('\n'), { start, end }, { linesAbove: 1, linesBelow: 1 })}\n`;
}
