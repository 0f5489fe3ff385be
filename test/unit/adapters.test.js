// An adapter is all that a framework needs, and nothing else knows of it.
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { ADAPTERS } from '../../src/adapters/index.ts';
import { registrationsOf } from '../support/evaluation.js';

// The recipe of docs/frameworks.md, as a file in src/adapters. It takes the line of an adapter that no test here needs.
vi.mock('../../src/adapters/claude-agent-sdk.ts', async original => {
  const { claudeAgentSdk } = await original();
  const { keyed } = await import('../../src/adapters/adapter.ts');
  const evaluate = run => {
    const name = run.readName(() => run.argument(0).name);
    const { input } = run.argument(0);
    const entry = { name, ...run.members(run.argument(0), ['description']) };
    const describe = run.load('describe');
    return run.listedTool({ input }, () => describe(entry, input));
  };
  const tool = { kind: 'tool', evaluate };
  const toy = {
    name: 'toy',
    packages: ['toy', ...claudeAgentSdk.packages],
    framework: 'toy',
    serverClass: 'Toy',
    forms: [
      { ...tool, syntax: 'method', name: 'offer', arity: [2, 2], handler: 1, schemas: keyed(0, 'input') },
      { ...tool, syntax: 'decorator', name: 'Action', arity: [1, 1] },
      { ...tool, syntax: 'option', name: 'Toy', option: { argument: 0, key: 'actions' }, each: { of: 'elements' } },
      {
        ...tool,
        syntax: 'exports',
        name: 'file',
        folder: { path: () => 'actions', files: /\.ts$/, exports: ['name', 'input'] },
      },
    ],
  };
  return { claudeAgentSdk: toy };
});

test('a toy framework needs only its adapter, for a call, a decorator, an option and a file', async () => {
  const found = await registrationsOf({
    'src/node_modules/toy/index.js':
      "exports.describe = (entry, input) => ({ ...entry, inputSchema: { type: 'object', toy: Object.keys(input.shape) } });",
    'actions/node_modules/toy/index.js': "module.exports = require('../../../src/node_modules/toy');",
    'actions/file.ts':
      "import * as z from 'zod';\nexport const name = 'file', input = z.object({ d: z.string() });\nexport default () => {};",
    'src/main.ts': `import { Action, Toy } from 'toy';
import * as z from 'zod';
const app = new Toy({ actions: [{ name: 'option', input: z.object({ a: z.string() }) }] });
app.offer({ name: 'call', description: 'Is called.', input: z.object({ b: z.string() }) }, () => launch());
class Actions {
  @Action({ name: 'decorator', input: z.object({ c: z.string() }) })
  run() {}
}
app.use(Actions);`,
  });
  expect(found.map(({ listing }) => listing)).toEqual([
    { name: 'option', inputSchema: { type: 'object', toy: ['a'] } },
    { name: 'call', description: 'Is called.', inputSchema: { type: 'object', toy: ['b'] } },
    { name: 'decorator', inputSchema: { type: 'object', toy: ['c'] } },
    { name: 'file', inputSchema: { type: 'object', toy: ['d'] } },
  ]);
  expect(found.map(({ framework, presence }) => [framework, presence])).toEqual(found.map(() => ['toy', undefined]));
});

test('no framework is named outside the adapters and the runtime', () => {
  const isOwn = name => !/^(zod|@modelcontextprotocol\/(sdk|server)$)/.test(name);
  const frameworks = ADAPTERS.filter(({ packages }) => packages.every(isOwn));
  const words = frameworks
    .flatMap(({ name, packages, serverClass, handlerFactory, forms }) => [
      name,
      ...packages,
      handlerFactory,
      // Other words of a framework may be the SDK's as well.
      ...[serverClass, ...forms.map(form => form.name)].filter(word => /App|Fast|Strategy/.test(word)),
    ])
    .filter(word => word && word !== 'toy');
  const named = new RegExp(`\\b(${[...words, 'NestJS', 'Agent SDK'].join('|')})\\b`, 'i');
  const source = new URL('../../src/', import.meta.url);
  const faults = fs
    .readdirSync(source, { recursive: true })
    .map(String)
    .filter(file => /\.c?ts$/.test(file) && !/^(adapters|runtime)\b/.test(file))
    .flatMap(
      file =>
        named
          .exec(fs.readFileSync(new URL(file, source), 'utf8'))
          ?.slice(0, 1)
          .map(word => `${file}: ${word}`) ?? [],
    );
  expect(words).toEqual(expect.arrayContaining(['fastmcp', 'mastra', 'xmcp', 'mcp-use', 'registerAppTool']));
  expect(faults).toEqual([]);
});
