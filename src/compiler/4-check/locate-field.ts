// Finds where a field of a schema is written, so that a finding can point at it.
import type { SchemaRole } from '../../model/catalog.js';
import type { SiteCall } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import { isAccess, isFunction, keyText, propertyValue, returnedExpressions, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import type { Sites } from './evidence/sites.js';

/** The deepest field of `path` that can be found. */
export function locateField(
  sites: Sites,
  site: SiteCall,
  role: SchemaRole,
  tool: string | undefined,
  path: string[],
): Location | undefined {
  const search = new FieldSearch(sites, tool);
  let candidates: ts.Node[] = search.narrow(sites.schemas(site, role));
  let found: ts.Node | undefined;
  for (const key of path) {
    const property = candidates.map(node => search.find(node, key)).find(Boolean);
    if (!property) break;
    found = property;
    candidates = [propertyValue(property) ?? property];
  }
  return found && sites.analysis.program.locate(found);
}

class FieldSearch {
  private readonly sites: Sites;
  private readonly tool: string | undefined;

  constructor(sites: Sites, tool: string | undefined) {
    this.sites = sites;
    this.tool = tool;
  }

  /** Of the schemas that pass through one wrapper or table, this tool's. */
  narrow(origins: ts.Expression[]): ts.Expression[] {
    const { sources } = this.sites.analysis;
    const schemas = origins.filter(origin => sources.isSchema(origin) || !sources.of(origin).every(isTextOrFunction));
    return schemas.length <= 1 ? schemas : schemas.filter(origin => this.sites.namesOf(origin).includes(this.tool!));
  }

  find(start: ts.Node, key: string, visited = new Set<ts.Node>()): ts.ObjectLiteralElementLike | undefined {
    if (visited.has(start)) return undefined;
    visited.add(start);
    if (ts.isObjectLiteralExpression(start)) {
      for (const property of start.properties.toReversed()) {
        if (keyText(property.name) === key) return property;
        // Hand-written JSON Schema keeps its fields one level down.
        const isNested =
          /^(properties|items)$/.test(keyText(property.name) ?? '') &&
          start.properties.some(({ name }) => keyText(name) === 'type');
        const inner = ts.isSpreadAssignment(property)
          ? property.expression
          : isNested
            ? propertyValue(property)
            : undefined;
        const found = inner && this.find(inner, key, visited);
        if (found) return found;
      }
      return undefined;
    }
    for (const part of this.partsOf(start)) {
      const found = this.find(part, key, visited);
      if (found) return found;
    }
    return undefined;
  }

  /** What a node is built from, with what overrides first: `base.extend({ … })` gives the extension, then the base. */
  private partsOf(node: ts.Node): ts.Node[] {
    if (isFunction(node)) return returnedExpressions(node);
    if (!ts.isExpression(node)) return [];
    if (unwrap(node) !== node) return [unwrap(node)];
    if (ts.isArrayLiteralExpression(node)) return [...node.elements];
    if (!ts.isCallExpression(node)) return this.narrow(this.sites.origins(node));
    const callee = unwrap(node.expression);
    const takesData =
      isAccess(callee) &&
      /\.(meta|default|prefault|catch|pick|omit|partial|required|refine|transform)$/.test(callee.getText().slice(-12));
    const target = this.sites.analysis.references.callee(node);
    return [...(takesData ? [] : node.arguments), ...(target ? [target] : isAccess(callee) ? [callee.expression] : [])];
  }
}

function isTextOrFunction(node: ts.Node): boolean {
  return (
    ts.isLiteralExpression(node) || ts.isTemplateExpression(node) || ts.isBinaryExpression(node) || isFunction(node)
  );
}
