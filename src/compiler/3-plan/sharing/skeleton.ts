// Splits an expression that builds a schema into its skeleton and its holes.
//
// The rule: the skeleton is calls of zod, on literals and on callbacks. Everything else is a hole, which the server goes
// on evaluating on each request. Those calls give an equal schema whenever the holes are equal, so nothing needs to be
// proved about where a hole's value comes from: the runtime compares it.
//
//   z.object({ query: z.string().max(limits.size), ...extra })     // the holes are `limits.size` and `extra`
import { isZodSpecifier } from '../../../adapters/index.js';
import type { Hole } from '../../../model/plan.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import { isModuleLevel, lookUp } from '../../../program/scopes.js';
import {
  contains,
  type FunctionNode,
  isAccess,
  isFunctionValue,
  isReference,
  keyText,
  propertyValue,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import {
  argumentUse,
  type ArgumentUse,
  type Signature,
  zodFunction,
  zodMemberName,
  zodMethod,
} from '../../../program/zod-api.js';
import { copiesDefault, type ZodVersion, zodVersionOf } from '../../../program/zod-version.js';
import { literalValue } from './constants.js';
import { isSettled } from './settled.js';

export interface HoleNode {
  node: ts.Expression;
  guard: Hole['guard'];
}

export interface Skeleton {
  node: ts.Expression;
  holes: HoleNode[];
  /** The nearest skeletons inside it, such as its fields. */
  parts: Skeleton[];
  /** Its calls and literals, spelt in a way that no formatter or compiler changes. */
  text: string;
  /** The mentions of zod that its calls start from, such as `z`. Absent for a function that is imported by name. */
  zods: { version: ZodVersion; specifier: string; mention?: ts.Expression }[];
  /** Whether it holds nothing that belongs to one request, such as an object default or a closure over a local. */
  isShareable: boolean;
  /** Whether its JSON follows from its text and its holes, and building it later changes nothing. */
  isPredictable: boolean;
}

/** Only zod has all of these, so their receiver is worth a test at run time even where it cannot be traced. */
const DERIVING_METHODS = new Set(['extend', 'safeExtend', 'merge', 'pick', 'omit', 'partial']);

export class Skeletons {
  private readonly analysis: Analysis;
  private readonly known = new Map<ts.Node, Skeleton | undefined>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** Undefined unless the expression is a chain of zod's calls. */
  ofCall(node: ts.Node): Skeleton | undefined {
    return cached(this.known, node, () => {
      const skeleton = ts.isCallExpression(node) ? emptySkeleton(node) : undefined;
      return skeleton && this.readCall(node as ts.CallExpression, skeleton) ? skeleton : undefined;
    });
  }

  /** A chain, a raw shape or a single hole: whatever may stand where the SDK takes a schema. */
  ofSchema(expression: ts.Expression): Skeleton {
    const node = unwrap(expression);
    const chain = this.ofCall(node);
    if (chain) return chain;
    const skeleton = emptySkeleton(node);
    this.readValue(node, 'keeps-container', skeleton);
    return skeleton;
  }

  /** Gives whether parsing with the result builds a new container, or undefined if the call is not zod's. */
  private readCall(call: ts.CallExpression, skeleton: Skeleton): { rebuilds: boolean } | undefined {
    if (ts.isOptionalChain(call) || call.arguments.some(ts.isSpreadElement)) return undefined;
    const callee = unwrap(call.expression);
    const start = this.readFunction(callee, skeleton) ?? this.readMethod(callee, skeleton);
    if (start?.signature.gives !== 'new') return undefined;
    const { signature, rebuilds } = start;
    skeleton.text += '(';
    for (const [index, argument] of call.arguments.entries()) {
      const use = argumentUse(signature, index);
      const version = skeleton.zods[0]?.version;
      const isCopied = use === 'defaults' && !!version && copiesDefault(version, rebuilds);
      // A container that zod copies for each parse holds primitives at most, as any other default does.
      if (isCopied && isContainer(unwrap(argument))) this.readMembers(unwrap(argument), 'defaults', skeleton);
      else this.readValue(argument, use, skeleton);
      skeleton.text += ',';
    }
    skeleton.text += ')';
    return { rebuilds: signature.rebuilds === 'always' || (signature.rebuilds === 'as-receiver' && rebuilds) };
  }

  private readFunction(callee: ts.Expression, skeleton: Skeleton): Start | undefined {
    const { program } = this.analysis;
    const library = program.packageOf(callee);
    if (!library || !isZodSpecifier(library.specifier)) return undefined;
    const version = zodVersionOf(program, library);
    const signature = zodFunction(library.path, version.major);
    const name = zodMemberName(library.path);
    let mention: ts.Expression | undefined = callee;
    for (let depth = name.split('.').length; depth > 0; depth--)
      mention = mention && isAccess(mention) ? mention.expression : undefined;
    skeleton.zods.push({ version, specifier: library.specifier, mention });
    skeleton.text += `${library.specifier}:${name}`;
    return signature && { signature, rebuilds: false };
  }

  private readMethod(callee: ts.Expression, skeleton: Skeleton): Start | undefined {
    const name = ts.isPropertyAccessExpression(callee) ? callee.name.text : '';
    if (!isAccess(callee) || !zodMethod(name)) return undefined;
    const receiver = unwrap(callee.expression);
    const inner = this.ofCall(receiver) && this.readCall(receiver as ts.CallExpression, skeleton);
    if (!inner) {
      if (!DERIVING_METHODS.has(name) && !this.analysis.sources.isSchema(receiver)) return undefined;
      this.addHole(callee.expression, 's', skeleton);
    }
    const signature = zodMethod(name, skeleton.zods[0]?.version.major);
    skeleton.text += `.${name}`;
    return signature && { signature, rebuilds: !!inner && inner.rebuilds };
  }

  /** `isMember` is set inside a literal that was given for this use. */
  private readValue(expression: ts.Expression, use: ArgumentUse, skeleton: Skeleton, isMember = false): void {
    const node = unwrap(expression);
    const literal = literalValue(node);
    const part = this.ofCall(node);
    const isHandedOut = use === 'defaults' || use === 'catches';
    if (literal) skeleton.text += `${typeof literal.value}${JSON.stringify(String(literal.value))}`;
    else if (ts.isRegularExpressionLiteral(node)) {
      skeleton.text += JSON.stringify(node.text);
      // These flags make it remember where it last matched.
      if (isHandedOut || /[gy][a-z]*$/.test(node.text.slice(node.text.lastIndexOf('/')))) skeleton.isShareable = false;
    } else if (part && !isHandedOut) addPart(part, skeleton);
    else if (isFunctionValue(node)) this.readCallback(node, use, skeleton);
    else if (isContainer(node)) {
      if (isHandedOut) skeleton.isShareable = false;
      this.readMembers(node, use, skeleton);
    } else if (use === 'calls-once' || use === 'edits' || (use === 'registers' && !isMember)) refuse(skeleton);
    else this.addHole(expression, this.guardFor(node, use, isMember), skeleton);
  }

  private guardFor(node: ts.Expression, use: ArgumentUse, isMember: boolean): Hole['guard'] {
    if (use === 'defaults' || use === 'catches' || use === 'registers') return 'v';
    return !isMember && (use === 'copies' || (use === 'keeps-container' && isSettled(this.analysis, node))) ? 'c' : 'i';
  }

  private readCallback(callback: FunctionNode, use: ArgumentUse, skeleton: Skeleton): void {
    skeleton.text += 'function';
    if (use === 'calls-once' || use === 'registers' || capturesLocals(callback)) skeleton.isShareable = false;
    // zod 3 finds out whether a field is required by running its callbacks. Both call a default for the list.
    if (skeleton.zods[0]?.version.major !== 4 || (use !== 'calls' && use !== 'copies')) skeleton.isPredictable = false;
  }

  private readMembers(literal: ts.Expression, use: ArgumentUse, skeleton: Skeleton): void {
    const isArray = ts.isArrayLiteralExpression(literal);
    const holdsSchemas = use === 'keeps-container' || use === 'copies';
    skeleton.text += isArray ? '[' : '{';
    for (const member of isArray ? literal.elements : (literal as ts.ObjectLiteralExpression).properties) {
      const isSpread = ts.isSpreadElement(member) || ts.isSpreadAssignment(member);
      const value = ts.isExpression(member) ? member : propertyValue(member);
      const key = ts.isExpression(member) ? '' : keyText(member.name);
      if (isSpread && holdsSchemas) {
        skeleton.text += '...';
        this.addHole(member.expression, 'c', skeleton);
      }
      // A getter runs later, an `id` goes into zod's global registry, and a key that is not written out may be `id`.
      else if (
        isSpread ||
        !value ||
        ts.isOmittedExpression(value) ||
        key === undefined ||
        key === '__proto__' ||
        (use === 'registers' && key === 'id')
      )
        refuse(skeleton);
      else {
        skeleton.text += JSON.stringify(key);
        this.readValue(value, use, skeleton, true);
      }
      skeleton.text += ',';
    }
    skeleton.text += isArray ? ']' : '}';
  }

  private addHole(node: ts.Expression, guard: Hole['guard'], skeleton: Skeleton): void {
    skeleton.holes.push({ node, guard });
    skeleton.text += '#';
  }
}

interface Start {
  signature: Signature;
  /** Whether parsing with the receiver builds a new container. */
  rebuilds: boolean;
}

function emptySkeleton(node: ts.Expression): Skeleton {
  return { node, holes: [], parts: [], text: '', zods: [], isShareable: true, isPredictable: true };
}

function addPart(part: Skeleton, whole: Skeleton): void {
  whole.parts.push(part);
  whole.holes.push(...part.holes);
  whole.zods.push(...part.zods);
  whole.text += part.text;
  whole.isShareable &&= part.isShareable;
  whole.isPredictable &&= part.isPredictable;
}

function refuse(skeleton: Skeleton): void {
  skeleton.isShareable = skeleton.isPredictable = false;
}

function isContainer(node: ts.Node): boolean {
  return ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node);
}

/** Whether a closure can tell one call of the functions around it from another, or keep state on itself. */
function capturesLocals(callback: FunctionNode): boolean {
  let captures = ts.isFunctionExpression(callback) && callback.name !== undefined;
  walkValues(callback, node => {
    const { ThisKeyword, SuperKeyword } = ts.SyntaxKind;
    const declaration = isReference(node) ? lookUp(node.text, node) : undefined;
    const isImplicit = isReference(node) && !declaration && (node.text === 'arguments' || node.text === 'eval');
    captures ||= node.kind === ThisKeyword || node.kind === SuperKeyword || ts.isMetaProperty(node) || isImplicit;
    captures ||= !!declaration && !isModuleLevel(declaration) && !contains(callback, declaration);
    return !captures;
  });
  return captures;
}
