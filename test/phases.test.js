import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PackageAnalyzer } from '../src/compiler/index.ts';
import { Project } from '../src/project/project.ts';
import { CLI, serverSource, TestProject } from './support/project.js';

const SERVER = serverSource("server.registerTool('add', { inputSchema: z.object({ a: z.int() }) }, reply);");

test('each phase returns data that survives JSON', async () => {
  const { root } = new TestProject({ 'src/server.js': SERVER });
  const compilation = await new PackageAnalyzer().compile(new Project({ root }));
  expect(JSON.parse(JSON.stringify(compilation))).toEqual(compilation);
});

test('MCP_AOT_DUMP gets the result of each phase, joined by the id of the site', async () => {
  const project = new TestProject({ 'src/server.js': SERVER });
  await project.node([CLI, 'generate'], { MCP_AOT_DUMP: project.path('dump') });
  expect(fs.readdirSync(project.path('dump'))).toEqual(
    ['1-facts', '2-catalog', '3-plan', '4-diagnostics', '5-modules'].map(name => `${name}.json`),
  );
  const read = name => JSON.parse(project.read(`dump/${name}.json`));
  expect(read('1-facts').sites).toMatchObject([{ id: 'src/server.js:8:10', method: 'registerTool', sdk: 'v2' }]);
  expect(read('2-catalog').registrations).toMatchObject([{ site: 'src/server.js:8:10', name: 'add' }]);
});

test('check neither plans nor emits', async () => {
  const project = new TestProject({ 'src/server.js': SERVER });
  await project.node([CLI, 'check'], { MCP_AOT_DUMP: project.path('dump') });
  expect(fs.readdirSync(project.path('dump'))).toEqual(['1-facts.json', '2-catalog.json', '4-diagnostics.json']);
});

test('a project is analyzed with texts laid over it, which may import other files', async () => {
  const fields = "import * as z from 'zod';\nexport const flag = z.boolean();\n";
  const project = new TestProject({ 'src/server.js': SERVER, 'shared/fields.js': fields });
  const opened = new Project({ root: project.root, include: ['src/**'] });
  const edited = `import { flag } from '../shared/fields.js';\n${SERVER.replace('z.int()', 'flag')}`;
  const typeOf = async subject =>
    (await new PackageAnalyzer().analyze(subject)).catalog.registrations[0].listing.inputSchema.properties.a.type;
  expect(await typeOf(opened.withTexts(new Map([[project.path('src/server.js'), edited]])))).toBe('boolean');
  expect(await typeOf(opened)).toBe('integer');
});
