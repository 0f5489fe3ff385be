// The program that evaluates the slices. A site in a wrapper or a loop is run once for each caller or element.
import type { Registration } from '../../../model/catalog.js';
import { firstLine, messageOf, placeOf } from '../../../model/errors.js';
import { LIMITS } from '../../../model/limits.js';
import type { Location } from '../../../model/location.js';
import type { Unreached } from '../../../model/reasons.js';
import type { SliceJob, SliceResult } from '../job.js';
import { finish, readJob, refuse, reportProgress } from './io.js';
import { isolate } from './isolate.js';
import { type Arguments, Machine, Scope, Unbound, Unresolved } from './scope.js';
import { SiteRun } from './slice-site.js';

const job = readJob<SliceJob>();
isolate(job.isSecondRun);
process.exit = () => {
  throw new Error('it calls process.exit');
};
const machine = new Machine(job);
const registrations: Registration[] = [];

job.infos.forEach(({ location }, site) => {
  const before = registrations.length;
  const pending = [{ scope: new Scope(machine), location }];
  for (const { scope, location: place } of pending) {
    reportProgress({ text: 'evaluating the schema', place: placeOf(place) });
    pending.push(...attempt(site, scope, place));
    if (pending.length + registrations.length - before > 2 * LIMITS.toolsPerCall) {
      refuse(`this call is over the limit of ${LIMITS.toolsPerCall} tools.`, placeOf(location));
    }
  }
});
finish<SliceResult>({ registrations, packages: machine.packages, readsOutside: machine.readsOutside });

interface Attempt {
  scope: Scope;
  location: Location;
}

/** Records the site, or gives the attempts that must be made in its place. */
function attempt(site: number, scope: Scope, location: Location): Attempt[] {
  const { id, kind, method, sdk, unwired, isGuarded } = job.infos[site]!;
  const run = new SiteRun(machine, scope, site, location);
  const common = (): Omit<Registration, 'schemas'> => ({
    kind,
    name: run.name,
    sdk,
    site: id,
    location,
    unwired,
    ...(method === 'update' && { isUpdate: true }),
  });
  const giveUp = (unreached: Unreached): void => void registrations.push({ ...common(), schemas: [], unreached });
  let work = (): Attempt[] => {
    const found = run.evaluate();
    const failure = found?.schemas.find(schema => schema.failure)?.failure;
    // A converter may have run a callback that needs more than the slice has.
    if (machine.swallowed) throw machine.swallowed;
    if (failure && isGuarded) throw new Unresolved(`the converter throws (${failure.message})`);
    const [read] = machine.outsideReads;
    const schemas = found?.schemas.map(schema =>
      read
        ? { ...schema, uncompiled: schema.uncompiled ?? { code: 'reads-environment' as const, expression: read } }
        : schema,
    );
    if (found && schemas) registrations.push({ ...common(), ...found, schemas });
    return [];
  };
  for (const tried = new Set<number>(); ;) {
    machine.outsideReads = [];
    machine.swallowed = undefined;
    try {
      return work();
    } catch (thrown) {
      const error: unknown = machine.swallowed ?? thrown;
      if (error instanceof Unbound && !tried.has(error.owner)) {
        tried.add(error.owner);
        // A tool is located at the call that names it, however far out its schema's inputs come from.
        const isNamed = run.name !== undefined;
        work = () =>
          expand(error.owner, { scope, location }, giveUp).map(next => (isNamed ? { ...next, location } : next));
        continue;
      }
      giveUp(
        error instanceof Unresolved
          ? { code: 'unresolved', cause: { kind: 'threw', message: error.message } }
          : { code: 'threw', message: firstLine(messageOf(error)) },
      );
      return [];
    }
  }
}

function expand(owner: number, { scope, location }: Attempt, giveUp: (reason: Unreached) => void): Attempt[] {
  const { calls, collection, isCallback, unknownCallers } = job.owners[owner]!;
  if (collection === undefined) {
    if (unknownCallers) giveUp({ code: 'unresolved', cause: { kind: 'threw', message: unknownCallers } });
    return calls.map(call => ({
      location: call.location,
      scope: scope.with(owner, (inner, index) => inner.run(call.args[index]!)),
    }));
  }
  const rounds = roundsOf(scope.run(collection), isCallback);
  if (rounds.length === 0) giveUp({ code: 'unresolved', cause: { kind: 'empty-loop' } });
  return rounds.map(args => ({ location, scope: scope.with(owner, ((_, index) => args[index]) satisfies Arguments) }));
}

function roundsOf(collection: unknown, isCallback: boolean): unknown[][] {
  const rounds: unknown[][] = [];
  const add = (...args: unknown[]): void => {
    if (rounds.push(args) > LIMITS.toolsPerCall)
      throw new Unresolved(`it is in a loop of over ${LIMITS.toolsPerCall} rounds`);
  };
  if (isCallback) (collection as unknown[]).forEach(add);
  else for (const element of collection as Iterable<unknown>) add(element);
  return rounds;
}
