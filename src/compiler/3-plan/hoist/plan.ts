import type { SiteCall } from '../../../model/facts.js';
import type { FileHoisting, Hoisting, Move, Throwing } from '../../../model/hoisting.js';
import type { Span } from '../../../model/location.js';
import type { Analysis } from '../../../program/analysis.js';
import { withinStack } from '../../../program/parse.js';
import { lookUp } from '../../../program/scopes.js';
import { contains, rewrap, spanOf, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { type Candidate, findCandidates } from './candidates.js';
import { judge } from './obstacles.js';
import { Placement } from './placement.js';

export function planHoisting(analysis: Analysis, sites: SiteCall[], throwing: Throwing = new Set()): Hoisting {
  return withinStack('A schema', () => plan(analysis, sites, throwing));
}

function plan(analysis: Analysis, sites: SiteCall[], throwing: Throwing): Hoisting {
  const { program } = analysis;
  const placement = new Placement(analysis);
  const plans = new Map<string, FilePlan>();
  const staying: Hoisting['staying'] = [];
  const candidates = findCandidates(analysis, sites).sort((a, b) => a.node.pos - b.node.pos);
  for (const candidate of candidates) {
    const { node, owner } = candidate;
    const file = program.fileOf(node);
    const plan = plans.get(file) ?? new FilePlan(node.getSourceFile());
    plans.set(file, plan);
    const judged = judge(analysis, node);
    // The server may never get to build it. At module level it would stop the server from starting.
    const mayThrow = owner === undefined ? throwing.size > 0 : throwing.has(owner);
    const verdict = 'locals' in judged && mayThrow ? { reason: 'building it may throw' } : judged;
    const range = 'reason' in verdict ? verdict : placement.range([node, ...verdict.locals]);
    if ('reason' in range) staying.push({ location: program.locate(node), name: owner, reason: range.reason });
    else if ('locals' in verdict) plan.add(candidate, verdict.locals, range.preferred);
  }
  const files = [...plans].map(([file, plan]) => ({ file, moves: plan.moves, renames: plan.renames }));
  return { files: files.filter(({ moves }) => moves.length > 0), staying };
}

class FilePlan {
  readonly moves: Move[] = [];
  readonly renames: FileHoisting['renames'] = [];
  private readonly source: ts.SourceFile;
  private readonly moved = new Map<ts.Node, Move>();
  /** Every identifier in the file, so that a new name hides nothing and is hidden by nothing. */
  private readonly identifiers = new Map<string, ts.Identifier[]>();

  constructor(source: ts.SourceFile) {
    this.source = source;
    const collect = (node: ts.Node): void => {
      if (ts.isIdentifier(node) && !isPropertyName(node)) {
        if (!this.identifiers.has(node.text)) this.identifiers.set(node.text, []);
        this.identifiers.get(node.text)!.push(node);
      }
      node.forEachChild(collect);
    };
    collect(source);
  }

  add({ node, owner, suffix }: Candidate, locals: ts.VariableDeclaration[], statementIndex: number): void {
    if ([...this.moved.keys()].some(other => contains(other, node))) return;
    // A constant that an earlier schema has moved further down takes this one along.
    const earlier = locals.map(local => this.moved.get(local)?.destination ?? 0);
    const destination = Math.max(this.offsetBefore(statementIndex), ...earlier);
    for (const local of locals.filter(candidate => !this.moved.has(candidate))) {
      const statement = local.parent.parent;
      this.move(local, {
        name: this.nameLocal(local),
        code: spanOf(statement),
        isStatement: true,
        comments: commentsAbove(statement),
        destination,
      });
    }
    if (locals.some(local => contains(local, node))) return;
    const whole = rewrap(node);
    const comments = commentsAbove(ts.isPropertyAssignment(whole.parent) ? whole.parent : whole);
    const name = this.unusedName(owner ? camelCase(owner) + suffix : `tool${suffix}`);
    // A `satisfies` or `as` may give the literal its contextual type, so it goes along.
    this.move(whole, { name, code: spanOf(whole), isStatement: false, comments, destination });
  }

  private move(node: ts.Node, move: Omit<Move, 'verbatim'>): void {
    const verbatim: Span[] = [];
    walkValues(node, inner => {
      if (ts.isStringLiteralLike(inner) || ts.isTemplateExpression(inner)) verbatim.push(spanOf(inner));
    });
    this.moves.push({ ...move, verbatim });
    this.moved.set(node, this.moves.at(-1)!);
  }

  private nameLocal(local: ts.VariableDeclaration): string {
    const name = local.name.getText();
    const all = this.identifiers.get(name) ?? [];
    const own = all.filter(identifier => lookUp(name, identifier) === local);
    if (own.length === all.length) return name;
    const fresh = this.unusedName(name);
    for (const identifier of own) {
      const text = ts.isShorthandPropertyAssignment(identifier.parent) ? `${name}: ${fresh}` : fresh;
      this.renames.push({ ...spanOf(identifier), text });
    }
    this.identifiers.set(
      name,
      all.filter(identifier => !own.includes(identifier)),
    );
    return fresh;
  }

  private unusedName(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.identifiers.has(name); count++) name = `${wanted}${count}`;
    this.identifiers.set(name, []);
    return name;
  }

  /** The start of a statement's own comments. */
  private offsetBefore(index: number): number {
    const statement = this.source.statements[index];
    return statement ? (commentsAbove(statement)?.start ?? statement.getStart()) : this.source.end;
  }
}

function isPropertyName(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isQualifiedName(parent)) return parent.right === node;
  if (ts.isBindingElement(parent) || ts.isImportSpecifier(parent)) return parent.propertyName === node;
  const isMember =
    ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent) || ts.isClassElement(parent);
  const isNamed =
    isMember ||
    ts.isTypeElement(parent) ||
    ts.isEnumMember(parent) ||
    ts.isJsxAttribute(parent) ||
    ts.isNamedTupleMember(parent);
  return isNamed && parent.name === node;
}

/** The comments on lines of their own right above a node, with no blank line between. */
function commentsAbove(node: ts.Node): Span | undefined {
  const { text } = node.getSourceFile();
  let start = node.getStart();
  let end: number | undefined;
  for (const comment of (ts.getLeadingCommentRanges(text, node.pos) ?? []).toReversed()) {
    const gap = text.slice(comment.end, start);
    const startsLine = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, comment.pos - 200), comment.pos));
    if (gap.split('\n').length !== 2 || !startsLine) break;
    start = comment.pos;
    end ??= comment.end;
  }
  return end === undefined ? undefined : { start, end };
}

function camelCase(name: string): string {
  const words = name.match(/[A-Za-z0-9]+/g) ?? [];
  const plain = words.map(word => (word === word.toUpperCase() ? word.toLowerCase() : word));
  const joined = plain.map(word => word[0]!.toUpperCase() + word.slice(1)).join('');
  return /^[A-Z]/.test(joined) ? joined[0]!.toLowerCase() + joined.slice(1) : `tool${joined}`;
}
