// Finds a name that is registered twice on one server. The finding is an error, so whatever is in doubt is let through.
import type { Registration } from '../../../model/catalog.js';
import type { SiteInfo } from '../../../model/facts.js';
import type { Location } from '../../../model/location.js';
import {
  accessedName,
  calleeName,
  contains,
  dottedName,
  hasNode,
  isFunction,
  iteratedBy,
  literalText,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { cached } from '../../../program/cached.js';
import { rowCounts } from './rows.js';
import type { Sites } from './sites.js';
import { type Guard, guardsOf, isResultKept, orderOf, ownGuards, type Trail } from './trails.js';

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
    for (const { registration } of arrivals.filter(arrival => repeatsRow(sites, arrival)))
      duplicates.set(registration, `${registration.location.file}:${registration.location.line}`);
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
  for (const trail of sites.trails(site)) {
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
  const order = b && orderOf(sites.analysis, a, b);
  if (!order) return undefined;
  const [first, second] = order < 0 ? [one, other] : [other, one];
  if (first.registration === second.registration && !hasLiteralName(first)) return undefined;
  if (mayBeRemoved(first, second)) return undefined;
  const [before, after] = [ownGuards(first, second, fork), ownGuards(second, first, fork)];
  // Two conditions may exclude each other in ways that cannot be seen, and one may ask whether the name is taken.
  const isSure = after.length === 0 || (before.length === 0 && after.every(isSetting));
  return isSure ? [first, second] : undefined;
}

/** Whether a guard asks only how the process was started. */
function isSetting({ test }: Guard): boolean {
  let isPlain = !!test && ts.isExpression(test);
  if (test) {
    walkValues(test, node => {
      if (ts.isPropertyAccessExpression(node) && /^process\.(env|argv)\b/.test(dottedName(node) ?? '')) return false;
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
  const files = new Set([...first.calls, ...second.calls].map(call => call.getSourceFile()));
  return [...files].some(file => hasNode(file, node => members.test(accessedName(node) ?? '')));
}

/** The loop in which a registration runs on one server, if every round is sure to register. */
function steadyLoop({ calls, holder }: Arrival): ts.Node | undefined {
  const isLoop = (node: ts.Node): boolean => ts.isForOfStatement(node) || (isFunction(node) && !!iteratedBy(node));
  const looping = calls.findIndex(call => ts.findAncestor(call, isLoop));
  const loop = ts.findAncestor(calls[looping], isLoop);
  if (!loop || contains(loop, holder)) return undefined;
  const isGuarded = guardsOf(calls[looping]!).some(({ node }) => contains(loop, node));
  return isGuarded || calls.slice(looping + 1).some(call => guardsOf(call).length > 0) ? undefined : loop;
}

function writtenNames(sites: Sites, { site, registration }: Arrival): ts.Expression[] {
  const name = sites.nameAt(site);
  return (name && sites.literals(name).get(registration.name)) ?? [];
}

/** Equal rows are evaluated to one registration, so only the table itself shows that there are two. */
function repeatsRow(sites: Sites, arrival: Arrival): boolean {
  const loop = steadyLoop(arrival);
  const collection = loop && collectionOf(loop);
  if (!collection) return false;
  const rows = rowCounts(sites, collection);
  const countAround = (name: ts.Node): number => rows.get(ts.findAncestor(name, node => rows.has(node))!) ?? 0;
  const count = writtenNames(sites, arrival).reduce((sum, name) => sum + countAround(name), 0);
  return count > 1 && !mayBeRemoved(arrival, arrival);
}

/** Two evaluations of one call are otherwise only two configurations, so the name must stand twice in the source. */
function areRoundsOfOneLoop(sites: Sites, one: Arrival, other: Arrival): boolean {
  const loop = steadyLoop(one);
  if (!loop || one.calls.length !== other.calls.length) return false;
  if (sites.analysis.program.project.config.entries.length > 0 || mayBeRemoved(one, other)) return false;
  const written = writtenNames(sites, one);
  const tables = written.map(origin => ts.findAncestor(origin, node => isTable(node) || isChoice(node)));
  const table = tables.find((candidate, index) => candidate && tables.indexOf(candidate) !== index);
  // Definitions that are declared apart have no table around them, and only one caller can have brought both.
  const hasOneCaller = sites.trails(one.site).length === 1;
  return table ? isTable(table) : written.length > 1 && hasOneCaller && isWrittenTable(sites, loop);
}

const isTable = (node: ts.Node): boolean => ts.isArrayLiteralExpression(node);
const isChoice = (node: ts.Node): boolean => ts.isConditionalExpression(node);

/** Whether a loop runs over one array literal of plain names. */
function isWrittenTable(sites: Sites, loop: ts.Node): boolean {
  const collection = collectionOf(loop);
  const [table, ...others] = collection ? sites.origins(collection) : [];
  return !!table && others.length === 0 && ts.isArrayLiteralExpression(table) && table.elements.every(ts.isIdentifier);
}

function collectionOf(loop: ts.Node): ts.Expression | undefined {
  return ts.isForOfStatement(loop) ? loop.expression : isFunction(loop) ? iteratedBy(loop) : undefined;
}
