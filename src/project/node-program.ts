// Evaluated code is confined by replacing functions of Node, so it must run under Node, whatever runs mcp-aot.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { UserError } from '../model/errors.js';

export interface NodeProgram {
  file: string;
  /** The variables without which it would not start. */
  env: Record<string, string | undefined>;
}

/** Prints nothing under Bun or Deno, which put a `node` of their own on the PATH of scripts. */
const PRINT_IF_NODE = 'if (!process.versions.bun && !process.versions.deno) process.stdout.write(process.execPath)';

let found: string | undefined;

export function nodeProgram(): NodeProgram {
  // An editor may run its language server on Electron.
  const { SystemRoot, ELECTRON_RUN_AS_NODE } = process.env;
  const { bun, deno } = process.versions;
  const file = bun || deno ? (found ??= nodeOnPath(bun ? 'Bun' : 'Deno')) : process.execPath;
  return { file, env: { SystemRoot, ELECTRON_RUN_AS_NODE } };
}

function nodeOnPath(runtime: string): string {
  for (const folder of (process.env.PATH ?? '').split(path.delimiter).filter(name => path.isAbsolute(name))) {
    const { stdout, status } = spawnSync(path.join(folder, 'node'), ['-e', PRINT_IF_NODE], { encoding: 'utf8' });
    if (status === 0 && stdout) return stdout;
  }
  throw new UserError(
    `${runtime} cannot keep the code that mcp-aot evaluates from changing your files. Install Node 20.19 or later, and put it on the PATH.`,
  );
}
