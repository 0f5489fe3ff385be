// Applies one file's plan to its text, for the drivers whose output nobody reads: `apply` and the plugins.
import MagicString from 'magic-string';
import type { ModuleNames } from '../model/facts.js';
import type { FilePlan } from '../model/plan.js';
import { specifierFor } from '../project/generated/dialect.js';
import { MODULES } from '../project/generated/names.js';
import type { Project } from '../project/project.js';
import { hashOfText } from '../project/text-file.js';
import { share } from './sharing.js';
import { wire, wireOptions } from './wire.js';

/** `suffix` ends the specifiers of the generated modules. */
export function rewriteFile(project: Project, names: ModuleNames, plan: FilePlan, suffix: string): MagicString {
  const text = project.read(plan.file);
  if (hashOfText(text) !== plan.hash)
    throw new Error(`The plan for ${project.relative(plan.file)} is for another text.`);
  const code = new MagicString(text);
  if (plan.wiring) wire(code, plan.wiring, wireOptions(project, names, plan.wiring, suffix, true));
  if (plan.sharing) share(code, plan.sharing, specifierFor(project, suffix, plan.file, MODULES.schemas));
  return code;
}
