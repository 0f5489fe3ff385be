// Each fixture project runs plain and compiled behind the real client. Any difference fails.
import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { serve } from './support/client.js';
import { REPOSITORY, TestProject } from './support/project.js';

const FOLDER = '__testfixtures__/projects';
const names = fs.readdirSync(`${REPOSITORY}/${FOLDER}`).filter(name => !name.endsWith('.json'));

function open(name) {
  const project = TestProject.from(`${FOLDER}/${name}`);
  const { entry, format = 'esm', requests, env, ...expectations } = JSON.parse(project.read('fixture.json'));
  const isTypeScript = entry.endsWith('.ts');
  if (isTypeScript) fs.copyFileSync(`${REPOSITORY}/${FOLDER}/tsconfig.strictest.json`, project.path('tsconfig.json'));
  const start = async (extra = {}) => {
    const file = isTypeScript ? await project.bundle(entry, { plugins: [] }) : entry;
    return serve(project, file, requests, { ...env, ...extra });
  };
  const startPlugin = async () => serve(project, await project.bundle(entry, { format }), requests, env);
  return { project, entry, isTypeScript, start, startPlugin, ...expectations };
}

describe.each(names)('%s', name => {
  const { project, entry, isTypeScript, start, startPlugin, shows, converts = false } = open(name);
  let plain;
  beforeAll(async () => {
    plain = await start();
    for (const text of shows) expect(plain.answers.join()).toContain(text);
    expect(plain.conversions).toBeGreaterThan(0);
  });

  function expectSame(compiled) {
    expect(compiled.answers).toEqual(plain.answers);
    expect(compiled.stderr).toBe(plain.stderr);
    if (converts) expect(compiled.conversions).toBeLessThan(plain.conversions);
    else expect(compiled.conversions).toBe(0);
  }

  test('answers the same through the plugin', async () => expectSame(await startPlugin()));

  describe('after init', () => {
    beforeAll(async () => {
      await project.succeeds('init', '--hoist');
    });

    test('answers the same', async () => expectSame(await start()));

    if (isTypeScript)
      test('type-checks under the strictest settings', async () => {
        expect(await project.tsc('--outDir', 'out/tsc')).toBe('');
      });

    test('converts as the SDK does with MCP_AOT=off', async () => {
      const off = await start({ MCP_AOT: 'off' });
      expect(off.answers).toEqual(plain.answers);
      expect(off.conversions).toBeGreaterThanOrEqual(plain.conversions);
    });

    test('answers the same through the plugin', async () => expectSame(await startPlugin()));

    test('answers the same when it is also run as an entry', async () => {
      await project.succeeds('generate', '--entry', entry);
      await project.succeeds('generate', '--check', '--entry', entry);
      expectSame(await start());
    });
  });
});

test('stale generated files cost a conversion, and nothing else', async () => {
  const { project, start } = open('v1-overloads');
  await project.succeeds('init');
  project.replace('src/index.ts', 'word: z.string()', 'word: z.string().min(2)');
  const stale = await start({ MCP_AOT: 'warn' });
  expect(stale.answers).toEqual((await start({ MCP_AOT: 'off' })).answers);
  expect(stale.answers[0]).toContain('"minLength":2');
  expect(stale.conversions).toBe(1);
  expect(stale.stderr.trim().split('\n')).toEqual([expect.stringContaining('The schema of shape is converted')]);
  expect((await project.cli('generate', '--check')).status).toBe(1);
});

test('a zod upgrade after generate gives the JSON of the new zod', async () => {
  const { project, entry, start } = open('v1-overloads');
  project.replace(entry, 'word: z.string()', 'word: z.string().nullable().transform(String)');
  project.install({ zod: 'zod-4.2', '@modelcontextprotocol/sdk': '@modelcontextprotocol/sdk' });
  const bundle = await project.bundle(entry);
  await project.succeeds('init');
  const before = await start();
  expect(before.conversions).toBe(0);

  project.install({ zod: 'zod' });
  const plain = await start({ MCP_AOT: 'off' });
  expect(plain.answers).not.toEqual(before.answers);
  expect((await start()).answers).toEqual(plain.answers);
  expect((await serve(project, bundle, JSON.parse(project.read('fixture.json')).requests)).answers).toEqual(
    plain.answers,
  );
  expect((await project.cli('generate', '--check')).status).toBe(1);
});

test.each([
  ['v1-overloads', { '@modelcontextprotocol/sdk': 'sdk-v1-oldest', zod: 'zod-4.2' }],
  [
    'v1-zod3-commonjs',
    { '@modelcontextprotocol/sdk': 'sdk-v1-oldest', zod: 'zod-3.25', 'zod-to-json-schema': 'zod-to-json-schema' },
  ],
  ['v1-overloads', { '@modelcontextprotocol/sdk': '@modelcontextprotocol/sdk', zod: 'zod-3.25' }, 'zod/v4'],
  ['v2-features', { '@modelcontextprotocol/server': 'sdk-v2-oldest', zod: 'zod-4.2' }],
])('%s works on the oldest versions: %j', async (name, packages, zod) => {
  const { project, entry, start, startPlugin } = open(name);
  project.install(packages);
  if (zod) project.replace(entry, 'from "zod"', `from "${zod}"`);
  const plain = await start();
  const plugin = await startPlugin();
  await project.succeeds('init');
  for (const compiled of [await start({ MCP_AOT: 'warn' }), plugin]) {
    expect(compiled.answers).toEqual(plain.answers);
    expect(compiled.stderr).toBe('');
    expect(compiled.conversions).toBe(0);
  }
});
