// The one grammar of what requests may share. It splits an expression that builds a schema into a skeleton and holes.
//
// The skeleton is calls of zod, on literals and on callbacks. Everything else is a hole. Those calls give an equal schema
// whenever the holes are equal, so a cache compares the holes on each request, and hoisting proves them constant.
//
//   z.object({ query: z.string().max(limits.size), ...extra })     // the holes are `limits.size` and `extra`
//
// A skeleton is refused if zod would run a part of it late, hand a part of it out, or file it in a registry.
import { isZodSpecifier } from '../../adapters/index.js';
import type { Refusal } from '../../model/refusals.js';
import type { Analysis } from '../analysis.js';
import { cached } from '../cached.js';
import type { Builder } from '../libraries.js';
import { capturesOf } from '../scopes.js';
import {
  excerpt,
  type FunctionNode,
  isAccess,
  isFunctionValue,
  keyText,
  propertyValue,
  unwrap,
  walkValues,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { argumentUse, type ArgumentUse, zodFunction, zodMemberName, zodMethod } from '../zod-api.js';
import { copiesDefault, zodVersionOf } from '../zod-version.js';
import { isPlainName, isStateful, literalValue } from './literals.js';
import { addHole, addPart, emptySkeleton, type HoleNode, refuse, type Skeleton } from './skeleton.js';

/** Wrappers call these on schemas that cannot be traced. Such a receiver is tested before anything is shared. */
const DERIVING_METHODS = new Set(['extend', 'safeExtend', 'merge', 'pick', 'omit', 'partial']);

const TAKES: Partial<Record<ArgumentUse, HoleNode['takes']>> = {
  keeps: 'atom',
  'keeps-container': 'container',
  calls: 'callback',
};

/** A call that has been read up to its arguments. */
interface Callee {
  signature: Builder;
  /** Whether parsing with its result builds a new container. */
  rebuilds: boolean;
}

/** Where a value stands in a call. */
interface Position extends Callee {
  use: ArgumentUse;
  isMember?: boolean;
}

export class Grammar {
  private readonly analysis: Analysis;
  private readonly known = new Map<ts.Node, Skeleton | undefined>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** Undefined unless the expression is a chain of zod's calls. */
  ofCall(node: ts.Node): Skeleton | undefined {
    if (!ts.isCallExpression(node)) return undefined;
    return cached(this.known, node, () => {
      const skeleton = emptySkeleton(node);
      return this.readCall(node, skeleton) && skeleton;
    });
  }

  /** A chain, a raw shape or a single hole: whatever may stand where the SDK takes a schema. */
  ofSchema(expression: ts.Expression): Skeleton {
    const node = unwrap(expression);
    const skeleton = this.ofCall(node) ?? emptySkeleton(node);
    const position = { use: 'keeps-container', signature: zodFunction(['object'])!, rebuilds: true } as const;
    if (!this.ofCall(node)) this.readValue(node, position, skeleton);
    return skeleton;
  }

  private readCall(call: ts.CallExpression, skeleton: Skeleton): Callee | undefined {
    if (ts.isOptionalChain(call) || call.arguments.some(ts.isSpreadElement)) return undefined;
    const callee = this.readFunction(unwrap(call.expression), skeleton) ?? this.readMethod(call, skeleton);
    if (!callee || callee.signature.gives === 'data') return undefined;
    const { signature } = callee;
    // Without an argument, `meta` reads the registry.
    if (signature.uses[0] === 'registers' && call.arguments.length === 0) return undefined;
    if (signature.editsReceiver) refuse(skeleton, { code: 'registers' });
    skeleton.listsArgument ||= signature.listsArgument;
    skeleton.text += '(';
    for (const [index, argument] of call.arguments.entries()) {
      this.readValue(argument, { ...callee, use: argumentUse(signature, index) }, skeleton);
      skeleton.text += ',';
    }
    skeleton.text += ')';
    const rebuilds = signature.rebuilds === 'always' || (signature.rebuilds === 'as-receiver' && callee.rebuilds);
    return { signature, rebuilds };
  }

  private readFunction(callee: ts.Expression, skeleton: Skeleton): Callee | undefined {
    const { program, libraries } = this.analysis;
    const library = isPlainName(callee) ? program.packageOf(callee) : undefined;
    if (!library) return undefined;
    const { specifier, path } = library;
    const version = isZodSpecifier(specifier) ? zodVersionOf(program, library) : undefined;
    const signature = version ? zodFunction(path, version.major) : libraries.builderOf(specifier, path);
    if (!signature) return undefined;
    const name = zodMemberName(path);
    let mention: ts.Expression | undefined = callee;
    for (let depth = name.split('.').length; depth > 0; depth--)
      mention = mention && isAccess(mention) ? mention.expression : undefined;
    if (version) skeleton.zods.push({ version, specifier, mention });
    else skeleton.isPredictable = false;
    const [local] = capturesOf(callee);
    if (local) skeleton.refusal ??= { code: 'local-binding', name: excerpt(local.mention) };
    skeleton.text += `${specifier}:${name}`;
    return { signature, rebuilds: false };
  }

  private readMethod(call: ts.CallExpression, skeleton: Skeleton): Callee | undefined {
    const callee = unwrap(call.expression);
    if (!ts.isPropertyAccessExpression(callee) || !zodMethod(callee.name.text)) return undefined;
    const name = callee.name.text;
    const receiver = unwrap(callee.expression);
    // If an untraced receiver fails its test, its method may do anything, and so no later hole may be read before it.
    const continues = this.ofCall(receiver)?.isTraced;
    const inner = continues ? this.readCall(receiver as ts.CallExpression, skeleton) : undefined;
    if (!inner) {
      skeleton.isTraced = this.analysis.schemas.isSchema(receiver);
      const canBeTested = DERIVING_METHODS.has(name) && receiver.kind !== ts.SyntaxKind.SuperKeyword;
      if (!skeleton.isTraced && !canBeTested) return undefined;
      addHole(skeleton, { node: callee.expression, takes: 'schema' });
    }
    const signature = zodMethod(name, skeleton.zods[0]?.version.major);
    skeleton.text += `.${name}`;
    return signature && { signature, rebuilds: !!inner?.rebuilds };
  }

  private readValue(expression: ts.Expression, position: Position, skeleton: Skeleton): void {
    const { use, isMember, signature } = position;
    const node = unwrap(expression);
    const literal = literalValue(node);
    const part = this.ofCall(node);
    const isHandedOut = use === 'defaults' || use === 'catches';
    if (use === 'calls-once') refuse(skeleton, { code: 'read-late', text: excerpt(expression.parent) });
    else if (use === 'edits') {
      // Marking is harmless on a schema that is built in that very place.
      const isNew = part?.isTraced && this.readCall(node as ts.CallExpression, skeleton)?.signature.gives === 'new';
      if (!isNew) refuse(skeleton, { code: 'unsupported', text: excerpt(expression.parent) });
    } else if (literal) skeleton.text += `${typeof literal.value}${JSON.stringify(String(literal.value))}`;
    else if (ts.isRegularExpressionLiteral(node) && !isHandedOut) {
      skeleton.text += JSON.stringify(node.text);
      const flags = node.text.slice(node.text.lastIndexOf('/') + 1);
      if (isStateful(flags)) skeleton.refusal ??= { code: 'stateful-regex', text: excerpt(node) };
    } else if (part?.isTraced && !isHandedOut) addPart(skeleton, part);
    else if (isFunctionValue(node)) this.readCallback(node, position, skeleton);
    else if (ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node)) {
      // zod copies a default one level deep at most, and never what `catch` is given.
      const version = skeleton.zods[0]?.version;
      const isCopied = use === 'defaults' && !isMember && version && copiesDefault(version, position.rebuilds);
      if (isHandedOut && !isCopied) skeleton.refusal ??= { code: 'shared-default', text: excerpt(node) };
      this.readMembers(node, position, skeleton);
    } else if (use === 'registers' && !isMember) refuse(skeleton, { code: 'registers' });
    else {
      const takes = isMember && use === 'keeps-container' ? 'atom' : (TAKES[use] ?? 'primitive');
      const isRead = !isMember && !signature.takesAnything && (use === 'keeps' || use === 'keeps-container');
      addHole(skeleton, { node: expression, takes, isRead });
    }
  }

  private readCallback(callback: FunctionNode, position: Position, skeleton: Skeleton): void {
    skeleton.text += 'function';
    skeleton.callbacks.push(callback);
    skeleton.refusal ??= this.whyNotKept(callback, position, skeleton);
    // zod 3 finds out whether a field is required by running its callbacks. Both call a default for the list.
    const { use } = position;
    if (skeleton.zods[0]?.version.major !== 4 || (use !== 'calls' && use !== 'copies')) skeleton.isPredictable = false;
  }

  private whyNotKept(
    callback: FunctionNode,
    { use, signature, isMember }: Position,
    { zods }: Skeleton,
  ): Refusal | undefined {
    const text = excerpt(callback);
    const version = zods[0]?.version;
    // Before it copied defaults, zod 4 called the function just once for a derived schema.
    const isCalledAnew = !isMember && (use === 'catches' || version?.major === 3 || version?.clonesDefaults);
    if ((use === 'defaults' || use === 'catches') && !isCalledAnew) return { code: 'shared-default', text };
    // An error map is shown the very array of an enum's values.
    const showsArray = signature.uses.some(other => other === 'keeps-container' || other === 'copies');
    if (use === 'registers' || (use !== 'calls' && showsArray)) return { code: 'read-late', text };
    // It could keep state on itself through its own name, or reach a scope that it will have left.
    let isBound = this.analysis.callsEval(callback.getSourceFile());
    isBound ||= ts.isFunctionExpression(callback) && this.analysis.references.to(callback).length > 0;
    walkValues(callback, node => !(isBound ||= ts.isPrivateIdentifier(node)));
    return isBound ? { code: 'unsupported', text } : undefined;
  }

  private readMembers(
    literal: ts.ArrayLiteralExpression | ts.ObjectLiteralExpression,
    position: Position,
    skeleton: Skeleton,
  ): void {
    const isArray = ts.isArrayLiteralExpression(literal);
    const { use } = position;
    skeleton.text += isArray ? '[' : '{';
    for (const member of isArray ? literal.elements : literal.properties) {
      const isSpread = ts.isSpreadElement(member) || ts.isSpreadAssignment(member);
      const value = ts.isExpression(member) ? member : propertyValue(member);
      const key = ts.isExpression(member) ? '' : keyText(member.name);
      if (isSpread && use === 'keeps-container') {
        skeleton.text += '...';
        addHole(skeleton, { node: member.expression, takes: 'spread' });
      } else if (ts.isAccessor(member)) refuse(skeleton, { code: 'read-late', text: excerpt(member) });
      // An `id` enters the global registry's own list, whose order and content anyone can read.
      else if (use === 'registers' && key === 'id') refuse(skeleton, { code: 'registers' });
      else if (isSpread || !value || ts.isOmittedExpression(value) || key === undefined || key === '__proto__')
        refuse(skeleton, { code: 'unsupported', text: excerpt(member) });
      else {
        skeleton.text += JSON.stringify(key);
        this.readValue(value, { ...position, isMember: true }, skeleton);
      }
      skeleton.text += ',';
    }
    skeleton.text += isArray ? ']' : '}';
  }
}
