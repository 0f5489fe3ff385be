import fs from 'node:fs';
import { expect, test } from 'vitest';
import { compileProject } from '../dist/compiler/index.js';
import { Project } from '../dist/project/project.js';
import { CLI, serverSource, TestProject } from './support/project.js';

const SERVER = serverSource("server.registerTool('add', { inputSchema: z.object({ a: z.int() }) }, reply);");

test('each phase returns data that survives JSON', async () => {
  const { root } = new TestProject({ 'src/server.js': SERVER });
  const compilation = await compileProject(new Project({ root }));
  expect(JSON.parse(JSON.stringify(compilation))).toEqual(compilation);
});

test('MCP_AOT_DUMP gets the result of each phase, joined by the id of the site', async () => {
  const project = new TestProject({ 'src/server.js': SERVER });
  await project.node([CLI, 'check'], { MCP_AOT_DUMP: project.path('dump') });
  expect(fs.readdirSync(project.path('dump'))).toEqual(
    ['1-facts', '2-catalog', '3-plan', '4-diagnostics', '5-modules'].map(name => `${name}.json`),
  );
  const read = name => JSON.parse(project.read(`dump/${name}.json`));
  expect(read('1-facts').sites).toMatchObject([{ id: 'src/server.js:8:10', method: 'registerTool', sdk: 'v2' }]);
  expect(read('2-catalog').registrations).toMatchObject([{ site: 'src/server.js:8:10', name: 'add' }]);
});
