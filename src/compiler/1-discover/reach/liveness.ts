// Says which units can run at all, starting from the code that builds a server. Any doubt counts as a yes.
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import { exportsOf } from '../../../program/exports.js';
import { callOf, contains, excerpt, isAccess, isFunction, keyText, rewrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { memberOf, type Unit, unitOf, Units } from './units.js';

/** The code that leads to some places. */
interface Ancestry {
  /** Each unit on the way, with its places that lead on. */
  units: Map<Unit, ts.Node[]>;
  /** Whether any of them can be run from outside: a module or an export of the project itself. */
  hasStart: boolean;
}

export class Liveness {
  readonly units: Units;
  private readonly analysis: Analysis;
  private readonly servers: ts.Node[];
  private readonly sites: ts.Node[];
  private live = new Map<Unit, boolean>();
  private knownBuilding?: Ancestry;
  private knownServing?: Ancestry;
  private knownIsFollowed?: boolean;

  /** `servers` are the mentions of what builds one. */
  constructor(analysis: Analysis, servers: ts.Node[], sites: ts.Node[]) {
    this.analysis = analysis;
    this.servers = servers;
    this.sites = sites;
    this.units = new Units(analysis, servers);
  }

  /** The places in a unit that lead to building a server. */
  buildsIn(unit: Unit): ts.Node[] {
    return this.building.units.get(unit) ?? [];
  }

  /** The places in a unit that lead to connecting one. */
  connectsIn(unit: Unit): ts.Node[] {
    return this.serving.units.get(unit) ?? [];
  }

  isLive(start: Unit): boolean {
    const known = this.live.get(start);
    if (known !== undefined) return known;
    // A class that is asked about on the way to itself counts as used.
    this.live.set(start, true);
    const dead = new Set([start]);
    for (const unit of dead) {
      if (unit !== start && this.live.get(unit)) return true;
      const owner = memberOf(unit)?.parent;
      if (owner && !this.isLive(owner)) continue;
      if (ts.isSourceFile(unit) ? !this.isOrphan(unit) : this.isEntered(unit)) return true;
      for (const use of this.units.usesOf(unit)) if (this.live.get(unitOf(use)) !== false) dead.add(unitOf(use));
    }
    if ([...dead].some(unit => this.fromOutside(unit))) return true;
    for (const unit of dead) this.live.set(unit, false);
    return false;
  }

  /** Whether code that cannot be seen runs the unit. A text says what that depends on. */
  fromOutside(unit: Unit): boolean | string {
    const { program, references } = this.analysis;
    const file = program.fileOf(unit);
    const isModule = ts.isSourceFile(unit);
    if (!isModule && !references.exportedBy(file).has(unit)) return false;
    if (!isModule && (this.isEntered(unit) || this.connectsIn(unit).length > 0) && this.isOwn(unit)) return true;
    const escape = isModule ? undefined : references.escapeThroughModule(unit);
    if (escape) return unitOf(escape) === escape.getSourceFile() || `the use of ${excerpt(escape)}`;
    if (isModule ? !this.isOrphan(unit) : this.isOwn(unit) && (this.isBesideIdleServer(unit) || !this.isFollowed))
      return true;
    if (program.project.mayBeLoadedByPath(file)) return `a dynamic import of ${program.project.relative(file)}`;
    const name = keyText((unit as ts.NamedDeclaration).name) ?? 'default';
    return !isModule && this.mayBeImportedUnseen(unit, name) && `a use of the exported \`${name}\``;
  }

  private get building(): Ancestry {
    return (this.knownBuilding ??= this.ancestryOf(this.servers));
  }

  private get serving(): Ancestry {
    return (this.knownServing ??= this.ancestryOf(
      this.analysis.members.found('connect').reads.filter(read => this.mayConnectServer(read)),
    ));
  }

  /** Where no server is seen to start, others may call any export. */
  private get isFollowed(): boolean {
    if (this.knownIsFollowed !== undefined) return this.knownIsFollowed;
    const { units, hasStart } = this.building;
    if (!hasStart || this.serving.hasStart) return (this.knownIsFollowed = hasStart);
    const isFactory = (unit: Unit): boolean => !ts.isSourceFile(unit) && (this.isEntered(unit) || this.isGiven(unit));
    this.knownIsFollowed = [...units.keys()].some(isFactory);
    // A server that gets no tool at all is finished by its users.
    const { live } = this;
    this.live = new Map();
    this.knownIsFollowed &&= this.sites.some(site => this.isCalled(unitOf(site)));
    this.live = live;
    return this.knownIsFollowed;
  }

  /** Stricter than `isLive`: a wrapper that is only handed out does not count while all its known callers are dead. */
  private isCalled(unit: Unit, visited = new Set<Unit>()): boolean {
    if (visited.has(unit) || !this.isLive(unit)) return false;
    visited.add(unit);
    const calls = isFunction(unit) && !this.building.units.has(unit) ? this.analysis.calls.callersOf(unit).calls : [];
    return calls.length === 0 || calls.some(({ node }) => this.isCalled(unitOf(node), visited));
  }

  /** Whether its module builds a server that nothing starts, and so leaves that to its users. */
  private isBesideIdleServer(unit: Unit): boolean {
    return this.building.units.has(unit.getSourceFile()) && !this.serving.hasStart;
  }

  /** An export that builds a server, or one that the config names as an entry. */
  private isEntered(unit: Unit): boolean {
    const { program, references } = this.analysis;
    const file = program.fileOf(unit);
    if (!references.exportedBy(file).has(unit) || !this.isOwn(unit)) return false;
    const isEntry = program.project.config.entries.some(entry => entry.file === program.project.relative(file));
    return isEntry || this.building.units.has(unit);
  }

  /** Whether a package gets the function, as one that serves what a factory builds does. */
  private isGiven(unit: Unit): boolean {
    return this.units.usesOf(unit).some(use => {
      const { parent } = rewrap(use);
      return ts.isCallExpression(parent) && this.analysis.program.packageOf(parent.expression);
    });
  }

  private isOwn(node: ts.Node): boolean {
    const { program } = this.analysis;
    return !program.project.relative(program.fileOf(node)).startsWith('../');
  }

  /** A module that nothing imports, and that adds to a server which only other modules start. */
  private isOrphan(source: ts.SourceFile): boolean {
    const { program, references } = this.analysis;
    const file = program.fileOf(source);
    if (this.building.units.has(source) || this.units.usesOf(source).length > 0) return false;
    if (program.project.mayBeLoadedByPath(file) && references.importersOf(file).size > 0) return true;
    if (exportsOf(source).named.size > 0 || !this.serving.hasStart) return false;
    const loaded = program.project.loadedBy([file]);
    const isLoaded = (unit: Unit): boolean => ts.isSourceFile(unit) && loaded.has(program.fileOf(unit));
    return [...this.building.units.keys()].some(isLoaded) && ![...this.serving.units.keys()].some(isLoaded);
  }

  /** Through an import that only a bundler resolves, or from another package of the workspace. */
  private mayBeImportedUnseen(unit: Unit, name: string): boolean {
    const { program, references } = this.analysis;
    const { project } = program;
    if (references.isConditional(unit) || (project.takesGuests && this.isOwn(unit))) return true;
    const isUnresolved = (file: string, specifier: string): boolean => {
      const { kind } = project.resolve(specifier, file);
      return kind === 'missing' || (kind === 'package' && !project.packageFile(specifier, file));
    };
    return project.graph.some(
      file =>
        file !== program.fileOf(unit) &&
        project.read(file).includes(name) &&
        program
          .source(file)
          .statements.filter(ts.isImportDeclaration)
          .some(
            ({ importClause, moduleSpecifier }) =>
              mayImport(importClause, name) && isUnresolved(file, (moduleSpecifier as ts.StringLiteral).text),
          ),
    );
  }

  private mayConnectServer(read: ts.Node): boolean {
    if (!isAccess(read) || callOf(read)?.arguments.length !== 1) return false;
    const origins = this.analysis.sources.seen(read.expression);
    const builds = (origin: ts.Node): boolean => this.buildsIn(unitOf(origin)).some(place => contains(origin, place));
    return origins.length === 0 || origins.some(builds);
  }

  private ancestryOf(places: ts.Node[]): Ancestry {
    const { program, references } = this.analysis;
    const units = new Map<Unit, ts.Node[]>();
    const add = (place: ts.Node): unknown => cached(units, unitOf(place), () => []).push(place);
    places.forEach(add);
    for (const unit of units.keys()) {
      if (!ts.isSourceFile(unit)) this.units.usesOf(unit).forEach(add);
    }
    const isStart = (unit: Unit): boolean =>
      this.isOwn(unit) && (ts.isSourceFile(unit) || references.exportedBy(program.fileOf(unit)).has(unit));
    return { units, hasStart: [...units.keys()].some(isStart) };
  }
}

function mayImport(clause: ts.ImportClause | undefined, name: string): boolean {
  const bindings = clause?.namedBindings;
  if (!bindings || !ts.isNamedImports(bindings)) return !!bindings || clause?.name?.text === name;
  return bindings.elements.some(element => (element.propertyName ?? element.name).text === name);
}
