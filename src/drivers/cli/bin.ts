#!/usr/bin/env node
// Each command is imported when it runs, so that `--help` loads none of the compiler.
import fs from 'node:fs';
import { Command, CommanderError, Option } from 'commander';
import { ownFile } from '../../project/paths.js';
import type { GenerateFlags } from './commands/generate.js';
import type { InitFlags } from './commands/init.js';
import { startEarlyChild } from './early-child.js';
import { EXIT, reportFailure } from './exit.js';
import { defineApply } from './usage/apply.js';
import { defineCheck } from './usage/check.js';
import { defineCi } from './usage/ci.js';
import { defineDiff } from './usage/diff.js';
import { defineDocs } from './usage/docs.js';
import { withEntryOptions } from './usage/entries.js';
import { defineList } from './usage/list.js';
import { defineVerify } from './usage/verify.js';

const { version } = JSON.parse(fs.readFileSync(ownFile('package.json'), 'utf8')) as { version: string };
const program = new Command('mcp-aot')
  .description("Converts an MCP server's schemas to JSON Schema at build time, and checks them.")
  .version(version)
  .showHelpAfterError('Run "mcp-aot --help" for usage.')
  .hook('preAction', (_, action) => startEarlyChild(action))
  .exitOverride();

function command(name: string, description: string): Command {
  return program.command(name).description(description).argument('[dir]', "the project's folder", '.');
}

withEntryOptions(command('init', 'hoist schemas, rewrite imports, add the generate step, and generate'))
  .option('--dry-run', 'print the changes as a diff, and write nothing')
  .option('--hoist', 'move schemas out of functions (default: only if the project serves HTTP)')
  .option('--no-hoist', 'leave schemas where they are')
  .action(async (dir: string, flags: InitFlags) => {
    process.exitCode = await (await import('./commands/init.js')).init(dir, flags);
  });

defineApply(program);
defineVerify(program);

withEntryOptions(command('generate', 'write the generated folder'))
  .addOption(new Option('--check', 'write nothing, and fail if the folder is stale').conflicts('watch'))
  .option('--strict', 'fail if anything is left to run time')
  .option('--watch', 'generate again whenever a file changes')
  .action(async (dir: string, flags: GenerateFlags) => {
    const run = flags.watch
      ? (await import('./commands/watch.js')).watch
      : (await import('./commands/generate.js')).generate;
    process.exitCode = await run(dir, flags);
  });

defineCheck(program);
defineDiff(program);
defineList(program);
defineDocs(program);
defineCi(program);

command('remove', 'undo the imports and scripts, and delete the generated files')
  .option('--dry-run', 'print the changes as a diff, and write nothing')
  .action(async (dir: string, flags: { dryRun?: boolean }) => {
    process.exitCode = await (await import('./commands/remove.js')).remove(dir, flags);
  });

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
  else process.exitCode = reportFailure(error);
}
