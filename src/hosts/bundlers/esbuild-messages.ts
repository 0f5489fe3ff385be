import path from 'node:path';
import type { OnStartResult, PartialMessage } from 'esbuild';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { UserError } from '../../model/errors.js';
import type { CompileResult } from '../../model/result.js';
import { relativePath } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';

export interface Folders {
  root: string;
  /** esbuild's working folder, from which it shows paths. */
  working: string;
}

function located({ root, working }: Folders, file: string, line: number, column: number): PartialMessage['location'] {
  const absolute = path.resolve(root, file);
  const lineText = readTextFile(absolute)?.text.split(/\r\n|[\n\r\u2028\u2029]/)[line - 1] ?? '';
  // esbuild counts columns in bytes, from zero.
  return {
    file: relativePath(working, absolute),
    line,
    column: Buffer.byteLength(lineText.slice(0, column - 1)),
    lineText,
  };
}

/** esbuild has no level below a warning, so `not-compiled` is one. The config can turn it off. */
export function messagesOf({ diagnostics, whyEmpty }: CompileResult, folders: Folders): Required<OnStartResult> {
  const toMessage = ({ rule, message, file, line, column }: Diagnostic): PartialMessage => ({
    text: `${message} (${rule})`,
    location: located(folders, file, line, column),
  });
  return {
    errors: diagnostics.filter(({ severity }) => severity === 'error').map(toMessage),
    warnings: [
      ...diagnostics.filter(({ severity }) => severity !== 'error').map(toMessage),
      ...(whyEmpty ? [{ text: whyEmpty }] : []),
    ],
  };
}

export function failureMessage(error: UserError, folders: Folders): PartialMessage {
  if (!error.located) return { text: error.message };
  const { file, line, column = 1 } = error.located.place;
  return { text: error.located.text, location: located(folders, file, line, column) };
}
