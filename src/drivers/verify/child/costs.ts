// Measures the CPU time of a request, which unlike the time on the clock depends little on what else the machine does.
import type { Request, Send } from '../../../compiler/2-evaluate/conversation.js';
import { reportProgress } from '../../../compiler/2-evaluate/child/io.js';
import type { Costs } from '../observation.js';
import { built, validatorOf } from './servers.js';

const SLICE_MICROSECONDS = 50_000;
const SLICES = 12;

/** `connect` is absent where the program has one connection for good. */
export async function measure(
  session: Request,
  connect: (() => Promise<Send>) | undefined,
  calls: [tool: string, args: unknown][],
): Promise<Costs> {
  // A stateless server gets each request with no greeting before it.
  const afresh: Request = async (method, params) => (await connect!())({ jsonrpc: '2.0', id: 1, method, params });
  const isStateless = connect && (await afresh('tools/list', {}).catch(() => undefined))?.result;
  const request = isStateless ? afresh : session;
  const before = built.count;
  const isListed = (await request('tools/list', {}))?.result;
  const buildsServer = built.count > before;

  let next = 0;
  const call = async (): Promise<void> => {
    const [tool, args] = calls[next++ % calls.length]!;
    // This stands for the call's own way through the transport and the SDK.
    await request('ping', {});
    await validatorOf(tool)?.(args).catch(() => {});
  };
  return {
    buildsServer,
    list: isListed ? await cpuOf('a list', () => request('tools/list', {})) : undefined,
    call: calls.length > 0 ? await cpuOf('a call', call) : undefined,
  };
}

async function cpuOf(what: string, work: () => Promise<unknown>): Promise<number> {
  const slices: number[] = [];
  for (let step = 0; step < SLICES; step++) {
    reportProgress({ text: `Timing ${what}`, step });
    const start = process.cpuUsage();
    // A server that waits for something uses little CPU, and must not hold up the command.
    const deadline = performance.now() + SLICE_MICROSECONDS / 100;
    let [count, spent] = [0, 0];
    do {
      await work();
      count++;
      const { user, system } = process.cpuUsage(start);
      spent = user + system;
    } while (spent < SLICE_MICROSECONDS && performance.now() < deadline);
    slices.push(spent / count / 1000);
  }
  // Warming up and a busy machine only ever add time.
  return Math.min(...slices);
}
