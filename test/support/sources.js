// Projects that exist only in memory. They lie in the checkout's root, and so see its libraries.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Project } from '../../src/project/project.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The absolute path of a file in such a project. Nothing is there on disk. */
export const pathOf = name => path.join(ROOT, 'in-memory', name);

export function projectOf(files) {
  const project = new Project({ root: ROOT, outDir: 'in-memory/mcp-aot' }, []);
  for (const [name, text] of Object.entries(files)) project.withSource(pathOf(name), text);
  return project;
}
