// Runs the pipeline on a commit, in a temporary folder.
import fs from 'node:fs';
import path from 'node:path';
import { onExit } from 'signal-exit';
import type { Note } from '../../contract/report.js';
import { UserError } from '../../model/errors.js';
import { CONFIG_FILE } from '../../project/config.js';
import { readJsonFile } from '../../project/json-file.js';
import { isSourceFile } from '../../project/paths.js';
import { cannotWrite, causeOf, createTemporaryFolder, isDiskFull } from '../../project/temporary-folder.js';
import { noteText, PLAIN_QUOTING } from '../../report/diff/wording.js';
import { entriesOf } from '../cli/open-project.js';
import { borrowModules } from './borrow-modules.js';
import { type EvaluationOptions, evaluatedSnapshot } from './evaluated.js';
import { checkOut, repositoryOf, resolveCommit } from './git.js';
import type { Snapshot } from './snapshot.js';
import { otherVersions } from './versions.js';

/** The snapshot can locate fields only until `use` has ended. `root` is a real path. */
export async function withCommitted<Result>(
  root: string,
  ref: string,
  options: EvaluationOptions,
  use: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const repository = repositoryOf(root, ref);
  const commit = resolveCommit(repository, ref);
  const temporary = createTemporaryFolder('mcp-aot-base-');
  const cleanUp = (): void => fs.rmSync(temporary, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(cleanUp);
  // The whole path is kept, so that packages installed above the repository have their place too.
  const inCopy = (original: string): string => path.join(temporary, original.slice(path.parse(original).root.length));
  const notes: Note[] = [];

  async function evaluate(): Promise<Snapshot> {
    options.onProgress?.(`Checking out ${ref}`);
    const { files, missing } = checkOut(repository, commit, inCopy(repository));
    if (missing.some(isSourceFile)) throw new UserError(`git cannot give the file ${missing.find(isSourceFile)}.`);
    if (missing.length > 0) notes.push({ code: 'files-missing', files: missing });
    if (!fs.existsSync(inCopy(root))) throw new UserError(`it has no folder ${path.relative(repository, root)}.`);
    borrowModules(repository, files, inCopy);
    lendConfig(root, inCopy(root));
    notes.push(...otherVersions(inCopy(root), root));
    const entry = entriesOf(root, options).map(
      ({ file, export: name }) => inCopy(path.resolve(root, file)) + (name ? `#${name}` : ''),
    );
    const { offers, notes: more } = await evaluatedSnapshot(inCopy(root), 'base', { ...options, entry });
    const folders = offers.map(({ folder }) => path.join(root, folder));
    return { offers, notes: [...notes, ...folders.flatMap(folder => otherVersions(inCopy(folder), folder)), ...more] };
  }

  function explain(error: unknown): never {
    if (isDiskFull(error)) throw cannotWrite(causeOf(error));
    if (!(error instanceof UserError)) throw error;
    const cause = error.message.replaceAll(inCopy(root) + path.sep, '').replaceAll(temporary, '');
    const advice =
      'Only its committed files are used. If it needs a build step, give --base a tool list saved from it.';
    const lines = [...notes.map(note => noteText(note, PLAIN_QUOTING)), advice];
    throw new UserError([`The base, ${ref}, could not be evaluated: ${cause}`, ...lines].join('\n'));
  }

  try {
    return await use(await evaluate().catch(explain));
  } finally {
    forget();
    cleanUp();
  }
}

/** A base from before the config is read as the head is. What changes the list, such as a batch cap, is not lent. */
function lendConfig(head: string, base: string): void {
  const config = readJsonFile(path.join(head, CONFIG_FILE), CONFIG_FILE);
  const file = path.join(base, CONFIG_FILE);
  if (!config || fs.lstatSync(file, { throwIfNoEntry: false })) return;
  const { include, exclude, entries, evaluationSeconds } = config;
  const text = JSON.stringify({ include, exclude, entries, evaluationSeconds });
  if (text !== '{}') fs.writeFileSync(file, text);
}
