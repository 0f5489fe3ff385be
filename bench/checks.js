// What `check` costs: beside starting Node, after an edit in an open analyzer, and as a project grows.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createAnalyzer } from '../dist/index.js';
import { CLI, projectWith, range } from './projects.js';
import { figure, median, printTable, ratio } from './report.js';

const TOOLS_PER_FILE = 10;

const toolsFile = (file, longest = 50) => `import * as z from 'zod';

export function add(server) {
${range(TOOLS_PER_FILE)
  .map(
    n => `  server.registerTool('find_${file}_${n}', {
    description: 'Finds notes.',
    inputSchema: z.object({ word${file}_${n}: z.string().max(${n === 0 ? longest : 50}), size: z.int().optional() }),
  }, () => ({ content: [] }));`,
  )
  .join('\n')}
}
`;

/** In JavaScript, so that `apply` can take the same files for build output. */
function writeServer(tools) {
  const files = range(tools / TOOLS_PER_FILE);
  const root = projectWith('');
  for (const name of ['src/server.ts', 'tsconfig.json']) fs.rmSync(`${root}/${name}`);
  for (const file of files) fs.writeFileSync(`${root}/src/tools${file}.js`, toolsFile(file));
  fs.writeFileSync(
    `${root}/src/server.js`,
    `import { McpServer } from '@modelcontextprotocol/server';
${files.map(file => `import { add as add${file} } from './tools${file}.js';`).join('\n')}

export function createServer() {
  const server = new McpServer({ name: 'bench', version: '1.0.0' });
  ${files.map(file => `add${file}(server);`).join('\n  ')}
  return server;
}
`,
  );
  return root;
}

function timeOf(root, ...args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout + stderr);
  return performance.now() - start;
}

/** Each edit changes one schema, and moves the others of its file. */
async function timeOfEdit(root) {
  const analyzer = createAnalyzer({ root });
  await analyzer.diagnostics();
  const times = [];
  for (const edit of range(11)) {
    const start = performance.now();
    analyzer.update('src/tools7.js', '\n'.repeat(edit) + toolsFile(7, edit + 1));
    await analyzer.diagnostics('src/tools7.js');
    times.push(performance.now() - start);
  }
  await analyzer.close();
  return median(times);
}

export async function compareChecks() {
  const [small, middle, large] = [40, 500, 5000].map(writeServer);
  const rounds = range(5).map(() => ({
    start: timeOf(small, '--input-type=module', '-e', "import '@modelcontextprotocol/server'; import 'zod';"),
    small: timeOf(small, CLI, 'check'),
    middle: timeOf(middle, CLI, 'check'),
  }));
  const of = key => median(rounds.map(round => round[key]));
  const edit = await timeOfEdit(middle);
  const check = median(range(3).map(() => timeOf(large, CLI, 'check')));
  const apply = median(range(3).map(() => timeOf(writeServer(5000), CLI, 'apply', 'src')));
  const row = (name, time, other, otherTime, goal) => [
    name,
    figure(time),
    other,
    figure(otherTime),
    ratio(time, otherTime),
    goal,
  ];
  printTable(
    'Checking',
    ['', 'ms', 'Compared with', 'ms', 'Ratio', 'At most'],
    [
      row('check, 40 tools', of('small'), 'Node with the SDK and zod', of('start'), '4x'),
      row('An edit among 500 tools', edit, 'check, 500 tools', of('middle'), '0.1x'),
      row('check, 5,000 tools', check, 'check, 500 tools', of('middle'), '10x'),
      row('check, 5,000 tools', check, 'apply, 5,000 tools', apply, '1x'),
    ],
  );
}
