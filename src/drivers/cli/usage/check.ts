import { type Command, InvalidArgumentError, Option } from 'commander';
import { type SourceFlags, withSourceOptions } from './entries.js';

export interface CheckFlags extends SourceFlags {
  format: 'pretty' | 'json' | 'github' | 'sarif';
  maxWarnings?: number;
  strict?: boolean;
  updateBaseline?: boolean;
}

function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function defineCheck(program: Command): void {
  withSourceOptions(program.command('check'))
    .description('report bad tool definitions; needs no init and writes nothing')
    .argument('[dir|file]', "the project's folder, or a saved list", '.')
    .addOption(
      new Option('--format <format>', 'how to print findings')
        .choices(['pretty', 'json', 'github', 'sarif'])
        .default('pretty'),
    )
    .option('--max-warnings <count>', 'fail if there are more warnings than this', count)
    .option('--strict', 'fail if any part of the list is unknown, or any schema cannot be compiled')
    .option('--update-baseline', "record today's findings, so that only new ones fail")
    .action(async (dir: string, flags: CheckFlags) => {
      process.exitCode = await (await import('../commands/check.js')).check(dir, flags);
    });
}
