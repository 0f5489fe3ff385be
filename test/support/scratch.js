// One temporary folder holds all that a run of the tests writes, and goes when the run ends.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export default function setup({ provide }) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-test-')));
  provide('scratch', scratch);
  return () => fs.rmSync(scratch, { recursive: true, force: true });
}
