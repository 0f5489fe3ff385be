import { messageOf, PLEASE_REPORT, UserError } from '../../model/errors.js';
import type { Findings } from '../../model/result.js';
import { colors, plain } from '../../report/terminal.js';

export const EXIT = { done: 0, findings: 1, couldNotRun: 2 } as const;

export function exitCodeOf({ summary, whyEmpty }: Findings): number {
  if (whyEmpty) return EXIT.couldNotRun;
  return summary.errors > 0 ? EXIT.findings : EXIT.done;
}

const INTERRUPTED = 130;

/** For the part of a command that writes nothing yet. The writing itself cannot be interrupted. */
export async function reportingInterrupts<Result>(plan: () => Promise<Result>): Promise<Result> {
  const stop = (): never => {
    console.error('\nInterrupted. No file was changed.');
    return process.exit(INTERRUPTED);
  };
  process.on('SIGINT', stop);
  try {
    const result = await plan();
    // A signal that came during synchronous work is delivered only now.
    await new Promise(resolve => setTimeout(resolve));
    return result;
  } finally {
    process.off('SIGINT', stop);
  }
}

export function reportFailure(error: unknown): number {
  // Anything but a UserError is a fault of mcp-aot, and its stack belongs in the report.
  const detail =
    error instanceof UserError || !(error instanceof Error)
      ? messageOf(error)
      : `internal error: ${error.stack}\n${PLEASE_REPORT}`;
  console.error(`${colors.red('error')} ${detail.split('\n').map(plain).join('\n')}`);
  return EXIT.couldNotRun;
}
