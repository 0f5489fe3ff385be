// Finds a name that is registered twice on one server. The finding is an error, so whatever is in doubt is let through.
import type { Registration } from '../../../model/catalog.js';
import type { SiteInfo } from '../../../model/facts.js';
import type { Location } from '../../../model/location.js';
import { iteratedBy } from '../../../program/origins.js';
import { accessedName, calleeName, contains, isFunction, literalText, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { cached } from '../../../program/cached.js';
import type { Sites } from './sites.js';
import { type Guard, guardsOf, isResultKept, runnerOf, type Trail, trailsTo } from './trails.js';

/** One way in which a registration comes about. */
interface Arrival extends Trail {
  registration: Registration;
  site: SiteInfo;
}

const MOST_ARRIVALS = 50;
const keyOf = ({ file, line, column }: Location): string => `${file}:${line}:${column}`;

/** For each registration that the SDK will refuse, `file:line` of the one that has taken its name. */
export function findDuplicates(sites: Sites, registrations: Registration[]): Map<Registration, string> {
  const { program } = sites.analysis;
  const duplicates = new Map<Registration, string>();
  for (const arrivals of arrivalsByName(sites, registrations)) {
    const pairs = arrivals.flatMap((one, index) => arrivals.slice(index + 1).map(other => [one, other] as const));
    for (const [one, other] of pairs) {
      const [first, second] = clash(sites, one, other) ?? [];
      if (!first || !second || duplicates.has(second.registration)) continue;
      const { file, line } = first.registration.location;
      const fork = first.calls.find((call, index) => call !== second.calls[index]);
      const isSameCall = fork && first.registration === second.registration;
      duplicates.set(second.registration, isSameCall ? program.where(fork) : `${file}:${line}`);
    }
  }
  return duplicates;
}

function arrivalsByName(sites: Sites, registrations: Registration[]): Arrival[][] {
  const trailsAt = new Map<SiteInfo, Map<string, Trail[]>>();
  const byName = new Map<string, Arrival[]>();
  for (const registration of registrations) {
    const { kind, name, location, isAlternative, framework } = registration;
    const site = sites.of(registration);
    if (!site?.sdk || name === undefined || isAlternative || framework || site.method === 'update') continue;
    // A registration is located at the call that names it, so only the trails through that call are its own.
    const trails = cached(trailsAt, site, () => trailsByPlace(sites, site)).get(keyOf(location)) ?? [];
    cached(byName, `${kind} ${name}`, () => []).push(...trails.map(trail => ({ ...trail, registration, site })));
  }
  return [...byName.values()].map(arrivals => arrivals.slice(0, MOST_ARRIVALS));
}

function trailsByPlace(sites: Sites, site: SiteInfo): Map<string, Trail[]> {
  const { analysis } = sites;
  const byPlace = new Map<string, Trail[]>();
  const call = sites.call(site);
  if (!call || !site.receiver || sites.isOverridden(site)) return byPlace;
  for (const trail of trailsTo(analysis, call, sites.at(site, site.receiver))) {
    const nodes = trail.calls.flatMap(step => [step, calleeName(step)]);
    for (const place of new Set(nodes.map(node => keyOf(analysis.program.locate(node)))))
      cached(byPlace, place, () => []).push(trail);
  }
  return byPlace;
}

/** The two in the order in which they run, if the second is sure to find its name taken. */
function clash(sites: Sites, one: Arrival, other: Arrival): [Arrival, Arrival] | undefined {
  if (one.holder !== other.holder || one.member !== other.member) return undefined;
  const fork = one.calls.findIndex((call, index) => call !== other.calls[index]);
  if (fork === -1) return areRoundsOfOneLoop(sites, one, other) ? [one, other] : undefined;
  const [a, b] = [one.calls[fork]!, other.calls[fork]];
  const order = b && orderOf(sites, a, b);
  if (!order) return undefined;
  const [first, second] = order < 0 ? [one, other] : [other, one];
  if (first.registration === second.registration && !hasLiteralName(first)) return undefined;
  if (mayBeRemoved(first, second)) return undefined;
  const [before, after] = [ownGuards(first, second, fork), ownGuards(second, first, fork)];
  // Two conditions may exclude each other in ways that cannot be seen, and one may ask whether the name is taken.
  const isSure = after.length === 0 || (before.length === 0 && after.every(isSetting));
  return isSure ? [first, second] : undefined;
}

/** Negative if `a` runs first. Undefined unless one run of a function, or the loading of one module, makes both calls. */
function orderOf({ analysis: { program } }: Sites, a: ts.Node, b: ts.Node): number | undefined {
  if (runnerOf(a) !== runnerOf(b)) return undefined;
  if (a.getSourceFile() === b.getSourceFile()) return a.end - b.end;
  const files = [program.fileOf(a), program.fileOf(b)];
  for (const importer of program.project.sources) {
    const imports = program.project.imports(importer);
    if (!files.every(file => file === importer || imports.includes(file))) continue;
    const loaded = program.source(importer).statements.flatMap(statement => {
      const isLoading = ts.isImportDeclaration(statement) && !statement.importClause;
      const module = isLoading ? program.module(statement.moduleSpecifier) : undefined;
      return module?.kind === 'module' ? [module.file] : [];
    });
    const [first, second] = files.map(file => [...loaded, importer].indexOf(file));
    if (first !== -1 && second !== -1) return first! - second!;
  }
  return undefined;
}

function ownGuards({ calls }: Trail, other: Trail, fork: number): Guard[] {
  const shared = new Set(guardsOf(other.calls[fork]!).map(({ node }) => node));
  const atFork = guardsOf(calls[fork]!).filter(({ node }) => !shared.has(node));
  return [...atFork, ...calls.slice(fork + 1).flatMap(guardsOf)];
}

/** Whether a guard asks only how the process was started. */
function isSetting({ test }: Guard): boolean {
  let isPlain = !!test && ts.isExpression(test);
  if (test) {
    walkValues(test, node => {
      if (ts.isPropertyAccessExpression(node) && /^process\.(env|argv)\b/.test(node.getText())) return false;
      isPlain &&= !ts.isIdentifier(node) && node.kind !== ts.SyntaxKind.ThisKeyword;
      return true;
    });
  }
  return isPlain;
}

function hasLiteralName({ calls, registration }: Arrival): boolean {
  return calls.some(call => call.arguments.some(argument => literalText(argument) === registration.name));
}

function mayBeRemoved(first: Trail, second: Trail): boolean {
  const members = isResultKept(first.calls.at(-1)!) ? /^(remove|update|_registered\w+)$/ : /^_registered\w+$/;
  let isFound = false;
  for (const file of new Set([...first.calls, ...second.calls].map(call => call.getSourceFile())))
    walkValues(file, node => void (isFound ||= members.test(accessedName(node) ?? '')));
  return isFound;
}

/** Two evaluations of one call are otherwise only two configurations, so the name must stand twice in the source. */
function areRoundsOfOneLoop(sites: Sites, one: Arrival, other: Arrival): boolean {
  const isLoop = (node: ts.Node): boolean => ts.isForOfStatement(node) || (isFunction(node) && !!iteratedBy(node));
  const looping = one.calls.findIndex(call => ts.findAncestor(call, isLoop));
  const loop = ts.findAncestor(one.calls[looping], isLoop);
  if (!loop || contains(loop, one.holder) || one.calls.length !== other.calls.length) return false;
  if (sites.analysis.program.project.config.entries.length > 0 || mayBeRemoved(one, other)) return false;
  const isGuarded = guardsOf(one.calls[looping]!).some(({ node }) => contains(loop, node));
  if (isGuarded || one.calls.slice(looping + 1).some(call => guardsOf(call).length > 0)) return false;
  const name = one.calls.at(-1)!.arguments[one.site.method === 'registerAppTool' ? 1 : 0]!;
  const written = sites.origins(name).filter(origin => literalText(origin) === one.registration.name);
  const tables = written.map(origin => ts.findAncestor(origin, node => isTable(node) || isChoice(node)));
  const table = tables.find((candidate, index) => candidate && tables.indexOf(candidate) !== index);
  // Definitions that are declared apart have no table around them, and only one caller can have brought both.
  const hasOneCaller = trailsTo(sites.analysis, one.calls.at(-1)!, sites.at(one.site, one.site.receiver!)).length === 1;
  return table ? isTable(table) : written.length > 1 && hasOneCaller && isWrittenTable(sites, loop);
}

const isTable = (node: ts.Node): boolean => ts.isArrayLiteralExpression(node);
const isChoice = (node: ts.Node): boolean => ts.isConditionalExpression(node);

/** Whether a loop runs over one array literal of plain names. */
function isWrittenTable(sites: Sites, loop: ts.Node): boolean {
  const collection = ts.isForOfStatement(loop) ? loop.expression : isFunction(loop) ? iteratedBy(loop) : undefined;
  const [table, ...others] = collection ? sites.origins(collection) : [];
  return !!table && others.length === 0 && ts.isArrayLiteralExpression(table) && table.elements.every(ts.isIdentifier);
}
