import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Outside the project, which a cache must not change. What it holds becomes code, so it must be private. */
export function cacheFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = path.join(os.tmpdir(), `mcp-aot-cache-${user ?? 'user'}`);
  try {
    // Not recursive: a temporary folder that is missing is for the evaluation to report, not for a cache to create.
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, { mode: 0o700 });
    const stats = fs.lstatSync(folder);
    return stats.isDirectory() && (user === undefined || (stats.uid === user && !(stats.mode & 0o077)))
      ? folder
      : undefined;
  } catch {
    return undefined;
  }
}
