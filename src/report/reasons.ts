// The words for every reason why a schema is left to run time.
import type { Catalog } from '../model/catalog.js';
import { type EntryAdvice, needsEntry, type Reason } from '../model/reasons.js';
import { plural } from './terminal.js';

const RUN_INIT = 'Run "mcp-aot init", or build with the esbuild plugin.';
const CALL_PRECOMPILE = 'Call precompile(server) from the generated folder where the server is handed to you.';
const KEEP_IN_CONSTANT = 'Keep it in a module constant, so that it is converted once per process.';

export interface Explanation {
  /** Completes "Left to run time: …". */
  cause: string;
  remedy: string;
}

export function explain(reason: Reason, advice: EntryAdvice | undefined): Explanation {
  switch (reason.code) {
    case 'unresolved':
      return { cause: reason.cause, remedy: explainEntryAdvice(advice) };
    case 'threw':
      return {
        cause: `evaluating it apart from the server threw: ${reason.message}`,
        remedy: explainEntryAdvice(advice),
      };
    case 'unsupported-sdk':
      return {
        cause: 'this version of the SDK is not supported',
        remedy: 'Use @modelcontextprotocol/sdk 1.29 or later, or @modelcontextprotocol/server 2.',
      };
    case 'varies':
      return {
        cause:
          'its JSON differs from one run to the next, as a value from the clock or a path on this machine makes it',
        remedy: 'Fill that value in the handler instead.',
      };
    case 'reads-environment':
      return {
        cause: `it reads ${reason.expression}, and was compiled only for an empty environment`,
        remedy: 'Name an entry for each configuration that you deploy.',
      };
    case 'not-comparable':
      return {
        cause: 'it holds a value or a schema class that cannot be compared with the build',
        remedy: KEEP_IN_CONSTANT,
      };
    case 'not-zod':
      return { cause: 'only zod schemas are compiled', remedy: KEEP_IN_CONSTANT };
    case 'opaque-options':
      return {
        cause: 'its options hold a function, a schema, a registry or the openAi target',
        remedy: 'Pass plain options, and edit the result instead.',
      };
    case 'not-plain-json':
      return {
        cause: 'its result holds a value that JSON cannot, such as a date',
        remedy: 'Write that value as a string or a number.',
      };
    case 'call-unwired':
      return { cause: 'it does not go through the generated folder', remedy: RUN_INIT };
    case 'server-unwired':
      return { cause: `the server built at ${reason.at} does not use the generated folder`, remedy: RUN_INIT };
    case 'no-server':
      return { cause: 'no McpServer is built in the sources', remedy: CALL_PRECOMPILE };
    case 'server-of-dependency':
      return { cause: 'its server is built by a dependency', remedy: CALL_PRECOMPILE };
    case 'own-require':
      return {
        cause: `${reason.specifier} is loaded at ${reason.at} by the file's own \`require\``,
        remedy: 'Load it with an import declaration.',
      };
    case 'converted-by-dependency':
      return {
        cause: 'a dependency converts it and lists it, without McpServer',
        remedy: "It was checked, but only the project's own calls can be compiled.",
      };
  }
}

function explainEntryAdvice(advice: EntryAdvice | undefined): string {
  if (!advice) return 'Name an entry, so that the server is run once to find it.';
  if (advice.code === 'add-another-entry') return 'No entry reached it: add one for the configuration that does.';
  const { command, entry } = advice;
  const argument = entry === undefined ? '<file>[#export]' : /^[\w./#-]+$/.test(entry) ? entry : `"${entry}"`;
  return `To run the server once and find it: mcp-aot ${command} --entry ${argument}`;
}

/** Why having no findings proves nothing. No entry helps where every registration has another remedy. */
export function explainEmpty({ registrations, entryAdvice }: Catalog, sourceFiles: number): string {
  const reasons = registrations.flatMap(({ unreached }) => unreached ?? []);
  const remedy =
    reasons.length === 0 || reasons.some(needsEntry)
      ? explainEntryAdvice(entryAdvice)
      : explain(reasons[0]!, entryAdvice).remedy;
  return `Not one tool could be checked in ${plural(sourceFiles, 'source file')}. ${remedy}`;
}
