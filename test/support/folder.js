// Throwaway folders for tests that start no process and need no build.
import fs from 'node:fs';
import path from 'node:path';
import { inject } from 'vitest';

/** A value that is no string is written as JSON. `links` maps each link to its target. */
export function folderWith(files, links = {}) {
  const root = fs.mkdtempSync(path.join(inject('scratch'), 'folder-'));
  const place = name => {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    return path.join(root, name);
  };
  for (const [name, content] of Object.entries({ 'package.json': { name: 'fixture', type: 'module' }, ...files }))
    fs.writeFileSync(place(name), typeof content === 'string' ? content : JSON.stringify(content));
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(path.join(root, target), place(name), 'junction');
  return root;
}
