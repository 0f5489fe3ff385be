// Measures bundles in a process of their own, and prints the result as JSON: node probe.js <mode> <sdk> <bundle…>
import { createHash } from 'node:crypto';
import readline from 'node:readline';
import { pathToFileURL } from 'node:url';
import { post } from './request.js';

const [mode, sdk, ...bundles] = process.argv.slice(2);
const CALL = { name: 'tool0', arguments: {} };
const load = async bundle => (await import(pathToFileURL(bundle).href)).handler;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

function heapMegabytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** The bundles take turns in short bursts, so that a noisy machine slows them alike. The first rounds warm up. */
async function takeTurns(rounds, requests) {
  const runs = [];
  for (const bundle of bundles) runs.push({ handler: await load(bundle), times: { list: [], call: [] } });
  for (let round = 0; round < rounds; round++) {
    for (const { handler, times } of runs) {
      for (const [name, request] of Object.entries(requests)) {
        for (const until = performance.now() + 50; performance.now() < until;) {
          const [time] = await timed(() => post(sdk, handler, ...request));
          if (round >= 4) times[name].push(time);
        }
      }
    }
  }
  return runs.map(({ times }) => times);
}

const MODES = {
  async cold() {
    // Node loads its fetch classes on first use, which is no variant's doing.
    await new Response('').text();
    let handler;
    const [start, list] = await timed(async () => post(sdk, (handler = await load(bundles[0])), 'tools/list'));
    const heap = heapMegabytes();
    const [firstCall] = await timed(() => post(sdk, handler, 'tools/call', CALL));
    return { start, heap, firstCall, answer: createHash('sha256').update(list).digest('hex') };
  },

  warm: () => takeTurns(24, { list: ['tools/list'], call: ['tools/call', CALL] }),

  lists: () => takeTurns(120, { list: ['tools/list'] }),

  /** Milliseconds of CPU for each request, which include the collector's threads. One process has one bundle. */
  async cpu() {
    const handler = await load(bundles[0]);
    const REQUESTS = { list: ['tools/list'], call: ['tools/call', CALL] };
    console.log(JSON.stringify(await post(sdk, handler, 'tools/list')));
    for await (const name of readline.createInterface(process.stdin)) {
      const start = process.cpuUsage();
      let [count, spent] = [0, 0];
      while (spent < 60_000) {
        await post(sdk, handler, ...REQUESTS[name]);
        const { user, system } = process.cpuUsage(start);
        [count, spent] = [count + 1, user + system];
      }
      console.log(spent / 1000 / count);
    }
  },

  async heap() {
    const handler = await load(bundles[0]);
    const heaps = [];
    for (let request = 1; request <= 10_000; request++) {
      await post(sdk, handler, 'tools/list');
      // Node releases a request's abort signal only between turns of the event loop.
      await new Promise(resolve => setImmediate(resolve));
      if (request === 1000 || request % 5000 === 0) heaps.push(heapMegabytes());
    }
    return heaps;
  },
};

const result = await MODES[mode]();
if (result) console.log(JSON.stringify(result));
