// Small projects for the analysis, which see the checkout's libraries. Each replaces the one before it.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { hoistingOf } from '../../src/drivers/codemod/source-edits.ts';
import { Project } from '../../src/project/project.ts';
import { folderWith } from './folder.js';

const root = folderWith({});
fs.symlinkSync(
  fileURLToPath(new URL('../../node_modules', import.meta.url)),
  path.join(root, 'node_modules'),
  'junction',
);

export const pathOf = name => path.join(root, 'src', name);

const written = new Map();

export function projectOf(files, config) {
  fs.mkdirSync(pathOf(''), { recursive: true });
  for (const name of written.keys()) if (!(name in files) && written.delete(name)) fs.rmSync(pathOf(name));
  for (const [name, text] of Object.entries(files)) {
    if (written.get(name) !== text) fs.writeFileSync(pathOf(name), text);
    written.set(name, text);
  }
  const sources = Object.keys(files).filter(name => !name.endsWith('.json'));
  return new Project({ root, ...config }, sources.map(pathOf));
}

/** Hoists in such a project. `staying` says why the other schemas stay. */
export function hoisted(files) {
  const { edits, staying } = hoistingOf(projectOf(files));
  const texts = new Map(edits.map(({ plan, text }) => [plan.file, text]));
  return {
    files: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, texts.get(pathOf(name)) ?? text])),
    moved: edits.flatMap(({ plan }) => plan.moves).length,
    staying,
  };
}
