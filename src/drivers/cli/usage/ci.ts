import { type Command, Option } from 'commander';
import { type CheckLimits, withCheckLimits } from './check.js';
import type { DiffFlags } from './diff.js';
import { type SourceFlags, withSourceOptions } from './entries.js';

export interface CiFlags extends SourceFlags, CheckLimits, Pick<DiffFlags, 'failOn'> {
  base?: string;
}

export function defineCi(program: Command): void {
  withCheckLimits(withSourceOptions(program.command('ci')))
    .description('run check and diff in GitHub Actions, with annotations and one summary')
    .argument('[dir]', "the project's folder", '.')
    .option('--base <ref|path|npm:name@version>', 'what to compare with (default: the first parent)')
    .addOption(
      new Option('--fail-on <level>', 'the mildest change that fails')
        .choices(['breaking', 'risky', 'never'])
        .default('breaking'),
    )
    .action(async (dir: string, flags: CiFlags) => {
      process.exitCode = await (await import('../commands/ci.js')).ci(dir, flags);
    });
}
