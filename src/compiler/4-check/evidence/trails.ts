// The chains of calls that lead from a server's variable to a registration, and the conditions on the way.
import type { Analysis } from '../../../program/analysis.js';
import { initializerOf } from '../../../program/program.js';
import {
  accessedName,
  alternativesOf,
  enclosingFunction,
  type FunctionNode,
  hasNode,
  isAccess,
  isFunction,
  iteratedBy,
  parameterIndex,
  rewrap,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

const MOST_CALLS = 6;
const MOST_TRAILS = 5000;

export interface Trail {
  /** What holds one server for as long as the trail runs: a variable, a parameter, or the class behind `this`. */
  holder: ts.Node;
  /** The member of `this` that is the server. */
  member?: string;
  /** Outermost first. The last one registers. */
  calls: ts.CallExpression[];
}

export function trailsTo(analysis: Analysis, call: ts.CallExpression, receiver: ts.Expression): Trail[] {
  const { program, references } = analysis;
  const trails: Trail[] = [];

  function follow(calls: ts.CallExpression[], server: ts.Expression | undefined): void {
    if (!server || calls.length > MOST_CALLS || trails.length > MOST_TRAILS) return;
    const node = unwrap(server);
    const isOwnMember = isAccess(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword;
    const isThis = isOwnMember || node.kind === ts.SyntaxKind.ThisKeyword;
    const holder = isThis ? ts.findAncestor(node, ts.isClassLike) : program.declarationOf(node);
    if (!holder || (!isThis && references.reassignment(holder))) return;
    const running = runnerOf(calls[0]!);
    const callers = running ? analysis.calls.directCallersOf(running).calls : [];
    if (running && ts.isParameter(holder) && holder.parent === running && callers.length > 0) {
      for (const caller of callers) follow([caller, ...calls], caller.arguments[parameterIndex(holder)]);
    } else if (
      running &&
      callers.length > 0 &&
      (isThis ? !ts.isFunctionDeclaration(running) : running !== runnerOf(holder))
    ) {
      for (const caller of callers) follow([caller, ...calls], server);
    } else {
      const alias = initializerOf(holder);
      if (alias && ts.isIdentifier(unwrap(alias)) && program.declarationOf(alias) !== holder) follow(calls, alias);
      else trails.push({ holder, member: isOwnMember ? accessedName(node) : undefined, calls });
    }
  }

  follow([call], receiver);
  return trails;
}

/** The function whose call runs a node. A `forEach` callback counts as part of the function around it. */
export function runnerOf(node: ts.Node): FunctionNode | undefined {
  const owner = enclosingFunction(node);
  return owner && iteratedBy(owner) ? runnerOf(owner) : owner;
}

/** Something that may keep a call from running: the branch that it is in, or an earlier statement that may leave. */
export interface Guard {
  node: ts.Node;
  /** What decides. Absent for a `try`, which may swallow the SDK's error. */
  test?: ts.Node;
}

export function guardsOf(call: ts.Node): Guard[] {
  const guards: Guard[] = [];
  const runner = runnerOf(call);
  for (let node = call; node !== runner && node.parent; node = node.parent) {
    const { parent } = node;
    const test = testOver(node);
    if (test) guards.push({ node, test });
    if (ts.isTryStatement(parent) && (parent.catchClause === node || swallows(parent))) guards.push({ node });
    const siblings = ts.isBlock(parent) || ts.isCaseOrDefaultClause(parent) ? exitsAmong(parent) : [];
    for (const exit of siblings.filter(({ end }) => end <= node.pos))
      guards.push({ node: exit, test: ts.isIfStatement(exit) ? exit.expression : exit });
  }
  return guards;
}

function testOver(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (ts.isIfStatement(parent)) return parent.expression === node ? undefined : parent.expression;
  if (ts.isConditionalExpression(parent)) return parent.condition === node ? undefined : parent.condition;
  if (ts.isCaseOrDefaultClause(node)) return node.parent.parent.expression;
  return ts.isBinaryExpression(parent) && alternativesOf(parent) && parent.right === node ? parent.left : undefined;
}

function swallows({ catchClause }: ts.TryStatement): boolean {
  return !!catchClause && !catchClause.block.statements.some(ts.isThrowStatement);
}

const exits = new WeakMap<ts.Node, ts.Statement[]>();

function exitsAmong(block: ts.Block | ts.CaseOrDefaultClause): ts.Statement[] {
  if (!exits.has(block)) exits.set(block, block.statements.filter(mayLeave));
  return exits.get(block)!;
}

function mayLeave(statement: ts.Statement): boolean {
  return hasNode(statement, node => ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node), isFunction);
}

/** Whether what a call returns is kept, so that the tool could be removed or renamed through it. */
export function isResultKept(call: ts.CallExpression): boolean {
  return !ts.isExpressionStatement(rewrap(call).parent);
}

/** Negative if `a` runs first. Undefined unless one run of a function, or the loading of one module, makes both calls. */
export function orderOf({ program }: Analysis, a: ts.Node, b: ts.Node): number | undefined {
  if (runnerOf(a) !== runnerOf(b)) return undefined;
  if (a.getSourceFile() === b.getSourceFile()) return a.end - b.end;
  const files = [program.fileOf(a), program.fileOf(b)];
  for (const importer of program.project.sources) {
    const imports = program.project.imports(importer);
    if (!files.every(file => file === importer || imports.includes(file))) continue;
    const loaded = program.source(importer).statements.flatMap(statement => {
      const isLoading = ts.isImportDeclaration(statement) && !statement.importClause;
      const module = isLoading ? program.module(statement.moduleSpecifier) : undefined;
      return module?.kind === 'module' ? [module.file] : [];
    });
    const [first, second] = files.map(file => [...loaded, importer].indexOf(file));
    if (first !== -1 && second !== -1) return first! - second!;
  }
  return undefined;
}

/** The guards of a trail from where it parts with another. */
export function ownGuards({ calls }: Trail, other: Trail, fork: number): Guard[] {
  const shared = new Set(guardsOf(other.calls[fork]!).map(({ node }) => node));
  const atFork = guardsOf(calls[fork]!).filter(({ node }) => !shared.has(node));
  return [...atFork, ...calls.slice(fork + 1).flatMap(guardsOf)];
}
