import type { Command } from 'commander';
import { type EntryFlags, withEntryOptions } from './entries.js';

export interface ApplyFlags extends EntryFlags {
  strict?: boolean;
}

export function defineApply(program: Command): void {
  withEntryOptions(program.command('apply'))
    .description("compile a build's output in place; needs no init, and writes only inside the folder")
    .argument('<folder>', 'the output folder, such as dist')
    .option('--strict', 'fail if anything is left to run time')
    .action(async (folder: string, flags: ApplyFlags) => {
      process.exitCode = await (await import('../commands/apply.js')).apply(folder, flags);
    });
}
