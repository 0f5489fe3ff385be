// The options with which a command names entries. This file is loaded for `--help`, so it imports little.
import { type Command, InvalidArgumentError } from 'commander';

export interface EntryFlags {
  entry?: string[];
  /** For each entry of the command line. */
  env?: Record<string, string>;
  arg?: string[];
}

/** The flags that say where a contract comes from. */
export type SourceFlags = EntryFlags;

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=\s]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as NAME=value.');
  return { ...earlier, [name]: value };
}

/** Adds `--entry`, `--env` and `--arg`, which `openProjects` reads. */
export function withEntryOptions(command: Command): Command {
  return command
    .option(
      '--entry <file[#export]>',
      'also run this stdio program, or call this export, to find schemas; may be repeated',
      collect,
    )
    .option('--env <NAME=value>', 'set a variable for --entry; use a fake value; may be repeated', collectVariable)
    .option('--arg <value>', 'pass an argument to --entry; may be repeated', collect);
}
