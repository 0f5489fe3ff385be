// Runs beside an entry in place of the recorder. It asks for the lists, validates arguments, and times both.
import { finish, readJob, reportProgress } from '../../../compiler/2-evaluate/child/io.js';
import { greet, readLists, type Request, type Send } from '../../../compiler/2-evaluate/conversation.js';
import type { EntryJob, EntryObserver } from '../../../compiler/2-evaluate/job.js';
import type { Calls, Observation, Question, Round } from '../observation.js';
import { measure } from './costs.js';
import { verdictsOn, watch } from './servers.js';
import { overOwnStdio } from './stdio.js';

/** Caches and memos keep only what they have met before, one after the other. The fifth server gets all of it. */
const ROUNDS = 5;
/** The runtime that `apply` generates puts its table here. */
const TABLES = Symbol.for('mcp-aot.tables.1');

const { entry, observer } = readJob<EntryJob>();
const { calls, isTimed } = observer!.question as Question;

async function observe(first: Send, connect?: () => Promise<Send>): Promise<never> {
  let session = await greet(first);
  const rounds: Round[] = [];
  for (let step = 0; step < (calls && connect ? ROUNDS : 1); step++) {
    reportProgress({ text: `${entry.file}: the entry`, step });
    // A server that exists only once refuses a second connection.
    const next =
      step === 0
        ? session
        : await connect!()
            .then(greet)
            .catch(() => undefined);
    if (!next) break;
    session = next;
    const listed = await readLists(session.request, session.greeting);
    const isCalled = calls && (step === 0 || step === ROUNDS - 1);
    rounds.push({ listed, ...(isCalled && (await validate(session.request, calls))) });
  }
  const costs = isTimed ? await measure(session.request, connect, firstCalls(calls!, rounds[0]!)) : undefined;
  return finish<Observation>({ rounds, hasRuntime: TABLES in globalThis, costs });
}

async function validate(request: Request, all: Calls): Promise<Omit<Round, 'listed'>> {
  const verdicts: Round['verdicts'] = [];
  for (const [tool, values] of all) {
    reportProgress({ text: `The validation of tool ${JSON.stringify(tool)}` });
    verdicts.push(await verdictsOn(tool, values));
  }
  const { result, error } = (await request('tools/list', {})) ?? {};
  return { verdicts, listedAfter: result ?? { error } };
}

function firstCalls(all: Calls, { verdicts }: Round): [string, unknown][] {
  // The first value of a tool is the likeliest to be valid, and is the same in every run.
  return all.flatMap(([tool, [args]], index) => (verdicts![index]?.length ? [[tool, args] as [string, unknown]] : []));
}

export default {
  watch,
  overStdio: () => observe(overOwnStdio()),
  over: async connect => observe(await connect(), connect),
} satisfies EntryObserver;
