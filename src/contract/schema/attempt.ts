import vm from 'node:vm';
import { Undecidable } from './parse.js';

/** Steps are counted, but not those inside a regular expression or Ajv. This stops one that backtracks for ever. */
const TIME_LIMIT_MS = 4000;

const context = vm.createContext({});
const script = new vm.Script('work()');

/** Undefined if the work ran out of steps, of stack or of time, or met a schema that it cannot read. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    context.work = work;
    return script.runInContext(context, { timeout: TIME_LIMIT_MS }) as Result;
  } catch (error) {
    const isOutOfTime = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (isOutOfTime || error instanceof Undecidable || error instanceof RangeError) return undefined;
    throw error;
  }
}
