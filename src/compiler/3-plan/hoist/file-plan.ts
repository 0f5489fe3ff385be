// The moves of one file: what each new constant is called, and what goes along with it.
import type { FileHoisting, Move } from '../../../model/hoisting.js';
import type { Span } from '../../../model/location.js';
import { cached } from '../../../program/cached.js';
import { lookUp } from '../../../program/scopes.js';
import { isPropertyName, keyText, rewrap, spanOf, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { buildsNothing, type Candidate } from './candidates.js';
import type { Movable } from './verdict.js';

export interface Hoist extends Candidate, Movable {
  /** The index of the top-level statement before which it is declared. */
  position: number;
}

/** CommonJS binds these around the top level of every file. */
const TAKEN = new Set(['module', 'exports', 'require', '__dirname', '__filename']);

export function planFile(file: string, hoists: Hoist[]): FileHoisting {
  const plan = new FilePlan(hoists);
  for (const hoist of hoists) plan.add(hoist);
  return { file, moves: [...plan.moves.values()], renames: plan.renames };
}

class FilePlan {
  readonly moves = new Map<ts.Node, Move>();
  readonly renames: FileHoisting['renames'] = [];
  private readonly source: ts.SourceFile;
  /** The schemas and constants that move. One that lies inside another just goes along. */
  private readonly moving: Set<ts.Node>;
  /** How often each name is used in the file, so that a new one hides nothing and is hidden by nothing. */
  private readonly uses = new Map<string, number>();
  private readonly mentions = new Map<ts.Node | undefined, ts.Identifier[]>();
  private docMentions: Map<number | undefined, Span[]> | undefined;
  private readonly lastSuffix = new Map<string, number>();

  constructor(hoists: Hoist[]) {
    this.source = hoists[0]!.node.getSourceFile();
    this.moving = new Set(hoists.flatMap(({ node, locals }) => (buildsNothing(node) ? locals : [node, ...locals])));
    const collect = (node: ts.Node): void => {
      if (ts.isIdentifier(node) && !isPropertyName(node)) {
        this.uses.set(node.text, (this.uses.get(node.text) ?? 0) + 1);
        if (!namesType(node)) cached(this.mentions, lookUp(node.text, node), () => []).push(node);
      }
      node.forEachChild(collect);
    };
    collect(this.source);
  }

  add({ node, owner, suffix, locals, isShape, position }: Hoist): void {
    // A constant that an earlier schema has moved further down takes this one along.
    const earlier = locals.map(local => this.moves.get(local)?.destination ?? 0);
    const destination = Math.max(this.offsetBefore(position), ...earlier);
    for (const local of locals.filter(other => !this.isInsideMoving(other))) {
      const statement = local.parent.parent;
      if (!this.moves.has(local))
        this.move(local, {
          name: this.nameLocal(local),
          code: spanOf(statement),
          comments: commentsAbove(statement),
          destination,
        });
      this.moves.get(local)!.neededBy.push(node.getStart());
    }
    if (this.isInsideMoving(node) || buildsNothing(node)) return;
    // A `satisfies` or `as` may give the literal its contextual type, so it goes along.
    const whole = rewrap(node);
    const comments = commentsAbove(ts.isPropertyAssignment(whole.parent) ? whole.parent : whole);
    const subject = owner ?? (ts.isVariableDeclaration(whole.parent) ? keyText(whole.parent.name) : undefined);
    const name = this.unusedName(subject ? camelCase(subject) + suffix : `tool${suffix}`);
    const copy = ts.isArrowFunction(whole.parent) ? `({ ...${name} })` : `{ ...${name} }`;
    const replacement = spaced(whole, isShape ? copy : name);
    this.move(whole, { name, code: spanOf(whole), replacement, comments, destination }).neededBy.push(node.getStart());
  }

  private isInsideMoving(node: ts.Node): boolean {
    return ts.findAncestor(node.parent, above => this.moving.has(above)) !== undefined;
  }

  private move(node: ts.Node, move: Omit<Move, 'verbatim' | 'neededBy'>): Move {
    const verbatim: Span[] = [];
    walkValues(node, inner => {
      if (ts.isStringLiteralLike(inner) || ts.isTemplateExpression(inner)) verbatim.push(spanOf(inner));
    });
    return cached(this.moves, node, () => ({ ...move, verbatim, neededBy: [] }));
  }

  private nameLocal(local: ts.VariableDeclaration): string {
    const name = local.name.getText();
    const own = this.mentions.get(local) ?? [];
    const others = this.uses.get(name)! - own.length;
    if (others === 0 && !TAKEN.has(name)) return name;
    const fresh = this.unusedName(name);
    for (const identifier of own) {
      const text = ts.isShorthandPropertyAssignment(identifier.parent) ? `${name}: ${fresh}` : fresh;
      this.renames.push({ ...spanOf(identifier), text });
    }
    this.docMentions ??= docMentionsIn(this.source);
    for (const span of this.docMentions.get(local.pos) ?? []) this.renames.push({ ...span, text: fresh });
    this.uses.set(name, others);
    return fresh;
  }

  private unusedName(wanted: string): string {
    let count = this.lastSuffix.get(wanted) ?? 1;
    const numbered = (): string => (count === 1 ? wanted : `${wanted}${count}`);
    while (this.uses.has(numbered())) count++;
    this.lastSuffix.set(wanted, count);
    this.uses.set(numbered(), 1);
    return numbered();
  }

  /** The start of a statement's own comments. */
  private offsetBefore(index: number): number {
    const statement = this.source.statements[index];
    return statement ? (commentsAbove(statement)?.start ?? statement.getStart()) : this.source.end;
  }
}

/** Each `typeof name` and `{@link name}` in JSDoc, by the position of the declaration. The usual tree has no JSDoc. */
function docMentionsIn({ fileName, text }: ts.SourceFile): Map<number | undefined, Span[]> {
  const mentions = new Map<number | undefined, Span[]>();
  const visit = (node: ts.Node, isInDoc = false): void => {
    for (const doc of (node as { jsDoc?: ts.Node[] }).jsDoc ?? []) visit(doc, true);
    if (isInDoc && ts.isIdentifier(node) && !isPropertyName(node)) {
      const owner = ts.findAncestor(node.parent, above => !ts.isQualifiedName(above))!;
      if (ts.isTypeQueryNode(owner) || ts.isJSDocLinkLike(owner))
        cached(mentions, lookUp(node.text, node)?.pos, () => []).push({
          start: node.end - node.text.length,
          end: node.end,
        });
    }
    node.forEachChild(child => visit(child, isInDoc));
  };
  visit(ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest, true));
  return mentions;
}

/** A type and a constant may have one name, and then only `typeof` means the constant. */
function namesType({ parent }: ts.Node): boolean {
  if (ts.isQualifiedName(parent)) return namesType(parent);
  return ts.isTypeReferenceNode(parent) || ts.isInterfaceDeclaration(parent) || ts.isTypeAliasDeclaration(parent);
}

/** Minified code has `return{…}` and `return(…)`, where a name would join the keyword. */
function spaced(node: ts.Node, replacement: string): string {
  return /\w/.test(node.getSourceFile().text[node.getStart() - 1] ?? '') ? ` ${replacement}` : replacement;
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
