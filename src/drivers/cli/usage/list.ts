import { type Command, Option } from 'commander';
import { type EntryFlags, withEntryOptions } from './entries.js';

export interface ListFlags extends EntryFlags {
  format: 'pretty' | 'json' | 'markdown';
}

export function defineList(program: Command): void {
  withEntryOptions(program.command('list'))
    .description('show each tool and what it costs a model; needs no init and writes nothing')
    .argument('[dir]', "the project's folder", '.')
    .addOption(
      new Option('--format <format>', 'how to print the tools')
        .choices(['pretty', 'json', 'markdown'])
        .default('pretty'),
    )
    .action(async (dir: string, flags: ListFlags) => {
      process.exitCode = await (await import('../commands/list.js')).list(dir, flags);
    });
}
