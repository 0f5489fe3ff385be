// The Worker example, in the real workerd on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { call, converse, LIST } from './support/client.js';
import { REPOSITORY, TestProject } from './support/project.js';

const workerd = createRequire(import.meta.url)('workerd').default;
const FOR_WORKERD = {
  packages: 'bundle',
  platform: 'browser',
  conditions: ['workerd'],
  external: ['cloudflare:workers'],
};

async function answers(
  project,
  bundle,
  requests = [LIST, call('greet', { name: 'Ada', times: 2 }), call('greet', {})],
) {
  project.write({
    'config.capnp': `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [(name = "worker.js", esModule = embed "${bundle}")],
      compatibilityDate = "2026-01-01",
      bindings = [(name = "GREETING", text = "Hello")],
    )),
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);`,
  });
  const child = spawn(workerd, ['serve', 'config.capnp', '--control-fd=3'], {
    cwd: project.root,
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  try {
    const [ready] = await once(child.stdio[3], 'data');
    const transport = new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${JSON.parse(ready).port}/mcp`));
    return await converse(transport, requests);
  } finally {
    child.kill('SIGKILL');
  }
}

test('the Worker answers the same plain, from the plugin and from generate, with no miss', async () => {
  const project = TestProject.from('examples/worker').link('esbuild');
  fs.symlinkSync(REPOSITORY, project.path('node_modules/mcp-aot'));
  project.write({ 'mcp-aot.config.json': { onMiss: 'throw' } });
  const plain = await answers(project, await project.bundle('src/worker.ts', { ...FOR_WORKERD, plugins: [] }));
  expect(plain[1]).toContain('Hello, Ada! Hello, Ada!');

  expect((await project.node(['build.js'])).output).toBe('');
  expect(await answers(project, 'out/worker.js')).toEqual(plain);

  await project.succeeds('init');
  expect(await answers(project, await project.bundle('src/worker.ts', { ...FOR_WORKERD, plugins: [] }))).toEqual(plain);
});

test('the Worker repairs arguments, and refuses unknown ones', async () => {
  const project = TestProject.from('examples/worker');
  project.write({ 'mcp-aot.config.json': { arguments: { repair: true, unknown: 'refuse' } } });
  const calls = [call('greet', { name: 'Ada', times: '2' }), call('greet', { name: 'Ada', time: 2 })];
  const [repaired, refused] = await answers(project, await project.bundle('src/worker.ts', FOR_WORKERD), calls);
  expect(repaired).toContain('Hello, Ada! Hello, Ada!');
  expect(refused).toContain('Did you mean \\"times\\"?');
});
