// The codemod's edits of source files, laid over the project in memory. `init` and the transforms share them.
import MagicString from 'magic-string';
import { openProgram, outline } from '../../compiler/1-discover/index.js';
import { planHoisting } from '../../compiler/3-plan/hoist/plan.js';
import { messageOf, UserError } from '../../model/errors.js';
import type { Hoisting, Throwing } from '../../model/hoisting.js';
import { parseSource } from '../../program/parse.js';
import { canImport, dialectFor } from '../../project/generated/dialect.js';
import type { Project } from '../../project/project.js';
import { hoist } from '../../rewrite/hoist.js';
import { unwire } from '../../rewrite/unwire.js';
import { needsWiring, wire, wireOptions } from '../../rewrite/wire.js';

const SERVES_HTTP =
  /(StreamableHTTP|SSE)\w*Transport|createMcpHandler|McpAgent|mcp-handler|@hono\/mcp|@modelcontextprotocol\/(node|express|hono|fastify)/;

/** Only a server that is rebuilt for each request gains from hoisting, and that takes HTTP. */
export function servesHttp(project: Project): boolean {
  return project.sources.some(file => SERVES_HTTP.test(project.read(file).replace(/\w*ClientTransport/g, '')));
}

/** Returns the files that cannot import the generated folder, being in another module format or language. */
export function wireSources(project: Project, files = project.sources): string[] {
  const { wiring, names } = outline(openProgram(project), files);
  const dialect = dialectFor(project, wiring);
  const pending = wiring.files.filter(file => needsWiring(file) && files.includes(file.file));
  for (const file of pending.filter(candidate => canImport(project, dialect, candidate))) {
    const code = new MagicString(project.read(file.file));
    wire(code, file, wireOptions(project, names, file, dialect.suffix));
    applyEdit(project, file.file, code.toString());
  }
  return pending.filter(file => !canImport(project, dialect, file)).map(({ file }) => file);
}

export function unwireSources(project: Project): void {
  for (const file of outline(openProgram(project)).wiring.files) {
    const code = new MagicString(project.read(file.file));
    unwire(code, file);
    applyEdit(project, file.file, code.toString());
  }
}

/** Returns how many schemas and constants moved. */
export function hoistSources(project: Project, files = project.sources, throwing?: Throwing): number {
  const plans = hoistingOf(project, throwing).files.filter(({ file }) => files.includes(file));
  for (const plan of plans) applyEdit(project, plan.file, hoist(project.read(plan.file), plan));
  return plans.flatMap(({ moves }) => moves).length;
}

export function hoistingOf(project: Project, throwing?: Throwing): Hoisting {
  const program = openProgram(project);
  return planHoisting(program, outline(program).calls, throwing);
}

export function applyEdit(project: Project, file: string, text: string): void {
  if (text === project.read(file)) return;
  try {
    parseSource(file, text, project.relative(file));
  } catch (error) {
    throw new UserError(
      `mcp-aot made an edit that does not parse, and so changed nothing. Please report this: ${messageOf(error)}`,
    );
  }
  project.edited.set(file, text);
}
