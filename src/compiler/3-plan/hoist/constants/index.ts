// Proves that a schema's holes are the same on each request, so that it may be built once, when its module loads.
//
// A hole must be made only of literals, operators, a few built-ins, other schemas of the grammar, and constants and
// helpers that are made in the same way and that no code can edit. None of these has a side effect, can throw, or reads
// anything that changes once the module has loaded. A callback may take only such constants from the functions around it.
//
//   const KINDS = ['note', 'todo'];
//   const text = label => z.string().describe(label);
//   function build(user) {
//     z.object({ kind: z.enum(KINDS), title: text('Title') });   // proved, unless some code may edit KINDS
//     z.object({ title: text(user.name) });                       // refused: parameter
//   }
import { isZodSpecifier } from '../../../../adapters/index.js';
import type { Refusal } from '../../../../model/refusals.js';
import type { Analysis } from '../../../../program/analysis.js';
import { cachedRecursively } from '../../../../program/cached.js';
import type { Container, Stop } from '../../../../program/destinations/tracked.js';
import type { HoleNode, Skeleton } from '../../../../program/grammar/skeleton.js';
import { initializerOf, type Meaning } from '../../../../program/program.js';
import { capturesOf, isModuleLevel, isVar, patternOwner, type Variable } from '../../../../program/scopes.js';
import {
  excerpt,
  type FunctionNode,
  isAccess,
  isFunction,
  isReference,
  keyText,
  unwrap,
} from '../../../../program/syntax.js';
import { ts } from '../../../../program/typescript.js';
import { zodMemberName } from '../../../../program/zod-api.js';
import { bind, expressionValues } from './expressions.js';
import {
  attempt,
  BailOut,
  bailOut,
  type Frame,
  isContainer,
  isPrimitive,
  leavesOf,
  REGEX,
  SCALAR,
  SCHEMA,
  sharedOf,
  UNDEFINED,
  unsupported,
  type Value,
} from './values.js';

/** `locals` are the declarations in functions around the expression that it needs, directly or not. */
export type Proof = { values: Value[]; locals: ts.Node[] } | { refusal: Refusal };

/** Helpers that call each other twice over take exponential time to follow. */
const MOST_STEPS = 200_000;
const DEEPEST = 400;

/** They may be passed to zod, as in `transform(Number)` or `z.instanceof(URL)`. */
const GLOBAL_FUNCTIONS = new Set(
  'ArrayBuffer BigInt Blob Boolean Buffer Date Error File Number String URL Uint8Array parseFloat parseInt'.split(' '),
);
const PROPERTIES_OF_A_FUNCTION: Container = { members: new Map(), others: [] };

export class Constants {
  readonly analysis: Analysis;
  private readonly known = new Map<ts.Node, Value[] | BailOut>();
  private steps = 0;
  private depth = 0;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  prove(expression: ts.Expression): Proof {
    this.steps = 0;
    const frame = { bindings: new Map() };
    const proof = attempt(() => ({ values: this.valuesOf(expression, frame), locals: this.localsOf(expression) }));
    return proof instanceof BailOut ? { refusal: proof.refusal } : proof;
  }

  /** Throws a `BailOut` for an expression that is not known to be constant. */
  valuesOf(expression: ts.Expression, frame: Frame): Value[] {
    if (++this.steps > MOST_STEPS || this.depth > DEEPEST) bailOut({ code: 'too-complex' });
    this.depth++;
    const values = attempt(() => this.compute(unwrap(expression), frame));
    this.depth--;
    if (!(values instanceof BailOut)) return [...new Set(values)];
    // What is known to be edited is refused even where it would only be passed on.
    if (!frame.runsOnce || isEdit(values.refusal)) throw values;
    return [this.analysis.schemas.isSchema(expression) ? SCHEMA : { kind: 'opaque', why: values.refusal }];
  }

  private compute(node: ts.Expression, frame: Frame): Value[] {
    const meaning = isReference(node) || isAccess(node) ? this.analysis.program.meaning(node) : undefined;
    if (meaning) return this.read(node, meaning, frame);
    const skeleton = this.analysis.grammar.ofCall(node);
    if (skeleton) return this.built(skeleton, frame);
    return isFunction(node) ? this.closure(node, frame) : expressionValues(this, node, frame);
  }

  private built({ holes, callbacks, refusal, listsArgument }: Skeleton, frame: Frame): Value[] {
    const { program, destinations } = this.analysis;
    const isImported = ({ node, takes }: HoleNode): boolean =>
      takes === 'callback' && program.packageOf(node)?.path.length === 1;
    const filled = holes
      .filter(hole => !isImported(hole))
      .map(hole => ({ hole, values: this.valuesOf(hole.node, frame) }));
    if (refusal) bailOut(refusal);
    for (const { hole, values } of filled) for (const value of values) requireFit(hole, value, listsArgument);
    for (const callback of callbacks) this.closure(callback, frame);
    const edit = listsArgument && destinations.editOfExposed();
    return edit ? bailOut({ code: 'list-edited', at: program.where(edit.node) }) : [SCHEMA];
  }

  /** A function may be kept if all that it captures is constant, and none of that can be edited. */
  private closure(node: FunctionNode, frame: Frame): Value[] {
    const { references } = this.analysis;
    for (const { mention, declaration = unsupported(mention) } of capturesOf(node)) {
      const bound = frame.bindings.get(declaration);
      if (!bound) this.ofDeclaration(declaration, mention);
      else if (references.reassignment(declaration) || this.stopOf(declaration, bound))
        bailOut({ code: 'captures', name: excerpt(mention) });
    }
    // Through its own name a function can keep state on itself, and through `eval` reach any variable.
    const isNamed = ts.isFunctionExpression(node) && references.to(node).length > 0;
    return isNamed || this.analysis.callsEval(node.getSourceFile())
      ? unsupported(node)
      : [{ kind: 'function', node, frame }];
  }

  private read(mention: ts.Expression, meaning: Meaning, frame: Frame): Value[] {
    if (meaning.kind === 'declared')
      return frame.bindings.get(meaning.node) ?? this.ofDeclaration(meaning.node, mention);
    if (meaning.kind === 'package') {
      const { specifier, path } = meaning;
      const isPattern = isZodSpecifier(specifier) && zodMemberName(path).startsWith('regexes.');
      return isPattern ? [REGEX] : bailOut({ code: 'package', text: excerpt(mention), specifier });
    }
    if (meaning.kind !== 'global') return meaning.kind === 'batch-limit' ? [SCALAR] : unsupported(mention);
    if (meaning.name === 'undefined') return [UNDEFINED];
    if (meaning.name === 'NaN' || meaning.name === 'Infinity') return [SCALAR];
    const why: Refusal = { code: 'global', name: excerpt(mention) };
    return GLOBAL_FUNCTIONS.has(meaning.name) ? [{ kind: 'opaque', why }] : bailOut(why);
  }

  private ofDeclaration(declaration: ts.Node, mention: ts.Node): Value[] {
    const name = excerpt(mention);
    this.requireConstant(declaration, mention);
    // A constant can reach itself only through a callback.
    const itself: Value[] = [{ kind: 'opaque', why: { code: 'read-late', text: name } }];
    const values = cachedRecursively(this.known, declaration, itself, () => attempt(() => this.declared(declaration)));
    if (values instanceof BailOut) return bailOut({ code: 'through', name, cause: values.refusal });
    return values.map(value =>
      value.kind === 'opaque' ? { ...value, why: { code: 'through', name, cause: value.why } } : value,
    );
  }

  private requireConstant(declaration: ts.Node, mention: ts.Node): void {
    const { references, program } = this.analysis;
    const name = excerpt(mention);
    const owner = patternOwner(declaration);
    if (ts.isParameter(owner)) bailOut({ code: 'parameter', name });
    const write = references.reassignment(declaration);
    if (write) bailOut({ code: 'assigned', name, at: program.where(write) });
    if (this.analysis.callsEval(declaration.getSourceFile())) bailOut({ code: 'eval', name });
    if (declaration.getSourceFile() !== mention.getSourceFile() && references.isConditional(declaration))
      bailOut({ code: 'conditional-import', name });
    const isDefinition = isFunction(owner) || ts.isClassDeclaration(owner) || ts.isEnumDeclaration(owner);
    if (!isDefinition && (!initializerOf(owner) || isVar(owner.parent))) bailOut({ code: 'not-constant', name });
    if (!isModuleLevel(declaration) && !ts.isVariableDeclaration(declaration)) bailOut({ code: 'local-binding', name });
  }

  private declared(declaration: ts.Node): Value[] {
    const frame: Frame = { bindings: new Map(), runsOnce: isModuleLevel(declaration) };
    if (isFunction(declaration)) return [{ kind: 'function', node: declaration, frame }];
    const owner = patternOwner(declaration);
    const initializer = initializerOf(owner);
    let values = initializer ? this.valuesOf(initializer, frame) : definedBy(declaration);
    if (owner !== declaration) values = bind(this, owner as Variable, values, frame).get(declaration)!;
    const stop = this.stopOf(declaration, values);
    if (!stop) return values;
    const why: Refusal = { code: stop.kind, at: this.analysis.program.where(stop.node) };
    return frame.runsOnce && stop.kind !== 'edited' ? [{ kind: 'opaque', why }] : bailOut(why);
  }

  private stopOf(declaration: ts.Node, values: Value[]): Stop | undefined {
    const isLocal = !isModuleLevel(declaration);
    const parts = values.flatMap(value =>
      value.kind === 'function' && isLocal ? PROPERTIES_OF_A_FUNCTION : sharedOf(value),
    );
    // Unknown code that gets a schema which is built from this one can edit this one through it. And zod copies parts of
    // a schema when it derives another, so it would matter when that happens.
    const counted = leavesOf(values).includes(SCHEMA)
      ? ({ escapes: 'all', ...(isLocal ? { depth: 0 } : { isLasting: true }) } as const)
      : ({ escapes: 'own' } as const);
    return parts
      .map(shared => this.analysis.destinations.ofVariable(declaration, { shared, ...counted }))
      .find(stop => stop.kind !== 'contained');
  }

  /** Each is read afresh, since one in a cycle was taken for granted while the others were read. */
  private localsOf(expression: ts.Expression): ts.Node[] {
    const pieces = new Set<ts.Node>([expression]);
    for (const piece of pieces) {
      for (const { mention, declaration = unsupported(mention) } of capturesOf(piece)) {
        this.ofDeclaration(declaration, mention);
        pieces.add(declaration);
      }
    }
    return [...pieces].slice(1);
  }
}

/** What a cache's guard tests on each request. */
function requireFit({ node, takes, isRead }: HoleNode, value: Value, isListed: boolean | undefined): void {
  // The original code may test a value before it gets here, and at the top of the file nothing would.
  if (isRead && value === UNDEFINED) bailOut({ code: 'may-be-missing', text: excerpt(node) });
  const fits = {
    primitive: isPrimitive(value),
    schema: value === SCHEMA,
    callback: !isContainer(value),
    atom: !isContainer(value) && !(isRead && value.kind === 'opaque'),
    container: isContainer(value) || isPrimitive(value),
    spread: ts.isSpreadElement(node.parent) ? value.kind === 'list' : value.kind === 'record' || isPrimitive(value),
  };
  if (isListed ? !leavesOf([value]).every(isPrimitive) : !fits[takes]) unsupported(node, value);
}

/** For an enum or a class. A second declaration of an enum's name would add members at a later moment. */
function definedBy(declaration: ts.Node): Value[] {
  if (!ts.isEnumDeclaration(declaration))
    return [{ kind: 'opaque', why: { code: 'unsupported', text: excerpt(declaration) } }];
  const isPart = (other: ts.Node): boolean =>
    (ts.isEnumDeclaration(other) || ts.isModuleDeclaration(other)) && other.name.text === declaration.name.text;
  if (declaration.getSourceFile().statements.filter(isPart).length > 1) unsupported(declaration.name);
  return [
    { kind: 'record', members: declaration.members.map(({ name }) => ({ key: keyText(name), values: [SCALAR] })) },
  ];
}

function isEdit(refusal: Refusal): boolean {
  return refusal.code === 'through' ? isEdit(refusal.cause) : refusal.code === 'edited';
}
