// Runs programs in memory, plain and transformed, for several tenants at once, and compares what they answer.
import assert from 'node:assert/strict';
import path from 'node:path';
import * as v1 from '@modelcontextprotocol/sdk/server/mcp.js';
import * as v2 from '@modelcontextprotocol/server';
import { transform as toCommonJs } from 'esbuild';
import fc from 'fast-check';
import * as zod4 from 'zod';
import * as zod3 from 'zod/v3';
import { programs } from './program-grammar.js';

/** A package, and so code that no analysis can follow. It edits all that it can reach. */
function tamper(value, user) {
  for (const member of Object.values(value.shape ?? value)) {
    if (member._zod) zod4.globalRegistry.add(member, { title: user });
    else if (member._def) member._def.description = user;
  }
  if (typeof value.most === 'number') value.most = user.length;
  else if (value.trace) value[user] = value.trace;
}

const tampering = (register, user) => (name, config, handler) => {
  if (user === 'bob') tamper(config.inputSchema, user);
  return register(name, config, handler);
};

const PACKAGES = {
  '@modelcontextprotocol/sdk/server/mcp.js': v1,
  '@modelcontextprotocol/server': v2,
  'zod/v3': zod3,
  zod: zod4,
  tamper: { identity: value => value, tamper, tampering },
};

/** Loads `server.js` afresh. `files` are ES modules by relative name, and `packages` are exports by specifier. */
export async function load(files, packages = {}) {
  const compiled = new Map();
  for (const [name, text] of Object.entries(files))
    compiled.set(name, (await toCommonJs(text, { format: 'cjs', loader: name.endsWith('.ts') ? 'ts' : 'js' })).code);
  const modules = new Map();
  const run = name => {
    if (!modules.has(name)) {
      modules.set(name, { exports: {} });
      const require = specifier =>
        packages[specifier] ?? PACKAGES[specifier] ?? run(path.posix.join(path.posix.dirname(name), specifier));
      // oxlint-disable-next-line no-implied-eval
      new Function('module', 'require', `'use strict';${compiled.get(name)}`)(modules.get(name), require);
    }
    return modules.get(name).exports;
  };
  return run('server.js');
}

async function connect(server) {
  let answer;
  const transport = { async start() {}, async close() {}, send: async reply => reply.method ?? answer(reply) };
  await server.connect(transport);
  return (method, params) =>
    new Promise(resolve => {
      answer = reply => resolve(JSON.stringify(reply.result ?? reply.error));
      transport.onmessage({ jsonrpc: '2.0', id: 1, method, params });
    });
}

/** A WeakRef holds its target until the current job has ended. */
export async function collectGarbage() {
  await new Promise(resolve => setImmediate(resolve));
  globalThis.gc();
}

const ARGUMENTS = [{}, { a: 'b' }, { a: 4, b: 4 }];

/** Some tenants are served while the servers of others exist, and some after those have been used. */
export async function answersOf(files, packages) {
  const { createServer } = await load(files, packages);
  const answers = [];
  for (const users of [['ann', 'bob'], ['carol'], ['bob', 'ann']]) {
    const servers = users.map(user => createServer(user));
    for (const server of servers) {
      const ask = await connect(server);
      const list = await ask('tools/list', {});
      answers.push(list);
      for (const { name } of JSON.parse(list).tools ?? [])
        for (const given of ARGUMENTS)
          answers.push(await ask('tools/call', { name, arguments: structuredClone(given) }));
    }
  }
  return answers;
}

/**
 * Asserts that `transform` changes no answer, and returns the share of the programs that it changed.
 *
 * `transform(files)` gives `{ files, packages }`, as `load` takes them, or undefined if it has changed nothing.
 * The variables PROGRAMS and SEED (a number, or `random`) replace `runs` and the fixed seed.
 */
export async function checkTransform(transform, { runs }) {
  const { PROGRAMS = runs, SEED = 1 } = process.env;
  const counts = { all: 0, changed: 0, listing: 0 };
  const property = fc.asyncProperty(programs, async files => {
    counts.all++;
    const result = await transform(files);
    if (!result) return;
    counts.changed++;
    const plain = await answersOf(files);
    if (plain.some(answer => answer.startsWith('{"tools":[{'))) counts.listing++;
    assert.deepEqual(await answersOf(result.files, result.packages), plain);
  });
  await fc.assert(property, { numRuns: Number(PROGRAMS), seed: SEED === 'random' ? undefined : Number(SEED) });
  // Two programs that fail alike would prove nothing.
  assert(counts.listing > 0.9 * counts.changed, `only ${counts.listing} of ${counts.changed} programs list a tool`);
  return counts.changed / counts.all;
}
