import { type Command, Option } from 'commander';
import { type SourceFlags, withSourceOptions } from './entries.js';

export interface ListFlags extends SourceFlags {
  format: 'pretty' | 'json' | 'markdown' | 'mcp';
}

export function defineList(program: Command): void {
  withSourceOptions(program.command('list'))
    .description('show each tool and what it costs a model; needs no init and writes nothing')
    .argument('[dir|file]', "the project's folder, or a saved list", '.')
    .addOption(
      new Option('--format <format>', 'how to print the tools; mcp saves them as on the wire')
        .choices(['pretty', 'json', 'markdown', 'mcp'])
        .default('pretty'),
    )
    .action(async (dir: string, flags: ListFlags) => {
      process.exitCode = await (await import('../commands/list.js')).list(dir, flags);
    });
}
