// Where a new constant can stand: after all that it reads, and before anything can call the function that needs it.
import type { Refusal } from '../../../model/refusals.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import { isExportsObject, isPlaceholder, statementsNamedIn } from '../../../program/exports.js';
import { isAccess, isAssignment, isFunction, topLevelStatement, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { ImportCycles } from './import-cycles.js';

/** For each top-level statement of a file, as indexes among them. */
interface Order {
  /** The first position at which all that it may read, directly or not, is initialized. */
  ready: Map<ts.Node, number>;
  /** The first statement that may run it while the module loads. */
  firstUse: Map<ts.Node, number>;
  /** Its own position, or that of its first overload, which must stay next to it. */
  own: Map<ts.Node, number>;
}

export class Placement {
  private readonly analysis: Analysis;
  private readonly cycles: ImportCycles;
  private readonly orders = new Map<ts.SourceFile, Order>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
    this.cycles = new ImportCycles(analysis.program);
  }

  /** The index of the top-level statement before which `nodes` are best declared. The first is the schema. */
  of(nodes: ts.Node[]): number | Refusal {
    const { program } = this.analysis;
    const source = nodes[0]!.getSourceFile();
    const partner = this.cycles.partnerOf(program.fileOf(source));
    if (partner) return { code: 'import-cycle', file: program.project.relative(partner) };
    const { ready, firstUse, own } = cached(this.orders, source, () => orderOf(source));
    const container = topLevelStatement(nodes[0]!);
    const earliest = Math.max(0, ...nodes.flatMap(statementsNamedIn).map(read => ready.get(read) ?? 0));
    const latest = firstUse.get(container) ?? source.statements.length;
    if (earliest > latest) return { code: 'declared-late', at: program.where(source.statements[latest]!) };
    return Math.max(earliest, Math.min(latest, own.get(container)!));
  }
}

function orderOf({ statements }: ts.SourceFile): Order {
  const reads = new Map<ts.Node, ts.Node[]>(statements.map(statement => [statement, statementsNamedIn(statement)]));
  const readers = new Map<ts.Node, ts.Node[]>();
  for (const [reader, all] of reads) for (const read of all) cached(readers, read, () => []).push(reader);
  const indexed = [...statements.entries()];
  const initialized = indexed.filter(([, statement]) => !ts.isFunctionDeclaration(statement));
  const firstOfName = new Map<unknown, number>();
  const nameOf = (node: ts.Node): unknown => (ts.isFunctionDeclaration(node) ? (node.name?.text ?? 'default') : node);
  return {
    ready: spread(initialized.map(([index, statement]): Seed => [index + 1, statement]).reverse(), readers),
    firstUse: spread(
      indexed.filter(([, statement]) => runsAtLoad(statement)),
      reads,
    ),
    own: new Map(indexed.map(([index, statement]) => [statement, cached(firstOfName, nameOf(statement), () => index)])),
  };
}

type Seed = [label: number, start: ts.Node];

/** Gives each node the label of the first seed that reaches it. */
function spread(seeds: Seed[], edges: Map<ts.Node, ts.Node[]>): Map<ts.Node, number> {
  const labels = new Map<ts.Node, number>();
  for (const [label, start] of seeds) {
    const pending = [start];
    for (const node of pending) {
      if (labels.has(node)) continue;
      labels.set(node, label);
      for (const next of edges.get(node) ?? []) pending.push(next);
    }
  }
  return labels;
}

/** False for a statement that only defines or exports a function. */
function runsAtLoad(statement: ts.Statement): boolean {
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.some(
      ({ initializer }) => initializer && !isFunction(unwrap(initializer)),
    );
  }
  if (ts.isExpressionStatement(statement) && isAssignment(statement.expression)) {
    const { left, right } = statement.expression;
    return !(isAccess(left) && isExportsObject(left.expression) && (ts.isIdentifier(right) || isPlaceholder(right)));
  }
  return (
    !ts.isFunctionDeclaration(statement) && !ts.isExportDeclaration(statement) && !ts.isImportDeclaration(statement)
  );
}
