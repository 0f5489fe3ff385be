// Imports run one way, so that each layer can be read and tested without those after it.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const LAYERS = ['model', 'adapters', 'project', 'program', 'rewrite', 'contract', 'report', 'compiler', 'drivers'];
const RUNTIME_DOOR = 'runtime/build-time.js';
const SOURCE = new URL('../../src/', import.meta.url);

const phaseOf = file => /^compiler\/(\d)-/.exec(file)?.[1];

/** What is wrong with an import, if anything. Both names are relative to src/. */
function faultOf(file, specifier) {
  const [from] = file.split('/');
  if (!specifier.startsWith('.')) {
    if (from === 'runtime' || from === 'model') return `${from} imports nothing from outside`;
    return specifier === 'typescript' && from !== 'program' ? 'only program imports typescript' : undefined;
  }
  const target = path.posix.join(path.posix.dirname(file), specifier);
  const [to] = target.split('/');
  if (from === 'runtime') return to === 'runtime' ? undefined : 'runtime imports nothing from outside';
  if (to === 'runtime')
    return from === 'compiler' && target === RUNTIME_DOOR ? undefined : `only the compiler imports ${RUNTIME_DOOR}`;
  if (phaseOf(file) && (target === 'compiler/index.js' || (phaseOf(target) ?? phaseOf(file)) !== phaseOf(file)))
    return 'a phase imports no other';
  const rank = layer => (layer.startsWith('index.') ? LAYERS.indexOf('drivers') : LAYERS.indexOf(layer));
  return rank(from) === -1 || rank(to) > rank(from) ? `${from} comes before ${to}` : undefined;
}

test('every import in src/ points to an earlier layer', () => {
  const files = fs.readdirSync(SOURCE, { recursive: true }).filter(name => /\.c?ts$/.test(name));
  const faults = files.flatMap(name => {
    const file = name.replaceAll(path.sep, '/');
    const { importedFiles } = ts.preProcessFile(fs.readFileSync(new URL(file, SOURCE), 'utf8'), true, true);
    return importedFiles.flatMap(({ fileName }) => {
      const fault = faultOf(file, fileName);
      return fault ? [`${file} imports ${fileName}, but ${fault}`] : [];
    });
  });
  expect(files.length).toBeGreaterThan(100);
  expect(faults).toEqual([]);
});

test.each([
  ['model/catalog.ts', '../project/config.js'],
  ['model/catalog.ts', 'node:fs'],
  ['program/flow.ts', '../compiler/1-discover/sites.js'],
  ['compiler/4-check/index.ts', '../1-discover/sites.js'],
  ['compiler/5-emit/table.ts', '../../runtime/store/store.js'],
  ['drivers/cli/bin.ts', '../../runtime/build-time.js'],
  ['runtime/index.ts', '../model/json.js'],
  ['compiler/index.ts', 'typescript'],
])('%s may not import %s', (file, specifier) => {
  expect(faultOf(file, specifier)).toBeDefined();
});
