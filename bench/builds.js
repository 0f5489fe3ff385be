import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CLI, range, writeProject } from './projects.js';
import { figure, median, printTable, ratio } from './report.js';

const REPORT_MEMORY = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

function measure(root, args, temporary) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, ...args], {
    cwd: root,
    encoding: 'utf8',
    env: { ...process.env, TMPDIR: temporary },
  });
  if (status !== 0) throw new Error(stdout + stderr);
  return { time: performance.now() - start, memory: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}

function withUnrelatedFiles(root) {
  for (const n of range(5000)) {
    const folder = `${root}/src/feature${n % 50}`;
    const functions = range(10).map(
      k => `export function step${k}(value: number): number {\n  return value * ${n} + ${k};\n}\n`,
    );
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${folder}/part${n}.ts`, (n >= 50 ? `import './part${n - 50}.js';\n` : '') + functions.join('\n'));
  }
  return root;
}

export function compareBuilds() {
  const project = tools => writeProject({ sdk: 'v2', style: 'hoisted', tools, fields: 25 });
  const [usual, large, crowded] = [project(53), project(530), withUnrelatedFiles(project(53))];
  const generate = [CLI, 'generate'];
  const runs = [
    ['generate, 53 tools', usual, generate],
    ['The same, with nothing changed', usual, generate, 'again'],
    ['tsc --noEmit, 53 tools', usual, [path.resolve('node_modules/typescript/bin/tsc'), '--noEmit']],
    ['generate, 530 tools', large, generate],
    ['generate, 53 tools and 5,000 other files', crowded, generate],
  ];
  const rounds = range(5).map(() => {
    // What a run remembers is in the temporary folder, so a new one makes it a first run.
    const temporary = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-bench-'));
    const results = runs.map(([, root, args, again]) => {
      if (!again) fs.rmSync(`${root}/src/mcp-aot`, { recursive: true, force: true });
      return measure(root, args, temporary);
    });
    fs.rmSync(temporary, { recursive: true });
    return results;
  });
  const of = (index, key) => median(rounds.map(round => round[index][key]));
  const rows = runs.map(([name], index) => [
    name,
    ...['time', 'memory'].flatMap(key => [figure(of(index, key)), ratio(of(index, key), of(0, key))]),
  ]);
  printTable('Build', ['', 'Time, ms', '÷ first row', 'Peak memory, MB', '÷ first row'], rows);
}
