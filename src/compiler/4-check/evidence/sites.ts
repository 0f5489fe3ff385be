// Leads from a registration back to its source. Thousands of tools may pass through one call, so answers are kept.
import type { Catalog, Registration, SchemaRole } from '../../../model/catalog.js';
import type { Facts, SiteCall, SiteId, SiteInfo } from '../../../model/facts.js';
import type { Location, Span } from '../../../model/location.js';
import type { Analysis } from '../../../program/analysis.js';
import { definitionOf } from '../../../program/definitions.js';
import { nameBeside } from '../../../program/tool-names.js';
import { initializerOf } from '../../../program/program.js';
import { accessedName, hasModifier, literalText } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { cached } from '../../../program/cached.js';
import { nodeAt } from '../source/ranges.js';
import { type Trail, trailsTo } from './trails.js';

const placeOf = ({ file, line, column }: Location): string => `at ${file}:${line}:${column}`;

export function isShapeAccess(node: ts.Node): node is ts.AccessExpression {
  return accessedName(node) === 'shape';
}

export class Sites {
  readonly analysis: Analysis;
  /** Whether the project gives any tool or prompt another schema after registering it. */
  readonly hasUpdates: boolean;
  private readonly byId: Map<SiteId, SiteInfo>;
  /** The names that are registered at each site, and at each place. */
  private readonly namesAt = new Map<SiteId | undefined, Set<string | Registration>>();
  private readonly traced = new Map<ts.Node, Map<string, ts.Expression[]>>();
  private readonly marks = new Map<Registration, ts.Node | undefined>();
  private graph: Set<string> | undefined;
  private readonly roots = new Map<string, ts.Expression[]>();
  private readonly names = new Map<ts.Node, string[]>();
  private readonly texts = new Map<ts.Node, Map<string | undefined, ts.Expression[]>>();
  private readonly chains = new Map<SiteCall, Trail[]>();
  private readonly indexes = new Map<ts.Expression[], Map<string | undefined, ts.Expression[]>>();

  constructor(analysis: Analysis, { sites }: Facts, { registrations }: Catalog) {
    this.analysis = analysis;
    this.hasUpdates = sites.some(({ method }) => method === 'update');
    this.byId = new Map(sites.map(site => [site.id, site]));
    for (const found of registrations)
      for (const key of [found.site, placeOf(found.location)])
        cached(this.namesAt, key, () => new Set()).add(found.name ?? found);
  }

  of({ site }: Pick<Registration, 'site'>): SiteInfo | undefined {
    return site === undefined ? undefined : this.byId.get(site);
  }

  at({ file }: SiteCall, span: Span): ts.Expression {
    return this.analysis.program.expressionAt(file, span);
  }

  /** Undefined for a definition that was found by its shape. */
  call(site: SiteCall): ts.CallExpression | undefined {
    if (site.syntax === 'exports') return undefined;
    const node = this.at(site, site.call);
    return ts.isCallExpression(node) ? node : undefined;
  }

  /** Whether it registers several tools, as a wrapper or a loop does. */
  isShared({ id }: SiteCall): boolean {
    return (this.namesAt.get(id)?.size ?? 0) > 1;
  }

  /** Whether the project has a method of that name itself, which may change what the SDK gets. */
  isOverridden({ method }: SiteCall): boolean {
    return this.analysis.overrides.of(method).functions.length > 0;
  }

  origins(start: ts.Expression, key?: string, stopsAt?: (node: ts.Expression) => boolean): ts.Expression[] {
    const known = cached(this.traced, start, () => new Map<string, ts.Expression[]>());
    return cached(known, `${key} ${stopsAt?.name}`, () => this.analysis.sources.seen(start, key, stopsAt));
  }

  /** The expressions that build the site's schemas, for all of its tools. */
  schemas(site: SiteCall, role: SchemaRole): ts.Expression[] {
    return cached(this.roots, `${role} ${site.id}`, () =>
      site.schemas
        .filter(argument => argument.role === role || site.kind === 'conversion')
        .flatMap(({ argument, key }) => this.origins(this.at(site, argument), key)),
    );
  }

  /** Of the origins of something at a site, those that are known to be this tool's. */
  ownedBy(tool: string | undefined, site: SiteCall, origins: ts.Expression[]): ts.Expression[] {
    return this.isShared(site) ? this.writtenFor(tool, origins) : origins;
  }

  /** Of many origins, those that have the tool's name beside them. */
  writtenFor(tool: string | undefined, origins: ts.Expression[]): ts.Expression[] {
    return tool === undefined ? [] : (this.index(origins).get(tool) ?? []);
  }

  /** The origins that are written in the site's own call, and so serve all of its tools. */
  commonAt(site: SiteCall, origins: ts.Expression[]): ts.Expression[] {
    const isInCall = (node: ts.Node): boolean =>
      site.call.start <= node.pos && node.end <= site.call.end && this.analysis.program.fileOf(node) === site.file;
    return this.isShared(site) ? (this.index(origins).get(undefined) ?? []).filter(isInCall) : [];
  }

  /** The call or the object literal that defines a registration, or the file whose exports do. */
  definitionOf(registration: Registration): ts.Node | undefined {
    const mark = this.markOf(registration);
    const isDefinition = (node: ts.Node): boolean => ts.isCallExpression(node) || ts.isObjectLiteralExpression(node);
    const statement = ts.findAncestor(mark, ts.isStatement);
    const isExported =
      statement && ts.isVariableStatement(statement) && hasModifier(statement, ts.SyntaxKind.ExportKeyword);
    const around = ts.findAncestor(mark, node => (node === statement ? 'quit' : isDefinition(node)));
    return around ?? (isExported ? statement.getSourceFile() : undefined);
  }

  /** What stands for a registration as a whole: its method, or its name. */
  markOf(registration: Registration): ts.Node | undefined {
    return cached(this.marks, registration, () => this.nameInTable(registration) ?? this.nodeAt(registration.location));
  }

  /** The argument that names the tool. */
  nameAt(site: SiteCall | undefined): ts.Expression | undefined {
    return site?.receiver && this.call(site)?.arguments[site.isServerFirst ? 1 : 0];
  }

  nodeAt(location: Location): ts.Node | undefined {
    const { program } = this.analysis;
    return nodeAt(program, (this.graph ??= new Set(program.project.graph)), location);
  }

  /** Where a tool's name is written, if it comes out of a table, whose loop is a poor place for a finding. */
  private nameInTable({
    site: id,
    name,
    location,
  }: Pick<Registration, 'site' | 'name' | 'location'>): ts.Node | undefined {
    if (name === undefined || (this.namesAt.get(placeOf(location))?.size ?? 0) < 2) return undefined;
    const given = this.nameAt(this.of({ site: id }));
    const traced = given && this.literals(given).get(name)?.at(-1);
    // The table may be filled at run time, as from the files of a folder.
    const written = traced ? undefined : definitionOf(this.analysis.program.project, name);
    return traced ?? (written && this.nodeAt(written));
  }

  /** The string literals that an expression may come from, by their text. */
  literals(expression: ts.Expression): Map<string | undefined, ts.Expression[]> {
    return cached(this.texts, expression, () => {
      const byText = new Map<string | undefined, ts.Expression[]>();
      for (const origin of this.origins(expression)) cached(byText, literalText(origin), () => []).push(origin);
      return byText;
    });
  }

  /** The chains of calls from a server to a site. None where they cannot be followed. */
  trails(site: SiteCall | undefined): Trail[] {
    if (!site) return [];
    return cached(this.chains, site, () => {
      const call = site.receiver && !this.isOverridden(site) ? this.call(site) : undefined;
      return call ? trailsTo(this.analysis, call, this.at(site, site.receiver!)) : [];
    });
  }

  /** The names written beside an expression, or beside the mentions of the constant that holds it. */
  namesOf(origin: ts.Node): string[] {
    return cached(this.names, origin, () => {
      const holder = ts.findAncestor(origin.parent, node => initializerOf(node) !== undefined);
      const own = ts.isStatement(origin.parent) ? undefined : nameBeside(this.analysis, origin);
      if (own !== undefined || !holder || !ts.isVariableDeclaration(holder)) return own === undefined ? [] : [own];
      return cached(this.names, holder, () =>
        this.analysis.references.to(holder).flatMap(node => nameBeside(this.analysis, node) ?? []),
      );
    });
  }

  private index(origins: ts.Expression[]): Map<string | undefined, ts.Expression[]> {
    return cached(this.indexes, origins, () => {
      const index = new Map<string | undefined, ts.Expression[]>();
      for (const origin of origins) {
        const names = this.namesOf(origin);
        for (const name of names.length > 0 ? new Set(names) : [undefined]) cached(index, name, () => []).push(origin);
      }
      return index;
    });
  }
}
