import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { messageOf, UserError } from '../model/errors.js';

/** `latin1` stands for UTF-8 with stray bytes of any other encoding. Each is held as a lone surrogate, and written back. */
export type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1';

export interface TextFile {
  /** With its byte-order mark, if it has one. */
  text: string;
  encoding: Encoding;
}

/** Undefined if there is no such file. */
export function readTextFile(file: string, label = file): TextFile | undefined {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw new UserError(`${label}: cannot be read: ${systemCause(error)}.`);
  }
  const mark = bytes.length >= 2 && bytes.length % 2 === 0 ? bytes.readUInt16BE(0) : 0;
  if (mark === 0xfffe) return { text: bytes.toString('utf16le'), encoding: 'utf16le' };
  if (mark === 0xfeff) return { text: bytes.swap16().toString('utf16le'), encoding: 'utf16be' };
  if (isUtf8(bytes)) return { text: bytes.toString(), encoding: 'utf8' };
  return { text: bytes.toString('latin1').replace(/[\x80-\xff]+/g, decodeRun), encoding: 'latin1' };
}

/** Node reads the rest of such a file as UTF-8, so one stray byte must not change what the other characters mean. */
function decodeRun(run: string): string {
  const bytes = Buffer.from(run, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : Array.from(bytes, byte => String.fromCharCode(0xdc00 + byte)).join('');
}

export function encode({ text, encoding }: TextFile): Buffer {
  if (encoding === 'latin1')
    return Buffer.concat(
      text.split(/([\udc80-\udcff]+)/u).map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')),
    );
  return encoding === 'utf16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, encoding);
}

/** Node's message for a failed file operation, without the call and the absolute path. */
export function systemCause(error: unknown): string {
  return messageOf(error).replace(/^(\w+): (.+?), \w+( '.*)?$/s, '$2 ($1)');
}

export function lineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function hashOfText(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}
