import { UserError } from '../model/errors.js';
import { LIMITS, MEGABYTE } from '../model/limits.js';
import { ts } from './typescript.js';

/** The last tree of each file, since `init`, a watcher and a transform all read a project more than once. */
const parsed = new Map<string, ts.SourceFile>();
const unparsable = new WeakMap<object, string>();

/** The file whose syntax error this is, if it is one. */
export function unparsableFile(error: unknown): string | undefined {
  return error instanceof UserError ? unparsable.get(error) : undefined;
}

/** `label` names the file in an error. */
export function parseSource(file: string, text: string, label: string): ts.SourceFile {
  if (parsed.get(file)?.text !== text) parsed.set(file, parse(file, text, label));
  return parsed.get(file)!;
}

function parse(file: string, text: string, label: string): ts.SourceFile {
  if (text.length > LIMITS.sourceFileMegabytes * MEGABYTE) {
    const remedy = 'Add it to "exclude" in the config if it defines no tools.';
    throw new UserError(`${label}: is over the limit of ${LIMITS.sourceFileMegabytes} MB for a source file. ${remedy}`);
  }
  const source = withinStack(label, () => {
    const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
    return ts.createSourceFile(file, text, options, true);
  });
  // The public way to get these builds a whole program.
  const [error] = (source as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
  if (!error) return source;
  const { line, character } = source.getLineAndCharacterOfPosition(error.start);
  const cause = ts.flattenDiagnosticMessageText(error.messageText, ' ');
  const refusal = UserError.at({ file: label, line: line + 1, column: character + 1 }, `syntax error: ${cause}`);
  unparsable.set(refusal, file);
  throw refusal;
}

/** Turns a stack overflow on absurdly nested code into a refusal that names the file. */
export function withinStack<Result>(label: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UserError(`${label}: is nested too deeply to read. The limit on schema depth is ${LIMITS.schemaDepth}.`);
  }
}
