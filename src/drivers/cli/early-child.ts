// Starts the child that will evaluate the schemas, so that it loads the SDK and zod while this process loads the compiler.
import type { Command } from 'commander';

/** `generate` mostly finds that nothing has changed, and evaluates nothing. */
const ALWAYS_EVALUATING = new Set(['check', 'diff', 'docs', 'init', 'list']);

export async function startEarlyChild(command: Command): Promise<void> {
  const { server, url } = command.opts();
  if (!ALWAYS_EVALUATING.has(command.name()) || server || url) return;
  const [{ Project }, { startSpareChild }] = await Promise.all([
    import('../../project/project.js'),
    import('../../compiler/2-evaluate/slice-child.js'),
  ]);
  try {
    startSpareChild(new Project({ root: String(command.processedArgs[0]) }));
  } catch {
    // The command meets the same fault, and reports it.
  }
}
