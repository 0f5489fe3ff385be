// The codemod's edits of source files, laid over the project in memory. `init` and the transforms share them.
import MagicString from 'magic-string';
import { openProgram, outline } from '../../compiler/1-discover/index.js';
import { planHoisting } from '../../compiler/3-plan/hoist/plan.js';
import { messageOf, PLEASE_REPORT, UserError } from '../../model/errors.js';
import type { FileHoisting, StayingSchema, TakenBack, Throwing } from '../../model/hoisting.js';
import type { Refusal } from '../../model/refusals.js';
import { explainStaying } from '../../report/refusals.js';
import { type Edit, rejectedHoists } from '../../compiler/3-plan/hoist/verify.js';
import { parseSource } from '../../program/parse.js';
import { transportsOf } from '../../program/transports.js';
import { canImport, dialectFor } from '../../project/generated/dialect.js';
import type { Project } from '../../project/project.js';
import { hoist } from '../../rewrite/hoist.js';
import { unwire } from '../../rewrite/unwire.js';
import { needsWiring, wire, wireOptions } from '../../rewrite/wire.js';

/** A file that the type checker still rejects after this many rounds is left as it is. */
const MOST_ROUNDS = 3;

/** Only a server that is rebuilt for each request gains from hoisting, and that takes HTTP. */
export function servesHttp(project: Project): boolean {
  return transportsOf(openProgram(project).program).has('http');
}

/** Returns the files that cannot import the generated folder, being in another module format or language. */
export function wireSources(project: Project, files = project.editable): string[] {
  const { wiring, names } = outline(openProgram(project), files);
  const dialect = dialectFor(project, wiring);
  const wanted = new Set(files);
  const pending = wiring.files.filter(file => needsWiring(file) && wanted.has(file.file));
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
export function hoistSources(project: Project, files = project.editable, throwing?: Throwing): number {
  const { edits } = hoistingOf(project, throwing, files);
  for (const { plan, text } of edits) project.edited.set(plan.file, text);
  return edits.flatMap(({ plan }) => plan.moves).length;
}

/** The edits that hoist what can be hoisted. A move that changes a name's meaning or adds a type error is taken back. */
export function hoistingOf(
  project: Project,
  throwing?: Throwing,
  files = project.editable,
): { edits: Edit[]; staying: StayingSchema[] } {
  const analysis = openProgram(project);
  const { calls } = outline(analysis);
  const wanted = new Set(files);
  const takenBack: TakenBack = new Map();
  for (let round = 1, suspects = wanted; ; round++) {
    const planned = planHoisting(analysis, calls, { throwing, takenBack });
    const edits = planned.files
      .filter(({ file }) => wanted.has(file))
      .map(plan => ({ plan, text: parsable(project, plan.file, hoist(project.read(plan.file), plan)) }));
    const checked = edits.filter(({ plan }) => suspects.has(plan.file));
    const rejected: TakenBack = checked.length > 0 ? rejectedHoists(project, edits, checked) : new Map();
    if (rejected.size === 0)
      return { edits, staying: planned.staying.map(schema => ({ ...schema, reason: explainStaying(schema) })) };
    for (const { plan } of checked) takeBack(takenBack, plan, rejected.get(plan.file), round >= MOST_ROUNDS);
    suspects = new Set(rejected.keys());
  }
}

function takeBack(
  all: TakenBack,
  plan: FileHoisting,
  rejected: Map<number, Refusal> | undefined,
  isLast: boolean,
): void {
  const [first] = rejected?.values() ?? [];
  if (!rejected || !first) return;
  const others = isLast ? plan.moves.flatMap(({ neededBy }) => neededBy.map(start => [start, first] as const)) : [];
  all.set(plan.file, new Map([...(all.get(plan.file) ?? []), ...others, ...rejected]));
}

export function applyEdit(project: Project, file: string, text: string): void {
  if (text !== project.read(file)) project.edited.set(file, parsable(project, file, text));
}

function parsable(project: Project, file: string, text: string): string {
  try {
    parseSource(file, text, project.relative(file));
  } catch (error) {
    throw new UserError(
      `mcp-aot made an edit that does not parse, and so changed nothing: ${messageOf(error)}\n${PLEASE_REPORT}`,
    );
  }
  return text;
}
