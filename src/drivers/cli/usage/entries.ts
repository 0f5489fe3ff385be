// The options with which a command names entries. This file is loaded for `--help`, so it imports little.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Entry } from '../../../project/config.js';

export interface EntryFlags {
  entry?: string[];
  /** For each entry of the command line. */
  env?: Record<string, string>;
  arg?: string[];
  /** What `--run` came to, with files relative to the command's folder. */
  found?: Entry[];
}

/** The flags that say where a contract comes from. */
export interface SourceFlags extends EntryFlags {
  run?: boolean;
  server?: string;
  url?: string;
  header?: string[];
}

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
    .option('--env <NAME=value>', 'set a variable for what is run; may be repeated', collectVariable)
    .option('--arg <value>', 'pass an argument to --entry; may be repeated', collect);
}

/** Adds `--run` to the entry options. `resolveRun` turns it into entries. */
export function withRunOption(command: Command): Command {
  return withEntryOptions(command).option(
    '--run',
    'run the server that package.json names, with invented values for the settings that it misses',
  );
}

/** Adds every flag that `readContracts` reads. */
export function withSourceOptions(command: Command): Command {
  const asking = (flags: string, description: string, ...others: string[]): Option =>
    new Option(flags, description).conflicts(['run', 'entry', 'arg', ...others]);
  return withRunOption(command)
    .addOption(
      asking('--server <command>', 'start this stdio server, in any language and unguarded, and ask it', 'url'),
    )
    .addOption(asking('--url <address>', 'ask the server at this address', 'env'))
    .option('--header <"Name: value">', 'send a header to --url; may be repeated', collect);
}
