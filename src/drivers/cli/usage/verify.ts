import { type Command, Option } from 'commander';
import { type SourceFlags, withRunOption } from './entries.js';

export interface VerifyFlags extends SourceFlags {
  format: 'pretty' | 'json';
}

export function defineVerify(program: Command): void {
  withRunOption(program.command('verify'))
    .description("run a build's output plain and compiled, compare them, and show the gain; writes nothing")
    .argument('<folder>', 'the output folder, such as dist')
    .addOption(new Option('--format <format>', 'how to print the result').choices(['pretty', 'json']).default('pretty'))
    .action(async (folder: string, flags: VerifyFlags) => {
      process.exitCode = await (await import('../commands/verify.js')).verify(folder, flags);
    });
}
