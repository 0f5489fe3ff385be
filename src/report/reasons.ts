// The words for every reason why a schema is left to run time.
import type { Catalog } from '../model/catalog.js';
import { NOUNS } from '../model/contract.js';
import { LIMITS } from '../model/limits.js';
import { type Cause, type EntryAdvice, type Gap, needsEntry, type Reason } from '../model/reasons.js';
import { plural } from './terminal.js';

const RUN_INIT = 'Run "mcp-aot init", or build with the esbuild plugin.';
const CALL_PRECOMPILE = 'Call precompile(server) from the generated folder where the server is handed to you.';
const KEEP_IN_CONSTANT = 'Keep it in a module constant, so that it is converted once per process.';
/** The commands that have the flag `--run`. */
const TAKE_RUN = ['check', 'list', 'diff'];

export interface Explanation {
  /** Completes "Left to run time: …". */
  cause: string;
  remedy: string;
}

export function explain(reason: Reason, advice: EntryAdvice | undefined): Explanation {
  switch (reason.code) {
    case 'unresolved':
      return {
        cause: explainCause(reason.cause),
        remedy: needsEntry(reason)
          ? explainEntryAdvice(advice)
          : 'Install or build what is missing. If only your bundler can resolve it, use the plugin.',
      };
    case 'threw':
      return {
        cause: `evaluating it apart from the server threw: ${reason.message}`,
        remedy: explainEntryAdvice(advice),
      };
    case 'unsupported-sdk':
      return {
        cause: 'this version of the SDK cannot be compiled',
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
    case 'assumes-default':
      return {
        cause: `it reads ${reason.expression}, and was compiled only for the default that stands in for that`,
        remedy: 'Name an entry for each configuration that you deploy.',
      };
    case 'converter-defaults':
      return {
        cause: `zod-to-json-schema's defaultOptions are changed at ${reason.at}, so zod 3 schemas are converted on each list`,
        remedy: 'Use "portable": { "inlineRefs": true } in the config instead.',
      };
    case 'ambiguous':
      return {
        cause: 'another schema looks the same but converts to other JSON',
        remedy: 'Check for two installed copies of zod or of a converter, or for a converter that is patched.',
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
    case 'call-not-editable':
      return {
        cause: `the converter is called at ${reason.at}, which is in another package or a git-ignored file`,
        remedy: 'A bundler plugin compiles it, if the bundle takes that file in.',
      };
    case 'server-unwired':
      return { cause: `the server built at ${reason.at} does not use the generated folder`, remedy: RUN_INIT };
    case 'server-not-editable':
      return {
        cause: `the server built at ${reason.at} is in another package or a git-ignored file, and does not use generated code`,
        remedy: `Run "mcp-aot init" at the workspace's root, or call precompile(server).`,
      };
    case 'table-unimported':
      return {
        cause: 'another package builds the server, and this one does not import its generated schemas',
        remedy: RUN_INIT,
      };
    case 'table-dropped':
      return {
        cause: 'package.json has "sideEffects", which lets a bundler drop the import of the generated schemas',
        remedy: 'List the generated folder in "sideEffects".',
      };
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

function explainCause(cause: Cause): string {
  switch (cause.kind) {
    case 'parameter':
      return `it depends on the parameter ${cause.code} at ${cause.at}`;
    case 'assigned':
    case 'changed':
      return `${cause.code} is ${cause.kind} at ${cause.at}`;
    case 'no-value':
      return `${cause.code} at ${cause.at} has no value at build time`;
    case 'circular':
      return 'it reads a value that depends on itself';
    case 'unsupported':
      return `it needs ${cause.code} at ${cause.at}`;
    case 'import-missing':
      return `the import ${JSON.stringify(cause.specifier)} at ${cause.at} cannot be found`;
    case 'bundled':
      return `${cause.file} is a bundle with its own copy of ${cause.libraries.join(' and ')}, which only its sources or a run can get past`;
    case 'needs-loader':
      return `it imports ${cause.file}, which needs a bundler's loader`;
    case 'converter-throws':
      return `the converter throws (${cause.message})`;
    case 'threw':
      return `evaluating it apart from the server threw: ${cause.message}`;
    case 'spread':
      return 'its arguments are spread';
    case 'syntax':
      return 'it uses syntax that cannot run apart from its file';
    case 'effects':
      return 'it would run code that no schema needs';
    case 'empty-loop':
      return 'it is in a loop over something that is empty at build time';
    case 'long-loop':
      return `it is in a loop of over ${LIMITS.toolsPerCall} rounds`;
  }
}

export function explainGap(gap: Gap): string {
  switch (gap.code) {
    case 'server-escapes':
      return `The server is passed to ${gap.callee} at ${gap.at}, which may add tools.`;
    case 'list-replaced':
      return `The list handler is replaced at ${gap.at}; tools.json and the rules see the schemas before that.`;
    case 'updated':
      return `A registration is updated at ${gap.at} while the server starts, and is shown as it was before.`;
    case 'found-by-shape':
      return `The tools registered at ${gap.at} were found by their shape, so the server may list only some of them.`;
    case 'uncounted':
      return `The call at ${gap.at} may register any number of tools.`;
    case 'list-failed':
      return `The ${NOUNS[gap.list]}s of ${gap.at} could not all be listed: ${JSON.stringify(gap.message)}.`;
    case 'more-pages':
      return `${gap.at} is one page of a longer list. "mcp-aot list --format mcp" saves every page.`;
    case 'saved-in-part':
      return `${gap.at} says that not everything was known when it was saved.`;
    case 'saved-before-handler':
      return `${gap.at} holds the tools as they were before the server's own list handler edited them.`;
  }
}

export function explainEntryAdvice(advice: EntryAdvice | undefined): string {
  if (!advice) return 'Name an entry, so that the server is run once to find it.';
  if (advice.code === 'add-another-entry') return 'No entry reached it: add one for the configuration that does.';
  if (advice.code === 'entry-list-failed')
    return `The entry ${advice.entry} answered tools/list with the error ${JSON.stringify(advice.message)}. An entry has no network and none of your variables. If the list needs those, ask the server with --server "<command>".`;
  const { command, entry, isProgram } = advice;
  if (entry === undefined)
    return `To find it, write a file that exports the server without starting it, and run: mcp-aot ${command} --entry <file>#<export>`;
  const named = `mcp-aot ${command} --entry ${/^[\w./#-]+$/.test(entry) ? entry : `"${entry}"`}`;
  if (!isProgram) return `To run the server once and find it: ${named}`;
  return TAKE_RUN.includes(command.split(' ')[0]!)
    ? `To run ${entry} once and find it: mcp-aot ${command} --run`
    : `Run the server once to find it. If it needs settings, "mcp-aot list --run" prints an entry that has them. Otherwise: ${named}`;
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
