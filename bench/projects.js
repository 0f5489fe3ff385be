// Writes and bundles the servers that the benchmark compares. All are stateless: each request builds a server.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import mcpAot from '../dist/drivers/bundlers/esbuild.js';

export const CLI = path.resolve('dist/drivers/cli/bin.js');
export const range = count => Array.from({ length: count }, (_, index) => index);

const base = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-bench-'));
process.on('exit', () => fs.rmSync(base, { recursive: true, force: true }));
fs.mkdirSync(`${base}/node_modules`);
for (const name of ['@modelcontextprotocol', '@types', 'zod', 'zod-to-json-schema'])
  fs.symlinkSync(path.resolve('node_modules', name), `${base}/node_modules/${name}`);

export const FIELDS = [
  'z.string().min(1).max(200)',
  'z.number().int().nonnegative()',
  "z.enum(['low', 'normal', 'high'])",
  'z.boolean()',
  'z.array(z.string())',
];

export const SDKS = {
  v2: {
    imports: "import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';",
    zod: 'zod',
    handler: 'export const handler = createMcpHandler(createServer);',
    // Each schema converts once per process, behind a Standard Schema wrapper.
    memo: `const memos = new WeakMap();
function memo(schema) {
  if (!memos.has(schema)) {
    const standard = schema['~standard'];
    let json;
    memos.set(schema, { '~standard': { ...standard, jsonSchema: { input: options => (json ??= standard.jsonSchema.input(options)) } } });
  }
  return memos.get(schema);
}`,
  },
  v1: {
    imports: `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';`,
    zod: 'zod/v3',
    handler: `export const handler = {
  async fetch(request: Request) {
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  },
};`,
    // v1 takes only real zod, so the whole list is kept instead. That is right only if the list never varies.
    memo: 'const memo = schema => schema;\nlet list;',
    afterRegistering: `const handlers = server.server._requestHandlers;
  const stock = handlers.get('tools/list');
  handlers.set('tools/list', (...args) => (list ??= stock(...args)));`,
  },
};

/**
 * `style` says where the schemas are built: `inline`, `hoisted`, `memo`, `rebuilt` (a new root around hoisted fields)
 * or `unique` (with other descriptions on each request).
 */
export function writeProject({ sdk, style, tools, fields }) {
  const { imports, zod, handler, memo, afterRegistering = '' } = SDKS[sdk];
  const suffix = style === 'unique' ? ' for request ${request}' : '';
  const shape = tool =>
    `{ ${range(fields)
      .map(n => `field${n}: ${FIELDS[n % FIELDS.length]}.optional().describe(\`Field ${n} of tool ${tool}${suffix}\`)`)
      .join(', ')} }`;
  const isInline = style === 'inline' || style === 'unique';
  const schema = tool =>
    isInline
      ? `z.object(${shape(tool)})`
      : { hoisted: `input${tool}`, memo: `memo(input${tool})`, rebuilt: `z.object(options.pick(input${tool}))` }[style];
  const constants = range(isInline ? 0 : tools).map(
    tool => `const input${tool} = ${style === 'rebuilt' ? shape(tool) : `z.object(${shape(tool)})`};`,
  );
  const source = `${imports}
import * as z from '${zod}';
${style === 'memo' ? memo : ''}
${constants.join('\n')}
${style === 'rebuilt' ? 'const options = { pick: shape => ({ ...shape }) };' : ''}
${style === 'unique' ? 'let request = 0;' : ''}
function createServer() {
  ${style === 'unique' ? 'request++;' : ''}
  const server = new McpServer({ name: 'bench', version: '1.0.0' });
${range(tools)
  .map(
    tool =>
      `  server.registerTool('tool${tool}', { description: 'Tool ${tool}', inputSchema: ${schema(tool)} }, () => ({ content: [] }));`,
  )
  .join('\n')}
  ${style === 'memo' ? afterRegistering : ''}
  return server;
}
${handler}
`;
  return projectWith(source);
}

export function projectWith(source) {
  const root = fs.mkdtempSync(`${base}/project-`);
  const compilerOptions = { module: 'nodenext', target: 'es2022', strict: true, skipLibCheck: true, types: ['node'] };
  fs.mkdirSync(`${root}/src`);
  fs.writeFileSync(`${root}/src/server.ts`, source);
  fs.writeFileSync(`${root}/package.json`, '{ "type": "module" }');
  fs.writeFileSync(`${root}/tsconfig.json`, JSON.stringify({ compilerOptions, include: ['src'] }));
  return root;
}

/** `how` is `plain`, `generate` or `plugin`. */
export async function bundle(workload, how) {
  const root = writeProject(workload);
  // A schema that is new on each request cannot be reached without running the server.
  const entry = workload.style === 'unique' ? ['--entry', 'src/server.ts#handler'] : [];
  if (how === 'generate') execFileSync(process.execPath, [CLI, 'init', ...entry], { cwd: root });
  return { sdk: workload.sdk, outfile: await bundleProject(root, how === 'plugin') };
}

export async function bundleProject(root, usesPlugin) {
  const outfile = `${root}/out/server.mjs`;
  const plugins = usesPlugin ? [mcpAot()] : [];
  await build({
    absWorkingDir: root,
    entryPoints: ['src/server.ts'],
    outfile,
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    logLevel: 'error',
    plugins,
  });
  return outfile;
}
