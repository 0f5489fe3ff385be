// Hoisting must take time in step with the project, also in the layouts where each file can reach all the others.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, projectWith, range } from './projects.js';
import { figure, printTable, ratio } from './report.js';

const SIZES = [265, 2650];
const JSCODESHIFT = path.resolve('node_modules/jscodeshift/bin/jscodeshift.js');
const COMMANDS = {
  'init --hoist': [CLI, 'init', '--hoist'],
  jscodeshift: [
    JSCODESHIFT,
    '-t',
    path.resolve('transforms/hoist-schemas.js'),
    '--run-in-band',
    '--extensions=ts',
    'src',
  ],
};

const toolFile = (n, imports, field, after = '') => `import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
${imports}

export function register${n}(server: McpServer): void {
  server.registerTool('tool${n}', { inputSchema: z.object({ id: ${field}, page: z.int() }) }, () => ({ content: [] }));
  ${after}
}
`;

/** Each gives the files beside the server, and the tools that the server registers itself. */
const LAYOUTS = {
  'Fields behind an `export *` barrel': tools => ({
    registered: range(tools),
    files: [
      [
        'fields',
        range(tools)
          .map(n => `export * from './field${n}.js';\n`)
          .join(''),
      ],
      ...range(tools).flatMap(n => [
        [`field${n}`, `import * as z from 'zod';\n\nexport const field${n} = z.string().max(${n + 1});\n`],
        [`tool${n}`, toolFile(n, `import { field${n} } from './fields.js';`, `field${n}.optional()`)],
      ]),
    ],
  }),
  'Each tool imports the one before': tools => ({
    registered: [tools - 1],
    files: range(tools).map(n => [
      `tool${n}`,
      n === 0
        ? toolFile(n, '', 'z.string()')
        : toolFile(
            n,
            `import { register${n - 1} } from './tool${n - 1}.js';`,
            'z.string()',
            `register${n - 1}(server);`,
          ),
    ]),
  }),
};

function writeLayout(name, tools) {
  const { files, registered } = LAYOUTS[name](tools);
  const root = projectWith(`import { McpServer } from '@modelcontextprotocol/server';
${registered.map(n => `import { register${n} } from './tool${n}.js';`).join('\n')}

export function createServer(): McpServer {
  const server = new McpServer({ name: 'bench', version: '1.0.0' });
  ${registered.map(n => `register${n}(server);`).join('\n  ')}
  return server;
}
`);
  for (const [file, text] of files) fs.writeFileSync(`${root}/src/${file}.ts`, text);
  return root;
}

function secondsOf(args, layout, tools) {
  const root = writeLayout(layout, tools);
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  const isHoisted = n => fs.readFileSync(`${root}/src/tool${n}.ts`, 'utf8').includes(`const tool${n}Input`);
  if (status !== 0 || !range(tools).every(isHoisted))
    throw new Error(`Not every schema was hoisted.\n${stdout}${stderr}`);
  return seconds;
}

export function compareScaling() {
  const rows = Object.keys(LAYOUTS).flatMap(layout =>
    Object.entries(COMMANDS).map(([command, args]) => {
      const [small, large] = SIZES.map(tools => secondsOf(args, layout, tools));
      return [`${layout}: ${command}`, figure(small), figure(large), ratio(large, small)];
    }),
  );
  printTable(
    'Hoisting in large projects',
    ['', ...SIZES.map(tools => `${tools} tools, s`), 'Ratio (at most 12x)'],
    rows,
  );
}
