// The edits of `apply` and the plugins, made and run in memory.
import path from 'node:path';
import * as v1 from '@modelcontextprotocol/sdk/server/mcp.js';
import * as v2 from '@modelcontextprotocol/server';
import * as z from 'zod';
import { openProgram, outline } from '../../src/compiler/1-discover/index.ts';
import { planEdits } from '../../src/compiler/3-plan/index.ts';
import { rewriteFile } from '../../src/rewrite/index.ts';
import { rowKey, sdkOf, zodVersion } from '../../src/runtime/build-time.ts';
import { load } from './programs.js';
import { runtime } from './runtime.js';
import { pathOf, projectOf } from './sources.js';

/** Plans as if the build had found one JSON for every schema. */
export function shareSources(files, config) {
  const project = projectOf(files, config);
  const program = openProgram(project);
  const { calls, wiring, names } = outline(program);
  const facts = { sites: calls, wiring, names, needs: {} };
  const version = Object.values(files).some(text => text.includes('zod/v3')) ? '3' : zodVersion(z.string());
  const schemas = ['input', 'output'].map(role => ({
    role,
    fingerprint: '',
    json: '',
    facts: { zodVersion: version },
  }));
  const catalog = { registrations: facts.sites.map(({ id }) => ({ site: id, schemas })) };
  const plan = planEdits(program, facts, catalog, { defers: true, lazyConstants: 'any-file' });
  const codes = Object.fromEntries(
    plan.files.map(own => [path.relative(pathOf(''), own.file), rewriteFile(project, facts.names, own, '.js')]),
  );
  const texts = Object.entries(files).map(([name, text]) => [name, codes[name]?.toString() ?? text]);
  return { plan, codes, files: Object.fromEntries(texts) };
}

/** The generated modules, as `load` takes them. */
export function generatedModules(aot) {
  const standIn = sdk => ({ ...sdk, McpServer: aot.serverClass(sdk.McpServer) });
  return { './mcp-aot/schemas.js': { aot }, './mcp-aot/server.js': standIn(v2), './mcp-aot/server-v1.js': standIn(v1) };
}

/** The rows that the build would emit, from one run for a tenant of its own. Only what the plan foresaw gets one. */
export async function deferredRows({ plan, files }) {
  const rows = [];
  const defer = (_id, server, _method, role, recipe) => {
    const content = recipe.content();
    const isUntouched = recipe.isUntouched();
    const schema = recipe.get();
    const sdk = sdkOf(server);
    if (isUntouched && sdk.prototype.setToolRequestHandlers && plan.deferred.some(own => own.content === content)) {
      const text = JSON.stringify(sdk[role].convert(sdk.normalize(schema)));
      rows.push([() => JSON.parse(text), rowKey(sdk[role].id, content)]);
    }
    return schema;
  };
  const { createServer } = await load(files, generatedModules({ ...runtime(), defer }));
  try {
    createServer('builder', { documents: [], isOwn: () => false });
  } catch {
    // A program that throws still has the rows of what came before.
  }
  return rows;
}
