// Decides whether an expression may be evaluated once, when its module loads, in place of once for each request.
//
// The rule: it must be made only of
//   - literals, operators and a few built-in functions, applied to values of this list;
//   - calls of zod that are in its table, with arguments that fit what the table says zod does with them;
//   - constants, and calls of helpers, that are made in the same way and that no code can edit;
//   - callbacks that take from the functions around them nothing but such constants.
// Everything else is refused, with the reason.
//
// Why that is sound: no form on the list has a side effect, and none reads anything that can change once the module has
// loaded. So each evaluation gives an equal value, and one can stand for all, provided that no request can change it.
// Whoever holds the schema could, so the caller also asks where it goes (../destinations). A handler could, through an
// object that the schema hands out, so an object default must be one that zod copies, and a callback must own no state.
// A callback's body needs no proof beyond that: it runs on each parse, and sees the same module either way.
//
//   const KINDS = ['note', 'todo'];
//   const text = label => z.string().describe(label);
//   function build(user) {
//     z.object({ kind: z.enum(KINDS), title: text('Title') });   // accepted, unless some code may edit KINDS
//     z.object({ title: text(user.name) });                       // refused: parameter
//     z.object({ tags: z.array(z.string()).catch([]) });          // refused: shared-default
//   }
import type { Refusal } from '../../model/refusals.js';
import type { Analysis } from '../analysis.js';
import { capturesOf } from '../scopes.js';
import { excerpt, isAccess, isFunction, isReference, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { Bindings } from './bindings.js';
import { callValue, constructedValue } from './calls.js';
import { memberValue, objectValue, operatorValue, arrayValue, literalValue } from './literals.js';
import { attempt, BailOut, bailOut, type Scope, type Value } from './value.js';

export type Judgement =
  | {
      value: Value;
      /** The declarations in functions around the expression that it needs, directly or not. */
      locals: ts.Node[];
    }
  | { refusal: Refusal };

/** Helpers that call each other twice over take exponential time to follow. */
const MOST_STEPS = 200_000;
const DEEPEST = 600;

const IN_REQUEST: Scope = { bindings: new Map(), isSettled: false };

export class Grammar {
  readonly analysis: Analysis;
  readonly bindings = new Bindings(this);
  private steps = 0;
  private depth = 0;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  judge(expression: ts.Expression): Judgement {
    this.steps = 0;
    const judged = attempt(() => ({ value: this.valueOf(expression, IN_REQUEST), locals: this.localsOf(expression) }));
    return judged instanceof BailOut ? { refusal: judged.refusal } : judged;
  }

  /** Throws a `BailOut` for an expression outside the grammar. */
  valueOf(expression: ts.Expression, scope: Scope): Value {
    if (++this.steps > MOST_STEPS || this.depth > DEEPEST) bailOut({ code: 'too-complex' });
    this.depth++;
    try {
      return this.compute(unwrap(expression), scope);
    } catch (error) {
      if (!scope.isLenient || !(error instanceof BailOut) || isEdit(error.refusal)) throw error;
      return { kind: 'opaque', why: error.refusal };
    } finally {
      this.depth--;
    }
  }

  private compute(node: ts.Expression, scope: Scope): Value {
    const meaning = isReference(node) || isAccess(node) ? this.analysis.program.meaning(node) : undefined;
    if (meaning) return this.bindings.read(node, meaning, scope);
    if (isAccess(node)) return memberValue(this, node, scope);
    if (ts.isCallExpression(node)) return callValue(this, node, scope);
    if (ts.isNewExpression(node)) return constructedValue(this, node, scope);
    if (ts.isObjectLiteralExpression(node)) return objectValue(this, node, scope);
    if (ts.isArrayLiteralExpression(node)) return arrayValue(this, node, scope);
    if (isFunction(node)) return this.bindings.closure(node, scope);
    return literalValue(node) ?? operatorValue(this, node, scope);
  }

  /** Each is read afresh, since one in a cycle was taken for granted while the others were read. */
  private localsOf(expression: ts.Expression): ts.Node[] {
    const pieces = new Set<ts.Node>([expression]);
    for (const piece of pieces) {
      for (const { mention, declaration } of capturesOf(piece)) {
        if (!declaration) return bailOut({ code: 'unsupported', text: excerpt(mention) });
        this.bindings.ofDeclaration(declaration, mention);
        pieces.add(declaration);
      }
    }
    return [...pieces].slice(1);
  }
}

/** What is known to be edited is refused even where it would only be passed on. */
function isEdit(refusal: Refusal): boolean {
  return refusal.code === 'through' ? isEdit(refusal.cause) : refusal.code === 'edited';
}
