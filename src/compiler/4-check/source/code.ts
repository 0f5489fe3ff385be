// The syntax behind a finding, from which its range, its cause and its fix are taken.
import type { Registration, SchemaRole } from '../../../model/catalog.js';
import type { Fix } from '../../../model/diagnostics.js';
import { scopeOf } from '../../../program/scopes.js';
import { ts } from '../../../program/typescript.js';
import type { Sites } from '../evidence/sites.js';
import type { Finding } from '../rule.js';
import { FieldSearch, type Found, valueOf } from './fields.js';

export interface Traced {
  /** The code to change. Findings that have the same are reported once, there. */
  cause?: ts.Node;
  /** Set where the cause is the finding's place even if no other finding shares it. */
  isPlace?: boolean;
  fix?: Fix;
}

export class Code {
  readonly sites: Sites;
  readonly registration: Registration;
  readonly search: FieldSearch;
  /** The expressions that build the finding's schema. */
  readonly roots: ts.Node[];
  readonly found: Found;
  /** Whether the schema is JSON Schema as it is written, or of a library other than zod. */
  readonly isWritten: boolean;

  constructor(sites: Sites, registration: Registration, { role, at }: Pick<Finding, 'role' | 'at'>) {
    this.sites = sites;
    this.registration = registration;
    this.search = new FieldSearch(sites, registration.name);
    this.roots = role ? this.rootsOf(role) : [];
    const { pointer = [], fields = [] } = at ?? {};
    const facts = registration.schemas.find(schema => schema.role === role)?.facts;
    const isBuilt = facts?.library !== 'other' ? !!facts : facts.mistake !== undefined;
    this.isWritten = !isBuilt;
    this.found = isBuilt ? this.search.field(this.roots, fields) : this.search.json(this.roots, pointer, fields);
  }

  /** The expression of the field or the member that the finding names, or else of its whole schema. */
  get value(): ts.Expression | undefined {
    const { member, isExact } = this.found;
    const node = member ?? (this.roots.length === 1 ? this.roots[0] : undefined);
    return isExact && node ? valueOf(node) : undefined;
  }

  /** The call or the object literal that defines the tool. */
  get definition(): ts.Node | undefined {
    return this.sites.definitionOf(this.registration);
  }

  /** A member of the definition, such as `description`, where it is written as a property or an export. */
  member(key: string): ts.Node | undefined {
    const { definition } = this;
    if (definition && ts.isSourceFile(definition)) return scopeOf(definition).get(key);
    const holders = definition && ts.isCallExpression(definition) ? definition.arguments : [definition];
    const literals = holders.flatMap(holder => (holder ? this.sites.origins(holder as ts.Expression) : []));
    const own = literals.filter(ts.isObjectLiteralExpression);
    return own.length === 1 ? this.search.member(own[0]!, key) : undefined;
  }

  private rootsOf(role: SchemaRole): ts.Node[] {
    const site = this.sites.of(this.registration);
    const given = site ? this.search.narrow(this.sites.schemas(site, role)) : [];
    if (given.length > 0) return given;
    const keys = role === 'input' ? ['inputSchema', 'argsSchema', 'parameters', 'schema'] : ['outputSchema'];
    const [member] = keys.flatMap(key => this.member(key) ?? []);
    const value = member && valueOf(member);
    if (value) return [value];
    const { definition } = this;
    return !site && role === 'input' && definition && ts.isCallExpression(definition) ? [...definition.arguments] : [];
  }
}
