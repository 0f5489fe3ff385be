import { relativePath } from '../../../project/paths.js';
import { realFolder } from '../../../project/project.js';
import { writeFiles } from '../../../project/write-files.js';
import { plain, withProgress } from '../../../report/terminal.js';
import { changesOf, documentsIn } from '../../docs/index.js';
import { readContracts } from '../../sources/index.js';
import { EXIT, reportingInterrupts } from '../exit.js';
import { commandFor } from '../open-project.js';
import type { DocsFlags } from '../usage/docs.js';

export async function docs(dir: string, { check, ...flags }: DocsFlags): Promise<number> {
  const root = realFolder(dir);
  const command = commandFor('docs', dir);
  const documents = documentsIn(root);
  const reading = await reportingInterrupts(() =>
    withProgress(onProgress => readContracts(dir, flags, { onProgress, command })),
  );
  for (const remark of reading.remarks ?? []) console.error(remark);
  const changes = changesOf(documents, reading);
  if (!check) writeFiles(root, changes);
  for (const { file } of documents) {
    const name = plain(relativePath(root, file));
    if (!changes.some(change => change.file === file)) console.log(`${name} is up to date.`);
    else console.log(check ? `${name} is stale. Run this command without --check.` : `Updated ${name}.`);
  }
  return check && changes.length > 0 ? EXIT.findings : EXIT.done;
}
