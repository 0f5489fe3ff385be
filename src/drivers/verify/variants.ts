// The two forms of a build's output, each as changes to what is on disk.
import path from 'node:path';
import MagicString from 'magic-string';
import { UserError } from '../../model/errors.js';
import { hasFailed, type RunOptions } from '../../model/result.js';
import type { Entry } from '../../project/config.js';
import { isGeneratedText } from '../../project/generated/names.js';
import { relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import type { FileChange } from '../../project/write-files.js';
import { plural } from '../../report/terminal.js';
import { javaScriptIn, planApply } from '../apply/index.js';
import { OutputFile } from '../apply/output-file.js';

export interface Variants {
  /** What had compiled the folder already, in which case it is verified as it is. */
  compiledBy?: 'apply' | 'init';
  plain: FileChange[];
  compiled: FileChange[];
  /** Of JavaScript. Source maps are not counted. */
  bytesAdded: number;
}

export async function variantsOf(
  root: string,
  folder: string,
  entries: Entry[],
  options: RunOptions,
): Promise<Variants> {
  const files = javaScriptIn(folder).map(file => new OutputFile(file, relativePath(root, file)));
  const generated = files.filter(({ code }) => isGeneratedText(code));
  const removals = generated.map(({ file, stored }) => ({ file, before: stored }));
  if (files.some(({ wasEdited }) => wasEdited)) {
    const plain = files.flatMap(file => file.changes(new MagicString(file.code), folder));
    return { compiledBy: 'apply', plain, compiled: [], bytesAdded: -growthOf([...plain, ...removals]) };
  }
  let plan = await planApply({ root, entries }, folder, options);
  // The list of an entry may break rules that a build which names no entry never sees.
  if (plan.result.summary.errors > 0 && entries.length > 0) plan = await planApply({ root }, folder, options);
  const { project, result, changes } = plan;
  if (importsGenerated(project))
    return { compiledBy: 'init', plain: [], compiled: [], bytesAdded: -growthOf(removals) };
  if (hasFailed(result)) {
    const errors = result.diagnostics.filter(({ severity }) => severity === 'error');
    const cause = result.whyEmpty ?? `It finds ${plural(errors.length, 'error')}, such as: ${errors[0]?.message}`;
    throw new UserError(`${relativePath(root, folder) || '.'}: "apply" would not compile this. ${cause}`);
  }
  // A build that has overwritten the edits of `apply` leaves its generated files behind.
  return { plain: [], compiled: changes, bytesAdded: growthOf(changes) - growthOf(removals) };
}

function importsGenerated(project: Project): boolean {
  return project.sources.some(file =>
    project.specifiers(file).some(specifier => {
      const target = project.resolve(specifier, file);
      return target?.kind === 'generated' && !target.isForeign;
    }),
  );
}

function growthOf(changes: FileChange[]): number {
  return changes
    .filter(({ file }) => path.extname(file) !== '.map')
    .reduce((sum, { before, after = '' }) => sum + Buffer.byteLength(after) - Buffer.byteLength(before?.text ?? ''), 0);
}
