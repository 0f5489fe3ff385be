// Which evaluations share a child process, and that none can tell.
import { beforeEach, expect, test, vi } from 'vitest';
import { Child } from '../src/compiler/2-evaluate/child-process.ts';
import { PackageAnalyzer } from '../src/compiler/index.ts';
import { Project } from '../src/project/project.ts';
import { serverSource, TestProject, V1 } from './support/project.js';

let asked;
beforeEach(() => {
  vi.stubEnv('MCP_AOT_WARM', undefined);
  asked = vi.spyOn(Child.prototype, 'ask').mock.contexts;
});

/** `body` is that of the function which makes the tool's only field. */
function projectOf(body, sdk) {
  const tool = "server.registerTool('find', { inputSchema: z.object({ word: word() }) }, reply);";
  return new TestProject({ 'src/server.js': serverSource(tool, { sdk, before: `function word() { ${body} }` }) });
}

async function fieldOf({ root }, run = 'analyze') {
  const { catalog } = await new PackageAnalyzer()[run](new Project({ root }));
  return catalog.registrations[0].listing.inputSchema.properties.word;
}

test('projects with one zod share a child, and a build has a new one', async () => {
  expect(await fieldOf(projectOf('return z.email();', V1))).toMatchObject({ format: 'email' });
  expect(await fieldOf(projectOf('return z.tuple([z.int()]);'))).toMatchObject({ type: 'array' });
  expect(await fieldOf(projectOf('return z.boolean();'), 'compile')).toEqual({ type: 'boolean' });
  expect(asked.map(child => asked.indexOf(child))).toEqual([0, 0, 2]);
  expect(asked.map(child => child.isAlive)).toEqual([false, false, true]);
});

test('a child serves no project with another zod, or with one that was replaced', async () => {
  const project = projectOf('return z.string().describe(String(z.core.version.minor));');
  const { description: newest } = await fieldOf(project);
  expect(await fieldOf(project.install({ zod: 'zod-4.2' }))).toMatchObject({ description: '2' });
  expect(await fieldOf(project.install({ zod: 'zod' }))).toMatchObject({ description: newest });
});

test.each([
  ['a global', 'globalThis.most ??= MOST; return z.string().max(globalThis.most);'],
  ['a member of a built-in', 'Math.most ??= MOST; return z.string().max(Math.most);'],
  ["a built-in's method", "String.prototype.most ??= () => MOST; return z.string().max(''.most());"],
  [
    'a method that is added to zod',
    'const shared = Object.getPrototypeOf(z.string()); shared.short ??= function () { return this.max(MOST); }; return z.string().short();',
  ],
  [
    'a method of zod that is wrapped',
    'const shared = Object.getPrototypeOf(z.globalRegistry); const { get } = shared; shared.get = function (schema) { return { maxLength: MOST, ...get.call(this, schema) }; }; return z.string();',
  ],
  ["zod's config", 'z.config({ most: z.config().most ?? MOST }); return z.string().max(z.config().most);'],
])('what one project leaves in %s does not reach the next', async (_, body) => {
  for (const most of [1, 2])
    expect(await fieldOf(projectOf(body.replace('MOST', most)))).toMatchObject({ maxLength: most });
});

test('a coin toss shows as varying, whatever the children have drawn before', async () => {
  const toss = 'return z.string().describe(Math.random() < 0.5 ? "heads" : "tails");';
  // Only one of the two children ends here, so the next job has a new one beside a used one.
  await fieldOf(projectOf(`if (Math.random() < 0.5) globalThis.tossed = 1; ${toss}`));
  for (let round = 0; round < 4; round++)
    expect(await fieldOf(projectOf(toss))).toMatchObject({ description: '(varies)' });
  expect(new Set(asked).size).toBe(3);
});
