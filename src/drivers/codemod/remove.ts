// Works out everything that `remove` would change, and writes nothing.
import path from 'node:path';
import { UserError } from '../../model/errors.js';
import { CONFIG_FILE } from '../../project/config.js';
import { MODULES } from '../../project/generated/names.js';
import { outDirChanges } from '../../project/generated/out-dir.js';
import { readJsonFile } from '../../project/json-file.js';
import type { Project } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import type { FileChange } from '../../project/write-files.js';
import { removeStep } from '../../rewrite/scripts.js';
import { jsonChange, sourceChanges } from './changes.js';
import { Formatters } from './formatters.js';
import { dependsOnMcpAot } from './install-command.js';
import { unwireSources } from './source-edits.js';

export interface RemovePlan {
  /** Deletions come last, so that no source ever imports a file that is gone. */
  changes: FileChange[];
  nextSteps: string[];
}

/** `readElsewhere` holds the files that other packages import. */
export async function planRemove(project: Project, readElsewhere: string[] = []): Promise<RemovePlan> {
  const manifestFile = path.join(project.root, 'package.json');
  readJsonFile(manifestFile, 'package.json');
  unwireSources(project);
  const formatters = new Formatters(project.root);
  const edits = await sourceChanges(project, formatters);
  const manifest = await jsonChange(manifestFile, formatters, text => text && removeStep(text));

  const isShared = readElsewhere.some(file => project.isGenerated(file) && path.parse(file).name === MODULES.limits);
  const limitReaders = [...remainingImporters(project), ...(isShared ? ['another package'] : [])];
  const deletions = outDirChanges(project, {}).filter(
    ({ file }) => limitReaders.length === 0 || path.parse(file).name !== MODULES.limits,
  );
  const configFile = path.join(project.root, CONFIG_FILE);
  const config = readTextFile(configFile);
  const keys = Object.keys(readJsonFile(configFile, CONFIG_FILE) ?? {});
  const isAsInitWroteIt =
    config && keys.every(key => key === '$schema' || key === 'outDir') && !/^\s*\/[/*]|\s\/[/*]/m.test(config.text);
  if (isAsInitWroteIt) deletions.push({ file: configFile, before: config });

  const manifestText = manifest[0]?.after ?? readTextFile(manifestFile)?.text ?? '';
  const nextSteps = [
    Object.keys(project.config.batch.tools).length > 0 &&
      'The batch caps are no longer enforced. Add .max() to those arrays.',
    (project.config.arguments.repair || project.config.arguments.unknown === 'refuse') &&
      'Arguments are no longer repaired, nor unknown ones refused.',
    limitReaders.length > 0 && `The limits module was kept, since ${limitReaders.join(', ')} imports it.`,
    config && !isAsInitWroteIt && `${CONFIG_FILE} was kept, since it holds your settings.`,
    /\bmcp-aot (generate|check)\b/.test(manifestText) && 'A script in package.json still runs mcp-aot.',
    dependsOnMcpAot(project.root) && 'Uninstall the mcp-aot package.',
  ];
  return {
    changes: [...edits, ...manifest, ...deletions],
    nextSteps: nextSteps.filter(step => typeof step === 'string'),
  };
}

/** The files that import `limits`. Any other import that is left would break, and stops the command. */
function remainingImporters(project: Project): string[] {
  return project.graph.flatMap(file => {
    const names = project.specifiers(file).flatMap(specifier => {
      const target = project.resolve(specifier, file);
      return target.kind === 'generated' && !target.isForeign ? [target.name] : [];
    });
    const stuck = names.find(name => name !== MODULES.limits);
    if (stuck)
      throw new UserError(
        `${project.relative(file)}: uses the generated module "${stuck}" in a way that cannot be undone. Remove that import first.`,
      );
    return names.length > 0 ? [project.relative(file)] : [];
  });
}
