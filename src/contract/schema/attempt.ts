import vm from 'node:vm';

/** Thrown where a schema cannot be read, or would take too long to judge. */
export class Undecidable extends Error {}

/** Steps are counted, but not those inside a regular expression or Ajv. This stops one that backtracks for ever. */
const TIME_LIMIT_MS = 4000;
/** Without these keywords, neither can take long, and the cost of a watchdog thread is saved. */
const MAY_BACKTRACK = /"(pattern|patternProperties|format|\$ref)":/;

const context = vm.createContext({});
const script = new vm.Script('work()');

/**
 * Undefined if the work ran out of steps, of stack or of time, or met a schema that it cannot read. `texts` are the
 * schemas that it works on, as JSON.
 */
export function attempt<Result>(texts: string[], work: () => Result): Result | undefined {
  try {
    if (!texts.some(text => MAY_BACKTRACK.test(text))) return work();
    context.work = work;
    return script.runInContext(context, { timeout: TIME_LIMIT_MS }) as Result;
  } catch (error) {
    const isOutOfTime = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (isOutOfTime || error instanceof Undecidable || error instanceof RangeError) return undefined;
    throw error;
  }
}
