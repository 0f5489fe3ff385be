import type { PartialMessage } from 'esbuild';
import { relativePath } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';
import { plain } from '../../report/terminal.js';
import type { Message } from './session.js';

/** `working` is esbuild's working folder, from which it shows paths. */
export function esbuildMessage({ text, place }: Message, working: string): PartialMessage {
  if (!place) return { text };
  const source = readTextFile(place.file)?.text.split(/\r\n|[\n\r\u2028\u2029]/)[place.line - 1] ?? '';
  // esbuild counts columns in bytes, from zero.
  const column = Buffer.byteLength(plain(source.slice(0, place.column - 1)));
  return {
    text,
    location: { file: plain(relativePath(working, place.file)), line: place.line, column, lineText: plain(source) },
  };
}
