import { type Command, InvalidArgumentError, Option } from 'commander';
import { type EntryFlags, withEntryOptions } from './entries.js';

export interface CheckFlags extends EntryFlags {
  format: 'pretty' | 'json' | 'github' | 'sarif';
  maxWarnings?: number;
  strict?: boolean;
}

function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function defineCheck(program: Command): void {
  withEntryOptions(program.command('check'))
    .description('report bad tool definitions; needs no init and writes nothing')
    .argument('[dir]', "the project's folder", '.')
    .addOption(
      new Option('--format <format>', 'how to print findings')
        .choices(['pretty', 'json', 'github', 'sarif'])
        .default('pretty'),
    )
    .option('--max-warnings <count>', 'fail if there are more warnings than this', count)
    .option('--strict', 'fail if any schema cannot be compiled')
    .action(async (dir: string, flags: CheckFlags) => {
      process.exitCode = await (await import('../commands/check.js')).check(dir, flags);
    });
}
