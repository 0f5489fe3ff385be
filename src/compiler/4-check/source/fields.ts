// Finds where a part of a schema is written: a field of a zod object, or any member of hand-written JSON Schema.
import { isZodSpecifier } from '../../../adapters/index.js';
import { cached } from '../../../program/cached.js';
import {
  accessedName,
  isAccess,
  isFunction,
  keyText,
  propertyValue,
  returnedExpressions,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Sites } from '../evidence/sites.js';

export interface Found {
  /** The deepest member on the way: a property, or an element of an array. */
  member?: ts.Node;
  /** Whether that is the one which was asked for. */
  isExact: boolean;
  /** The calls that it goes through on its way into the schema, the outermost first. */
  calls: ts.CallExpression[];
}

/** The arguments of these methods hold no fields. */
const TAKES_DATA = /^(meta|default|prefault|catch|pick|omit|partial|required|refine|transform)$/;

const schemasAmong = new WeakMap<ts.Expression[], ts.Expression[]>();

export function valueOf(member: ts.Node): ts.Expression | undefined {
  if (ts.isVariableDeclaration(member)) return member.initializer;
  if (ts.isObjectLiteralElementLike(member)) return propertyValue(member);
  return ts.isExpression(member) ? member : undefined;
}

export class FieldSearch {
  private readonly sites: Sites;
  private readonly tool: string | undefined;

  constructor(sites: Sites, tool: string | undefined) {
    this.sites = sites;
    this.tool = tool;
  }

  /** Of the schemas that pass through one wrapper or table, this tool's. */
  narrow(origins: ts.Expression[]): ts.Expression[] {
    const { sources, schemas } = this.sites.analysis;
    const likely = cached(schemasAmong, origins, () =>
      origins.filter(origin => schemas.isSchema(origin) || !sources.of(origin).every(isTextOrFunction)),
    );
    return likely.length <= 1 ? likely : this.sites.writtenFor(this.tool, likely);
  }

  /** Follows the names of fields, however the object is built. */
  field(roots: ts.Node[], fields: string[]): Found {
    const found: Found = { isExact: true, calls: [] };
    for (const key of fields) {
      const starts = found.member ? [valueOf(found.member) ?? found.member] : roots;
      const member = firstOf(starts, start => this.find(start, key, found.calls, new Set()));
      if (!member) return { ...found, isExact: false };
      found.member = member;
    }
    return found;
  }

  /** Follows a pointer through literals. Where a converter takes over, it goes on by the names of the fields. */
  json(roots: ts.Node[], pointer: string[], fields: string[]): Found {
    let member: ts.Node | undefined;
    let passed = 0;
    for (const [index, key] of pointer.entries()) {
      const starts = member ? [valueOf(member) ?? member] : roots;
      const next = firstOf(starts, start => this.member(start, key, new Set()));
      if (!next) {
        const rest = passed < fields.length ? this.field(starts, fields.slice(passed)) : undefined;
        return rest?.member ? rest : { member, isExact: false, calls: [] };
      }
      if (pointer[index - 1] === 'properties' && key === fields[passed]) passed++;
      member = next;
    }
    return { member, isExact: true, calls: [] };
  }

  /** The property or the element that gives a literal its member, through constants, spreads and helpers. */
  member(start: ts.Node, key: string, visited = new Set<ts.Node>()): ts.Node | undefined {
    if (visited.has(start)) return undefined;
    visited.add(start);
    if (ts.isArrayLiteralExpression(start))
      return start.elements.some(ts.isSpreadElement) ? undefined : start.elements[Number(key)];
    if (ts.isObjectLiteralExpression(start))
      return ownOrSpread(start, key, spread => this.member(spread, key, visited));
    const library = ts.isCallExpression(start) && this.sites.analysis.program.packageOf(start.expression);
    return library && isZodSpecifier(library.specifier)
      ? undefined
      : firstOf(this.partsOf(start), part => this.member(part, key, visited));
  }

  private find(start: ts.Node, key: string, calls: ts.CallExpression[], visited: Set<ts.Node>): ts.Node | undefined {
    if (visited.has(start)) return undefined;
    visited.add(start);
    const within = (node: ts.Node): ts.Node | undefined => this.find(node, key, calls, visited);
    if (ts.isObjectLiteralExpression(start)) return ownOrSpread(start, key, within);
    const depth = calls.length;
    if (ts.isCallExpression(start)) calls.push(start);
    const found = firstOf(this.partsOf(start), within);
    if (!found) calls.length = depth;
    return found;
  }

  /** What a node is built from, with what overrides first: `base.extend({ … })` gives the extension, then the base. */
  private partsOf(node: ts.Node): ts.Node[] {
    if (isFunction(node)) return returnedExpressions(node);
    if (!ts.isExpression(node)) return [];
    if (unwrap(node) !== node) return [unwrap(node)];
    if (ts.isArrayLiteralExpression(node)) return [...node.elements];
    if (!ts.isCallExpression(node)) return this.narrow(this.sites.origins(node));
    const callee = unwrap(node.expression);
    const takesData = TAKES_DATA.test(accessedName(callee) ?? '');
    const target = this.sites.analysis.calls.soleCalleeOf(node.expression);
    return [...(takesData ? [] : node.arguments), ...(target ? [target] : isAccess(callee) ? [callee.expression] : [])];
  }
}

function ownOrSpread(
  { properties }: ts.ObjectLiteralExpression,
  key: string,
  within: (spread: ts.Node) => ts.Node | undefined,
): ts.Node | undefined {
  return firstOf(properties.toReversed(), property => {
    if (ts.isSpreadAssignment(property)) return within(property.expression);
    return keyText(property.name) === key ? property : undefined;
  });
}

function firstOf<Item>(items: Item[], find: (item: Item) => ts.Node | undefined): ts.Node | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

function isTextOrFunction(node: ts.Node): boolean {
  return (
    ts.isLiteralExpression(node) || ts.isTemplateExpression(node) || ts.isBinaryExpression(node) || isFunction(node)
  );
}
