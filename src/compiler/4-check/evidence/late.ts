// Finds the first registration of its kind that comes after `connect()`. The finding is an error, so doubt lets it through.
import type { Catalog, Registration } from '../../../model/catalog.js';
import { cached } from '../../../program/cached.js';
import { accessedName, callOf, findProperty, keyText, rewrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { constructions } from './servers.js';
import type { Sites } from './sites.js';
import { orderOf, ownGuards, runnerOf, type Trail, trailsTo } from './trails.js';
import type { Late } from './types.js';

const CAPABILITIES: Record<string, string> = {
  tool: 'tools',
  prompt: 'prompts',
  resource: 'resources',
  resourceTemplate: 'resources',
};

export function findLate(sites: Sites, { registrations, gaps = [] }: Catalog): Map<Registration, Late> {
  const late = new Map<Registration, Late>();
  // Code that cannot be followed may register in time.
  if (gaps.some(({ code }) => code === 'server-escapes')) return late;
  const connects = new Map<ts.Node, Trail[]>();
  const latenessOf = (trail: Trail): Late | undefined =>
    cached(connects, trail.holder, () => connectsOf(sites, trail.holder))
      .map(connect => lateness(sites, connect, trail))
      .find(Boolean);
  const serversOf = (one: Registration): ts.NewExpression[] => {
    const site = sites.of(one);
    return site?.receiver ? constructions(sites, sites.at(site, site.receiver)) : [];
  };
  const isLate = (one: Registration): boolean => {
    const trails = one.framework ? [] : sites.trails(sites.of(one));
    return trails.length > 0 && trails.every(latenessOf);
  };
  for (const capability of new Set(Object.values(CAPABILITIES))) {
    const own = registrations.filter(one => CAPABILITIES[one.kind] === capability && one.sdk && !one.isUpdate);
    const candidates = own.filter(one => one.presence !== 'absent' && isLate(one));
    // One that comes in time installs the handlers for all others on its server. So may one whose server is unknown.
    const timely = candidates.length > 0 ? own.filter(one => !isLate(one)).map(serversOf) : [];
    const announced = new Set(timely.flat());
    for (const candidate of timely.some(servers => servers.length === 0) ? [] : candidates) {
      const servers = serversOf(candidate);
      const isFirst = servers.length > 0 && servers.every(one => !announced.has(one) && lacks(sites, one, capability));
      if (isFirst) late.set(candidate, latenessOf(sites.trails(sites.of(candidate))[0]!)!);
      for (const server of servers) announced.add(server);
    }
  }
  return late;
}

/** None if the server is closed or set up by hand, after which it may take registrations. */
function connectsOf({ analysis }: Sites, holder: ts.Node): Trail[] {
  const uses = ts.isVariableDeclaration(holder) ? analysis.references.to(holder) : [];
  const named = (name: RegExp): ts.Expression[] =>
    uses.filter(use => name.test(accessedName(rewrap(use).parent) ?? ''));
  const isSetUp = named(/^server$/).some(use => accessedName(rewrap(use).parent.parent) === 'registerCapabilities');
  if (isSetUp || named(/^set\w+Handlers$/).length > 0) return [];
  const closers = new Set(named(/^close$/).map(runnerOf));
  return named(/^connect$/).flatMap(use => {
    const call = callOf(rewrap(use).parent);
    return call && !closers.has(runnerOf(call)) ? trailsTo(analysis, call, use) : [];
  });
}

function lateness(sites: Sites, connect: Trail, registration: Trail): Late | undefined {
  const fork = connect.calls.findIndex((call, index) => call !== registration.calls[index]);
  const [before, after] = [connect.calls[fork], registration.calls[fork]];
  if (!before || !after || (orderOf(sites.analysis, before, after) ?? 0) >= 0) return undefined;
  // A function that nobody waits for may come to its `connect()` only later.
  const isWaitedFor = connect.calls.slice(fork, -1).every(call => ts.isAwaitExpression(rewrap(call).parent));
  if (!isWaitedFor || ownGuards(connect, registration, fork).length > 0) return undefined;
  const isSure = ownGuards(registration, connect, fork).length === 0;
  return { connectedAt: sites.analysis.program.where(connect.calls.at(-1)!), isSure };
}

/** Whether the SDK's own class builds the server, with options that are sure not to declare the capability. */
function lacks(sites: Sites, server: ts.NewExpression, capability: string): boolean {
  const isWithout = (value: ts.Expression | undefined, [key, ...rest]: string[]): boolean => {
    if (!value) return true;
    const literals = key === undefined ? [] : sites.origins(value);
    const omits = (literal: ts.Node): boolean =>
      ts.isObjectLiteralExpression(literal) &&
      literal.properties.every(({ name }) => keyText(name) !== undefined) &&
      isWithout(findProperty(literal, key!), rest);
    return literals.length > 0 && literals.every(omits);
  };
  const isOfSdk = !!sites.analysis.program.packageOf(server.expression);
  return isOfSdk && isWithout(server.arguments?.[1], ['capabilities', capability]);
}
