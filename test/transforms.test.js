import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { installed, REPOSITORY, TestProject } from './support/project.js';

const require = createRequire(import.meta.url);
const { applyTransform } = require('jscodeshift/dist/testUtils');
const COMPILER_OPTIONS = {
  module: 'nodenext',
  target: 'es2022',
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  types: ['node'],
};

describe.each(['hoist-schemas', 'rewrite-imports'])('%s', name => {
  const folder = path.join(REPOSITORY, '__testfixtures__', name);
  const transformFile = path.join(REPOSITORY, 'transforms', `${name}.js`);
  const inputs = fs.readdirSync(folder).filter(file => file.includes('.input.'));
  const read = file => fs.readFileSync(path.join(folder, file), 'utf8');
  const apply = (project, file) =>
    applyTransform(require(transformFile), {}, { path: project.path(file), source: project.read(file) });

  test.each(inputs)('%s gives its output, and then stays as it is', async input => {
    const file = `src/index${path.extname(input)}`;
    const project = new TestProject({ [file]: read(input) });
    const output = `${apply(project, file)}\n`;
    await expect(output).toMatchFileSnapshot(path.join(folder, input.replace('.input.', '.output.')));
    expect(`${apply(project.write({ [file]: output }), file)}\n`).toBe(output);
  });

  test('runs under the jscodeshift command, and the results type-check', async () => {
    const typed = inputs.filter(input => input.endsWith('.ts'));
    const project = new TestProject({
      ...Object.fromEntries(typed.map(input => [`src/${input}`, read(input)])),
      'tsconfig.json': { compilerOptions: COMPILER_OPTIONS },
    });
    const { output } = await project.node([
      installed('jscodeshift/bin/jscodeshift.js'),
      '-t',
      transformFile,
      '--run-in-band',
      'src',
    ]);
    expect(output).toMatch(/^0 errors/m);
    for (const input of typed) expect(project.read(`src/${input}`)).toBe(read(input.replace('.input.', '.output.')));
    await project.succeeds('generate');
    expect(await project.tsc()).toBe('');
  });
});

test("rewrite-imports edits a framework's import, as init does", () => {
  const source =
    "import { FastMCP } from 'fastmcp';\nexport const server = new FastMCP({ name: 'a', version: '1.0.0' });";
  const project = new TestProject({ 'src/index.js': source }).link('fastmcp');
  const transform = require(path.join(REPOSITORY, 'transforms/rewrite-imports.js'));
  expect(applyTransform(transform, {}, { path: project.path('src/index.js'), source })).toBe(
    source.replace("'fastmcp'", "'./mcp-aot/fastmcp.js'"),
  );
});
