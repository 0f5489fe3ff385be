import { type Command, Option } from 'commander';
import { type SourceFlags, withSourceOptions } from './entries.js';

export interface DiffFlags extends SourceFlags {
  base: string;
  head?: string;
  accept?: string[];
  updateBaseline?: boolean;
  verbose?: boolean;
  failOn: 'breaking' | 'risky' | 'never';
  format: 'pretty' | 'json' | 'github' | 'markdown';
}

export function defineDiff(program: Command): void {
  const choice = (flags: string, description: string, choices: string[]): Option =>
    new Option(flags, description).choices(choices).default(choices[0]);
  const command = program
    .command('diff')
    .description('report which changes break clients; needs no init')
    .argument('[dir]', "the project's folder", '.')
    .requiredOption(
      '--base <ref|path|npm:name@version>',
      'the git ref, saved list, folder, tarball or release to compare with',
    )
    .option('--head <file>', 'a saved tool list to judge, in place of the working tree')
    .option(
      '--accept <tool[.field]>',
      'report the changes of this tool or field, but do not fail on them; may be repeated',
      (name: string, earlier?: string[]) => [...(earlier ?? []), name],
    )
    .option('--update-baseline', 'accept the changes that fail, by recording them in mcp-aot.baseline.json')
    .option('--verbose', 'list each safe change, in place of their counts')
    .addOption(choice('--fail-on <level>', 'the mildest change that fails', ['breaking', 'risky', 'never']))
    .addOption(choice('--format <format>', 'how to print changes', ['pretty', 'json', 'github', 'markdown']));
  withSourceOptions(command).action(async (dir: string, flags: DiffFlags) => {
    process.exitCode = await (await import('../commands/diff.js')).diff(dir, flags);
  });
}
