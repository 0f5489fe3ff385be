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
import { seed } from './seed.js';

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

const lookAlike = user => {
  const extend = shape => (user === 'bob' && tamper(shape, user), shape);
  return { extend, merge: extend };
};

const PACKAGES = {
  '@modelcontextprotocol/sdk/server/mcp.js': v1,
  '@modelcontextprotocol/server': v2,
  'zod/v3': zod3,
  zod: zod4,
  tamper: { identity: value => value, lookAlike, tamper, tampering },
  tenant: { tenant: () => 'first' },
};

const commonJsTexts = new Map();

async function commonJsOf(text) {
  if (commonJsTexts.size > 20) commonJsTexts.clear();
  if (!commonJsTexts.has(text)) commonJsTexts.set(text, (await toCommonJs(text, { format: 'cjs' })).code);
  return commonJsTexts.get(text);
}

/** Loads `server.js` afresh. `files` are modules by relative name, and `packages` are exports by specifier. */
export async function load(files, packages = {}) {
  const compiled = new Map();
  for (const [name, text] of Object.entries(files).filter(([own]) => own.endsWith('.js')))
    compiled.set(name, text.startsWith("'use strict'") ? text : await commonJsOf(text));
  const modules = new Map();
  const run = name => {
    if (!modules.has(name)) {
      modules.set(name, { exports: {} });
      const require = specifier =>
        packages[specifier] ?? PACKAGES[specifier] ?? run(path.posix.join(path.posix.dirname(name), specifier));
      // oxlint-disable-next-line no-implied-eval
      new Function('module', 'exports', 'require', `'use strict';${compiled.get(name)}`)(
        modules.get(name),
        modules.get(name).exports,
        require,
      );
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

/**
 * Some tenants are served while the servers of others exist, some after those have been used, and the last from a second
 * instance of the module. `traces` gets what a process would keep, and a WeakRef to each request.
 */
export async function answersOf(files, packages, traces = { kept: [], requests: [] }) {
  const first = await load(files, packages);
  const second = await load(files, { ...packages, tenant: { tenant: () => 'second' } });
  traces.kept.push(first, second, packages);
  const answers = [];
  for (const [{ createServer }, ...users] of [
    [first, 'ann', 'bob'],
    [first, 'carol'],
    [first, 'bob', 'ann'],
    [second, 'ann'],
  ]) {
    const servers = users.map(user => {
      const request = { documents: [user], isOwn: name => request.documents.includes(name) };
      traces.requests.push(new WeakRef(request));
      try {
        return createServer(user, request);
      } catch (error) {
        if (!traces.mayThrow) throw error;
        answers.push(error.name);
        return undefined;
      }
    });
    for (const server of servers.filter(Boolean)) {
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

/** A collection takes longer than a program, so it waits for this many. */
const PROGRAMS_PER_COLLECTION = 50;
const COLLECTIONS = 10;

/** The transformed programs that keep a request which the plain one lets go. */
async function leaksAmong(runs) {
  const isLeak = ({ plain, transformed }) =>
    transformed.requests.some((request, index) => request.deref() && !plain.requests[index].deref());
  let suspects = runs.splice(0);
  // While V8 optimises a function in the background it holds that closure, and so its request. A leak outlasts that.
  for (let round = 0; round < COLLECTIONS && suspects.length > 0; round++) {
    if (round > 0) await new Promise(resolve => setTimeout(resolve, 20));
    await collectGarbage();
    suspects = suspects.filter(isLeak);
  }
  return suspects.map(({ files }) => files['server.js']);
}

/**
 * Asserts that `transform` changes no answer and keeps no request, and returns the share of the programs that it changed.
 *
 * `transform(files)` gives `{ files, packages }`, as `load` takes them, or undefined if it has changed nothing.
 * The variable PROGRAMS replaces `runs`.
 */
export async function checkTransform(transform, { runs, ...options }) {
  const counts = { all: 0, changed: 0, listing: 0 };
  const uncollected = [];
  const leaks = [];
  const property = fc.asyncProperty(programs(options), async files => {
    counts.all++;
    const result = await transform(files);
    if (!result) return;
    counts.changed++;
    const [plain, transformed] = [0, 1].map(() => ({ kept: [], requests: [], mayThrow: true }));
    const answers = await answersOf(files, undefined, plain);
    if (answers.some(answer => answer.startsWith('{"tools":[{'))) counts.listing++;
    const others = await answersOf(result.files, result.packages, transformed);
    const index = answers.findIndex((answer, position) => answer !== others[position]);
    assert(index === -1, `Answer ${index} was\n${answers[index]}\nand is now\n${others[index]}`);
    if (uncollected.push({ files: result.files, plain, transformed }) >= PROGRAMS_PER_COLLECTION)
      leaks.push(...(await leaksAmong(uncollected)));
  });
  const run = await fc.check(property, { numRuns: Number(process.env.PROGRAMS ?? runs), seed });
  if (run.failed)
    throw new Error(`With SEED=${seed}:\n${run.counterexample[0]['server.js']}`, { cause: run.errorInstance });
  leaks.push(...(await leaksAmong(uncollected)));
  assert.deepEqual(leaks.slice(0, 1), [], `With SEED=${seed}, a finished request is kept by:\n${leaks.join('\n')}`);
  // Two programs that fail alike would prove nothing.
  assert(counts.listing > 0.8 * counts.changed, `only ${counts.listing} of ${counts.changed} programs list a tool`);
  if (process.env.PROGRAMS) console.log(`Seed ${seed}: ${JSON.stringify(counts)}`);
  return counts.changed / counts.all;
}
