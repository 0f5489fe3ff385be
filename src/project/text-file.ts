import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { messageOf, UserError } from '../model/errors.js';

/** `latin1` stands for any encoding that is not valid Unicode: it gives every byte back unchanged. */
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
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding), encoding };
}

export function encode({ text, encoding }: TextFile): Buffer {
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
