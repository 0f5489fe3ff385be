import type { Command } from 'commander';
import { type SourceFlags, withSourceOptions } from './entries.js';

export interface DocsFlags extends SourceFlags {
  check?: boolean;
}

export function defineDocs(program: Command): void {
  withSourceOptions(program.command('docs'))
    .description("keep the table of tools in README.md, and in a bundle's manifest.json, current")
    .argument('[dir]', "the project's folder", '.')
    .option('--check', 'write nothing, and fail if a file is stale')
    .action(async (dir: string, flags: DocsFlags) => {
      process.exitCode = await (await import('../commands/docs.js')).docs(dir, flags);
    });
}
