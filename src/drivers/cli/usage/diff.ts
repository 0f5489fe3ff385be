import { type Command, Option } from 'commander';
import { type EntryFlags, withEntryOptions } from './entries.js';

export interface DiffFlags extends EntryFlags {
  base: string;
  head?: string;
  accept?: string[];
  failOn: 'breaking' | 'risky' | 'never';
  format: 'pretty' | 'json' | 'github' | 'markdown';
}

export function defineDiff(program: Command): void {
  const choice = (flags: string, description: string, choices: string[]): Option =>
    new Option(flags, description).choices(choices).default(choices[0]);
  const command = program
    .command('diff')
    .description('report which changes break clients; needs no init and writes nothing')
    .argument('[dir]', "the project's folder", '.')
    .requiredOption('--base <ref|file>', 'the git ref, or the saved tool list, to compare with')
    .option('--head <file>', 'a saved tool list to judge, in place of the working tree')
    .option(
      '--accept <tool[.field]>',
      'report the changes of this tool or field, but do not fail on them; may be repeated',
      (name: string, earlier?: string[]) => [...(earlier ?? []), name],
    )
    .addOption(choice('--fail-on <level>', 'the mildest change that fails', ['breaking', 'risky', 'never']))
    .addOption(choice('--format <format>', 'how to print changes', ['pretty', 'json', 'github', 'markdown']));
  withEntryOptions(command).action(async (dir: string, flags: DiffFlags) => {
    process.exitCode = await (await import('../commands/diff.js')).diff(dir, flags);
  });
}
