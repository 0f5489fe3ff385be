// Checks a planned edit with the type checker, which shares no code with the planner, and says which schemas to leave.
import type { FileHoisting, Move, TakenBack } from '../../../model/hoisting.js';
import type { Span } from '../../../model/location.js';
import type { Refusal } from '../../../model/refusals.js';
import { cached } from '../../../program/cached.js';
import { excerpt, isPropertyName, keyText } from '../../../program/syntax.js';
import { bindNames, newTypeErrors } from '../../../program/type-checker.js';
import { ts } from '../../../program/typescript.js';
import type { Project } from '../../../project/project.js';

export interface Edit {
  plan: FileHoisting;
  /** The file's text with the plan applied. */
  text: string;
}

/** A use or a declaration of a name, and what it is bound to. */
interface Occurrence {
  binding: unknown;
  node: ts.Node;
}

interface Fault {
  refusal: Refusal;
  /** In the edited text. */
  offset: number;
}

/** The project has the texts from before the edits. Only the files of `suspects` are checked. */
export function rejectedHoists(project: Project, edits: Edit[], suspects: Edit[]): TakenBack {
  const files = suspects.map(({ plan }) => plan.file);
  const texts = new Map(edits.map(({ plan, text }) => [plan.file, text]));
  const before = bindNames(new Map(files.map(file => [file, project.read(file)])));
  const after = bindNames(new Map(files.map(file => [file, texts.get(file)!])));
  const typeErrors = newTypeErrors(project, texts, files);
  const rejected: TakenBack = new Map();
  for (const { plan } of suspects) {
    const edited = after.sourceOf(plan.file);
    const constants = newConstants(edited, plan.moves);
    const changed = changedName(
      occurrencesBefore(before.sourceOf(plan.file), plan.moves, before.bindingOf),
      occurrencesAfter(edited, constants, after.bindingOf),
    );
    const errors = (typeErrors.get(plan.file) ?? []).map(({ offset, message }): Fault => ({
      offset,
      refusal: { code: 'type-error', message },
    }));
    for (const { offset, refusal } of changed ? [changed] : errors) {
      const schemas = cached(rejected, plan.file, () => new Map<number, Refusal>());
      for (const move of movesAt(edited, constants, offset))
        for (const start of move.neededBy) schemas.set(start, refusal);
    }
  }
  return rejected;
}

function newConstants({ statements }: ts.SourceFile, moves: Move[]): Map<ts.Node, Move> {
  const byName = new Map(
    statements.filter(ts.isVariableStatement).map(node => [keyText(node.declarationList.declarations[0]?.name), node]),
  );
  return new Map(moves.map(move => [byName.get(move.name)!, move]));
}

/** Visits the names under a node in source order, except in the nodes for which `skips` is true. */
function namesIn(root: ts.Node, found: (name: ts.Identifier) => void, skips?: (node: ts.Node) => boolean): void {
  if (skips?.(root)) return;
  if (ts.isIdentifier(root) && !isPropertyName(root)) found(root);
  root.forEachChild(child => namesIn(child, found, skips));
}

/** In the order that `occurrencesAfter` has for the edited file: those that stay, and then those of each move. */
function occurrencesBefore(
  source: ts.SourceFile,
  moves: Move[],
  bindingOf: (name: ts.Identifier) => unknown,
): Occurrence[] {
  const keyOf = ({ start, end }: Span): string => `${start} ${end}`;
  const bySpan = new Map(moves.map(move => [keyOf(move.code), move]));
  const moved = new Map<Move, ts.Node>();
  const all: Occurrence[] = [];
  const add = (node: ts.Identifier): void => void all.push({ node, binding: bindingOf(node) });
  const isMoved = (node: ts.Node): boolean => {
    const move = bySpan.get(keyOf({ start: node.getStart(source), end: node.end }));
    if (move) moved.set(move, node);
    if (move?.replacement) all.push({ node, binding: move });
    return move !== undefined;
  };
  namesIn(source, add, isMoved);
  for (const move of moves) {
    const node = moved.get(move)!;
    if (move.replacement) all.push({ node, binding: move });
    namesIn(node, add);
  }
  return all;
}

function occurrencesAfter(
  source: ts.SourceFile,
  constants: Map<ts.Node, Move>,
  bindingOf: (name: ts.Identifier) => unknown,
): Occurrence[] {
  const all: Occurrence[] = [];
  const add = (node: ts.Identifier): void => void all.push({ node, binding: bindingOf(node) });
  namesIn(source, add, node => constants.has(node));
  for (const constant of constants.keys()) namesIn(constant, add);
  return all;
}

/** Two names must be bound to the same thing after the edit exactly if they were before it. */
function changedName(before: Occurrence[], after: Occurrence[]): Fault | undefined {
  const groupsOf = (all: Occurrence[]): number[] => {
    const first = new Map<unknown, number>();
    return all.map(({ binding }, index) => cached(first, binding, () => index));
  };
  const expected = groupsOf(before);
  const index = groupsOf(after).findIndex((group, position) => group !== expected[position]);
  // A name that has lost its declaration is bound to its own text.
  const lost = after.find(
    ({ binding }, position) => typeof binding === 'string' && binding !== before[position]?.binding,
  );
  const node = (after[index] ?? lost ?? (before.length === after.length ? undefined : after.at(-1)))?.node;
  return node && { offset: node.getStart(), refusal: { code: 'name-changes', name: excerpt(node) } };
}

/** The moves nearest to a fault: that whose constant holds it, or those that the code around it names, or all. */
function movesAt(source: ts.SourceFile, constants: Map<ts.Node, Move>, offset: number): Move[] {
  const byName = new Map([...constants.values()].map(move => [move.name, move]));
  const around: ts.Node[] = [];
  const descend = (node: ts.Node): ts.Node | undefined => (node.pos <= offset && offset < node.end ? node : undefined);
  for (let node: ts.Node | undefined = source; node; node = node.forEachChild(descend)) around.unshift(node);
  const holder = around.map(node => constants.get(node)).find(Boolean);
  if (holder) return [holder];
  for (const node of around) {
    const named: Move[] = [];
    namesIn(node, ({ text }) => {
      if (byName.has(text)) named.push(byName.get(text)!);
    });
    if (named.length > 0) return named;
  }
  return [...constants.values()];
}
