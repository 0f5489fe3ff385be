import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FixFlags } from '../../fix/command.js';
import { type SourceFlags, withSourceOptions } from './entries.js';

export interface CheckLimits {
  maxWarnings?: number;
  strict?: boolean;
}

export interface CheckFlags extends SourceFlags, CheckLimits, FixFlags {
  format: 'pretty' | 'json' | 'github' | 'sarif';
  updateBaseline?: boolean;
}

function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function withCheckLimits(command: Command): Command {
  return command
    .option('--max-warnings <count>', 'fail if there are more warnings than this', count)
    .option('--strict', 'fail if any part of the list is unknown, or any schema cannot be compiled');
}

export function defineCheck(program: Command): void {
  withCheckLimits(withSourceOptions(program.command('check')))
    .description('report bad tool definitions; needs no init, and writes nothing unless asked to fix')
    .argument('[dir|file]', "the project's folder, or a saved list", '.')
    .addOption(
      new Option('--format <format>', 'how to print findings')
        .choices(['pretty', 'json', 'github', 'sarif'])
        .default('pretty'),
    )
    .addOption(
      new Option('--update-baseline', "record today's findings, so that only new ones fail").conflicts('dryRun'),
    )
    .option('--fix', 'apply the fixes that keep the behaviour of the server')
    .option('--fix-unsafe', 'also apply the fixes that change it')
    .option('--dry-run', 'print the fixes as a patch, and write nothing')
    .action(async (dir: string, flags: CheckFlags) => {
      process.exitCode = await (await import('../commands/check.js')).check(dir, flags);
    });
}
