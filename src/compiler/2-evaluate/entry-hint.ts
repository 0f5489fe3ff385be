// Guesses which entry would reach the schemas that the walk cannot.
import type { Registration } from '../../model/catalog.js';
import { type EntryAdvice, needsEntry } from '../../model/reasons.js';
import type { Project } from '../../project/project.js';

const STDIO = /new [\w.]*StdioServerTransport\b|\bserveStdio\)?\(/;
const ASIDE = /(^|\/)(examples?|demos?|scripts|docs|evals?|bench\w*)\//;
const MAIN = /\b(index|main|cli|stdio)\.\w+$/;
const EXPORTED: RegExp[] = [
  /export (?:async )?(?:function|const) ((?:create|build|make|get|new|setup)\w*Server)\b/,
  /export (?:const|\{[^}]*\bas) (POST)\b/,
  /export const (\w+)[^=]*= (?:createMcpHandler|new McpServer)\(/,
  /export (default) (?:createMcpHandler\(|\{[^}]*\bfetch\b)/,
  /export (?:async )?(?:function|const) (register\w*Tools)\b/,
];

function guessEntry(project: Project): string | undefined {
  const likelihood = (file: string): number =>
    (ASIDE.test(project.relative(file)) ? -4 : 0) +
    (project.read(file).startsWith('#!') ? 2 : 0) +
    (MAIN.test(file) ? 1 : 0);
  const sources = project.sources.toSorted((a, b) => likelihood(b) - likelihood(a));
  const stdio = sources.find(file => STDIO.test(project.read(file)));
  if (stdio) {
    // The program is the file that leads there and that nothing imports.
    const chain = new Set([stdio]);
    for (const file of chain)
      for (const source of sources) if (project.imports(source).includes(file)) chain.add(source);
    const isImported = (file: string): boolean => sources.some(source => project.imports(source).includes(file));
    const programs = sources.filter(file => chain.has(file) && !isImported(file));
    return project.relative(programs.find(file => !ASIDE.test(project.relative(file))) ?? stdio);
  }
  for (const pattern of EXPORTED) {
    for (const file of sources) {
      const name = pattern.exec(project.read(file))?.[1];
      if (name) return `${project.relative(file)}#${name}`;
    }
  }
  return undefined;
}

/** Undefined where the slices found tools, and reached every registration that an entry could. */
export function adviseEntry(project: Project, registrations: Registration[], command: string): EntryAdvice | undefined {
  const isComplete =
    registrations.length > 0 && !registrations.some(({ unreached }) => unreached && needsEntry(unreached));
  if (isComplete) return undefined;
  return project.config.entries.length > 0
    ? { code: 'add-another-entry' }
    : { code: 'name-an-entry', command, entry: guessEntry(project) };
}
