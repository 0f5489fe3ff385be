// Throwaway projects outside the checkout, which see the real libraries through links.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { inject } from 'vitest';
import mcpAot from '../../dist/drivers/bundlers/esbuild.js';
import { runCommand } from './commands.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(REPOSITORY, 'dist/drivers/cli/bin.js');
export const V1 = '@modelcontextprotocol/sdk/server/mcp.js';
export const V2 = '@modelcontextprotocol/server';

const LINKED = `@modelcontextprotocol/sdk @modelcontextprotocol/server @modelcontextprotocol/core @opentelemetry/api zod
  zod-to-json-schema ajv ajv-formats content-type raw-body arktype valibot @valibot/to-json-schema mcp-handler
  @types/node`.split(/\s+/);

export const installed = name => path.join(REPOSITORY, 'node_modules', name);

const base = fs.mkdtempSync(path.join(inject('scratch'), 'projects-'));
for (const name of LINKED) link(base, name);
const ENV = { PATH: process.env.PATH, TMPDIR: base };

function link(folder, name) {
  const target = path.join(folder, 'node_modules', name);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.symlinkSync(installed(name), target);
}

/** A script for `node -r`, which names each file that is required or read. */
export const READ_SPY = `const fs = require('node:fs');
const read = fs.readFileSync;
fs.readFileSync = (file, options) => (console.error(String(file)), read(file, options));`;

export function run(command, args, options = {}) {
  return new Promise(resolve => {
    execFile(command, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr, output: stdout + stderr }),
    );
  });
}

export class TestProject {
  constructor(files = {}, folder = 'project-') {
    this.root = fs.mkdtempSync(path.join(base, folder));
    this.write({ 'package.json': { name: 'fixture', type: 'module' }, ...files });
  }

  static from(folder) {
    const project = new TestProject();
    const filter = source => !/\/(node_modules|out|mcp-aot)$/.test(source);
    fs.cpSync(path.join(REPOSITORY, folder), project.root, { recursive: true, filter });
    return project;
  }

  path(name) {
    return path.join(this.root, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), isRaw ? content : `${JSON.stringify(content, undefined, 2)}\n`);
    }
    return this;
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  replace(name, from, to) {
    if (!this.read(name).includes(from)) throw new Error(`${name} does not contain ${from}`);
    return this.write({ [name]: this.read(name).replace(from, () => to) });
  }

  link(...names) {
    for (const name of names) link(this.root, name);
    return this;
  }

  /** Copies packages in under other names, as in `{ zod: 'zod-3.25' }`. Unlike links, copies resolve each other. */
  install(packages) {
    for (const [name, source] of Object.entries(packages)) {
      const target = this.path(`node_modules/${name}`);
      const filter = file => !/\.map$|\/(examples|src)$/.test(file);
      fs.rmSync(target, { recursive: true, force: true });
      fs.cpSync(installed(source), target, { recursive: true, filter });
    }
    return this;
  }

  /** Every file's bytes. */
  snapshot() {
    const files = {};
    const visit = folder => {
      for (const entry of fs.readdirSync(this.path(folder), { withFileTypes: true })) {
        const name = path.posix.join(folder, entry.name);
        if (entry.isFile()) files[name] = fs.readFileSync(this.path(name), 'latin1');
        else if (entry.isDirectory() && entry.name !== 'node_modules') visit(name);
      }
    };
    visit('');
    return files;
  }

  node(args, env = {}) {
    return run(process.execPath, args, { cwd: this.root, env: { ...ENV, ...env } });
  }

  cli(...args) {
    if (process.env.FRESH) return this.node([CLI, ...args]);
    return runCommand(CLI, args, { cwd: this.root, env: { ...ENV, MCP_AOT_WARM: '1' } });
  }

  /** What `tsc` prints. */
  async tsc(...args) {
    return (await import('./tsc.js')).tsc(this.root, args);
  }

  /** Runs a command that must succeed. */
  async succeeds(...args) {
    const result = await this.cli(...args);
    if (result.status !== 0)
      throw new Error(`mcp-aot ${args.join(' ')} exited with ${result.status}:\n${result.output}`);
    return result;
  }

  async report(...args) {
    const { stdout, output } = await this.cli('check', '--format', 'json', ...args);
    if (!stdout) throw new Error(output);
    return JSON.parse(stdout);
  }

  tools(outDir = 'src/mcp-aot') {
    return JSON.parse(this.read(`${outDir}/tools.json`)).tools;
  }

  buildOptions(entry, options = {}) {
    const outfile = `out/${Math.random().toString(36).slice(2)}.${options.format === 'cjs' ? 'cjs' : 'mjs'}`;
    return {
      absWorkingDir: this.root,
      entryPoints: [entry],
      ...(!options.outdir && { outfile }),
      bundle: true,
      packages: 'external',
      format: 'esm',
      platform: 'node',
      logLevel: 'silent',
      plugins: [mcpAot()],
      ...options,
    };
  }

  /** Bundles with the plugin, unless `plugins` says otherwise, and gives the output's name. */
  async bundle(entry, options) {
    const settings = this.buildOptions(entry, options);
    await build(settings);
    return settings.outfile;
  }

  async load(entry, options) {
    return import(pathToFileURL(this.path(await this.bundle(entry, options))).href);
  }
}

/** A module that registers tools on a server of the given SDK, with `body` as the registrations. */
export function serverSource(body, { sdk = V2, zod = 'zod', before = '' } = {}) {
  return `import { McpServer } from '${sdk}';
import * as z from '${zod}';
${before}
const reply = async args => ({ content: [{ type: 'text', text: JSON.stringify(args) }] });

export function createServer(options = {}) {
  const server = new McpServer({ name: 'fixture', version: '1.0.0' });
  ${body}
  return server;
}
`;
}
