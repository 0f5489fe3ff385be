// Evaluates one site once for each caller, round and arm that its schema or its name turns out to depend on.
import type { Registration } from '../../../model/catalog.js';
import { firstLine, messageOf, placeOf } from '../../../model/errors.js';
import { LIMITS } from '../../../model/limits.js';
import type { Location } from '../../../model/location.js';
import type { Cause, Unreached } from '../../../model/reasons.js';
import { ALWAYS, type CallEdge } from '../../../model/slices.js';
import { Arm, type Explored, rivalOf, withPresence } from './arms.js';
import { answered, type Attempt, negations, witnessOf } from './attempts.js';
import { refuse, reportProgress } from './io.js';
import {
  type Binding,
  callOf,
  type Machine,
  type Question,
  type Trace,
  Unanswered,
  Unresolved,
  type Context,
} from './machine.js';
import { GateRun } from './presence.js';
import type { Candidate } from './reconcile.js';
import type { Environment } from './environment.js';
import { isPickedBySetting, listRounds, roundOf, type Rounds, withSettings } from './rounds.js';
import { type Found, SiteRun } from './slice-site.js';

export class Explorer {
  private readonly found: Explored[] = [];
  /** For each loop that has had no round so far, the first attempt that met it. */
  private readonly emptyLoops = new Map<number, Attempt | undefined>();
  private readonly machine: Machine;
  private readonly environment: Environment;
  private readonly site: number;
  private readonly siteIds: Set<string>;

  constructor(machine: Machine, environment: Environment, site: number, siteIds: Set<string>) {
    this.machine = machine;
    this.environment = environment;
    this.site = site;
    this.siteIds = siteIds;
  }

  async explore(): Promise<Candidate[]> {
    const { location } = this.machine.job.infos[this.site]!;
    const { guard, gate = ALWAYS } = this.machine.job.sites[this.site]!;
    const pending: Attempt[] = [
      {
        context: new Map(),
        location,
        guards: guard === undefined ? [] : [guard],
        gates: [gate],
        arms: [],
        decisions: 0,
      },
    ];
    for (const [step, attempt] of pending.entries()) {
      reportProgress({ text: 'evaluating the schema', place: placeOf(attempt.location), step });
      for (const next of await this.evaluate(attempt)) pending.push(next);
      if (step === pending.length - 1 && this.found.length === 0) pending.push(...this.forEmptyLoops());
      if (pending.length > 4 * LIMITS.toolsPerCall)
        refuse(`this call is over the limit of ${LIMITS.toolsPerCall} tools.`, placeOf(location));
    }
    return withPresence(this.found);
  }

  /** One caller or one arm may well have no tools. A loop that is empty for all of them is filled out of sight. */
  private forEmptyLoops(): Attempt[] {
    const loops = [...this.emptyLoops];
    this.emptyLoops.clear();
    return loops.flatMap(([owner, attempt]) => (attempt ? this.unknown(owner, attempt, { kind: 'empty-loop' }) : []));
  }

  /** Records the site, or gives the attempts that must be made in its place. */
  private async evaluate(attempt: Attempt): Promise<Attempt[]> {
    const { machine, environment } = this;
    const run = new SiteRun(machine, environment, this.site, attempt.location);
    machine.enter(attempt.context);
    const { value, failure, trace } = machine.attempt(() => run.evaluate());
    if (attempt.guards.some(guard => machine.attempt(() => environment.run(guard)).value === false)) return [];
    const error = failure?.error;
    if (error instanceof Unanswered) {
      const next = this.answer(error.question, { ...attempt, isUnnamed: run.isReadingName }, [], trace);
      // A tool is located at the call that names it, however far out its schema's inputs come from.
      return run.name === undefined ? next : next.map(each => ({ ...each, location: attempt.location }));
    }
    const isOnMemo = attempt.decisions > 0 && machine.slots.size > 0;
    const own = new Arm();
    for (const arm of [...attempt.arms, own]) {
      if (run.name === undefined) arm.isOpen ||= !run.hasNoName;
      else arm.names.add(run.name);
    }
    if (attempt.isWitness)
      return Promise.resolve(value).then(
        () => [],
        () => [],
      );
    if (attempt.isNegated && (failure || trace.setting)) {
      attempt.giveUp?.();
      return [];
    }
    const found = failure
      ? { schemas: [], unreached: unreachedBy(error) }
      : unlessAssumed(await value, trace, attempt.location);
    if (!found || (run.hasNoName && !attempt.isUncounted && !found.schemas.some(({ json }) => json))) return [];
    // A server would not start without a value that its schema needs, so the schema is judged as it is with one.
    if (found.schemas.some(schema => schema.failure) && trace.unset.size > 0)
      return [{ ...attempt, context: withSettings(attempt.context, trace) }];
    const { id, kind, method, sdk, framework, unwired } = machine.job.infos[this.site]!;
    const registration: Registration = {
      kind,
      name: run.name,
      sdk,
      framework,
      site: id,
      location: attempt.location,
      unwired,
      ...found,
      ...(method === 'update' && { isUpdate: true }),
      ...((attempt.decisions > 0 || attempt.isByShape || trace.open.size > 0) && { isAlternative: true }),
      ...(attempt.isUncounted && run.name === undefined && { isUncounted: true }),
    };
    const markSetting = (setting: Trace['setting']): void => {
      for (const schema of setting ? registration.schemas : []) schema.uncompiled ??= setting;
    };
    markSetting(trace.setting);
    const { isByShape, isThroughSite } = attempt;
    const usesPath = trace.usesPath || run.usesPath;
    this.found.push({
      candidate: {
        registration,
        conversions: run.conversions,
        context: attempt.context,
        isByShape,
        isThroughSite,
        usesPath,
      },
      needs: new GateRun(machine, environment, attempt.context).all(attempt.gates),
      arms: [...attempt.arms, own],
      isOnMemo,
    });
    if (failure) return [];
    return negations(attempt, [...trace.open], own).map(next => ({
      ...next,
      giveUp: attempt.giveUp ?? (() => markSetting(trace.anySetting)),
    }));
  }

  /** `waiting` are the loops whose collections led to this question. */
  private answer({ kind, key }: Question, attempt: Attempt, waiting: number[], trace: Trace): Attempt[] {
    if (kind === 'absence') return [answered(attempt, key, 'absent')];
    if (kind === 'owner')
      return waiting.includes(key)
        ? this.unknown(key, attempt, { kind: 'circular' })
        : this.expand(key, attempt, waiting);
    const yes = new Arm();
    const arms = attempt.decisions < LIMITS.openConditions ? [yes, rivalOf(yes, key, false, trace.variables)] : [yes];
    return arms.map(arm => ({
      ...answered(attempt, key, arm === yes),
      arms: [...attempt.arms, arm],
      decisions: attempt.decisions + 1,
    }));
  }

  private expand(owner: number, attempt: Attempt, waiting: number[]): Attempt[] {
    const { edges, isOpen, unknown } = this.machine.job.owners[owner]!;
    // A linked package may offer a wrapper that this project never calls.
    const isUnused = edges.length === 0 && !isOpen && attempt.location.file.startsWith('../');
    if (isUnused && waiting.length === 0 && attempt.isUnnamed) return [];
    const forks = (attempt.forks ?? 0) + (edges.length > 1 ? 1 : 0);
    if (forks > LIMITS.nestedWrappers) return this.unknown(owner, attempt, unknown);
    const next = edges.flatMap((edge, position) => {
      const entered = this.enter(edge, { ...attempt, forks });
      if (!entered) return [];
      if (edge.collection !== undefined) return this.rounds(owner, edge, entered, waiting);
      return [{ ...answered(entered, owner, callOf(edge, position)), location: edge.location ?? attempt.location }];
    });
    return isOpen || edges.length === 0 ? [...next, ...this.unknown(owner, attempt, unknown)] : next;
  }

  /** Undefined where the edge goes with another call than the one that was taken. */
  private enter({ implies = [], guard, gate = ALWAYS, location }: CallEdge, attempt: Attempt): Attempt | undefined {
    const context = new Map(attempt.context);
    for (const { owner, edge: position } of implies) {
      const taken = context.get(owner) as Binding | undefined;
      const edge = this.machine.job.owners[owner]!.edges[position]!;
      if (taken?.edge !== undefined && taken.edge !== position) return undefined;
      if (!taken && edge.collection === undefined) context.set(owner, callOf(edge, position));
    }
    const isSite = !!location && this.siteIds.has(`${location.file}:${location.line}:${location.column}`);
    const guards = guard === undefined ? attempt.guards : [...attempt.guards, guard];
    const gates = gate === ALWAYS ? attempt.gates : [...attempt.gates, gate];
    return { ...attempt, context, guards, gates, isThroughSite: attempt.isThroughSite || isSite };
  }

  private rounds(owner: number, edge: CallEdge, attempt: Attempt, waiting: number[]): Attempt[] {
    const list = (context: Context): Rounds => listRounds(this.machine, this.environment, edge, context);
    const listed = list(attempt.context);
    const { failure, trace } = listed;
    const isTried = trace.unset.size > 0 && !attempt.isWitness && !(failure?.error instanceof Unanswered);
    const context = isTried ? withSettings(attempt.context, trace) : undefined;
    const madeUp = context && list(context);
    if (madeUp && isPickedBySetting(listed, madeUp)) {
      const names = [...trace.unset].map(key => `process.${key}`).join(', ');
      const cause: Cause = {
        kind: 'no-value',
        code: `\`${names}\``,
        at: `${attempt.location.file}:${attempt.location.line}`,
      };
      const asBuilt = new Arm();
      rivalOf(asBuilt, `the value of ${names}`, false, trace.variables);
      const known = failure
        ? []
        : this.ofRounds(owner, { ...attempt, arms: [...attempt.arms, asBuilt] }, waiting, listed);
      return [...known, ...this.unknown(owner, { ...attempt, isNegated: false }, cause)];
    }
    // The other arm of `if (process.env.KEY)` may well use that key.
    if (attempt.isNegated && madeUp?.value)
      return this.ofRounds(owner, { ...attempt, context: context!, isNegated: false }, waiting, madeUp);
    return this.ofRounds(owner, attempt, waiting, listed);
  }

  private ofRounds(owner: number, attempt: Attempt, waiting: number[], listed: Rounds): Attempt[] {
    const { value: rounds = [], failure, trace } = listed;
    const error = failure?.error;
    if (error instanceof Unanswered) {
      return this.answer(error.question, attempt, [...waiting, owner], trace).map(next => ({
        ...next,
        location: attempt.location,
      }));
    }
    if (attempt.isWitness ? failure : attempt.isNegated && (failure || trace.setting?.code === 'reads-environment')) {
      for (const arm of attempt.arms) arm.isOpen = true;
      return [];
    }
    if (failure)
      return this.unknown(
        owner,
        attempt,
        error instanceof Unresolved ? error.reason : { kind: 'threw', message: firstLine(messageOf(error)) },
      );
    const wider = attempt.isWitness ? [] : [...trace.open].filter(([, { leavesOut }]) => !leavesOut);
    const mayBeEmpty = trace.dependsOnCaller || attempt.decisions > 0 || wider.length > 0 || attempt.isWitness;
    if (rounds.length === 0 && !mayBeEmpty) return this.unknown(owner, attempt, { kind: 'empty-loop' });
    if (rounds.length > 0) this.emptyLoops.set(owner, undefined);
    else if (!this.emptyLoops.has(owner)) this.emptyLoops.set(owner, attempt);
    // The rounds of another arm are tools in their own right, whose failures count.
    const asBuilt = new Arm();
    const base = { ...attempt, arms: [...attempt.arms, asBuilt], isNegated: attempt.isNegated && !!attempt.giveUp };
    return [
      ...rounds.map(args => answered(base, owner, roundOf(args))),
      ...negations(attempt, wider, asBuilt),
      ...(trace.lost && !attempt.isWitness && !attempt.isNegated ? this.unknown(owner, attempt, trace.lost) : []),
      ...(trace.doubt && !attempt.isWitness ? [witnessOf(attempt, asBuilt, trace.doubt)] : []),
    ];
  }

  /** Where the arguments cannot be had: the definitions that look like them, or else arguments with no value. */
  private unknown(owner: number, attempt: Attempt, cause: Cause): Attempt[] {
    const { shapeMatches } = this.machine.job.owners[owner]!;
    if (!shapeMatches)
      return [{ ...answered(attempt, owner, { argument: environment => environment.fail(cause) }), isUncounted: true }];
    return this.machine.job.shapeMatches[shapeMatches.list]!.map(({ name, location, fragment, gate }) => {
      const argument: Binding['argument'] = (environment, index) => {
        const definition = (index === shapeMatches.argument ? environment.run(fragment) : environment.fail(cause)) as {
          name: unknown;
        };
        return shapeMatches.isEntry ? [name ?? definition.name, definition] : definition;
      };
      return { ...answered(attempt, owner, { argument }), location, gates: [...attempt.gates, gate], isByShape: true };
    });
  }
}

/** A schema that is missing only because a setting is empty at build time has not been seen. */
function unlessAssumed(found: Found | undefined, { setting }: Trace, { file, line }: Location): Found | undefined {
  if (!found || found.schemas.length > 0 || !setting || !('expression' in setting)) return found;
  const cause: Cause = { kind: 'no-value', code: setting.expression, at: `${file}:${line}` };
  return { schemas: [], unreached: { code: 'unresolved', cause } };
}

function unreachedBy(error: unknown): Unreached {
  if (!(error instanceof Unresolved)) return { code: 'threw', message: firstLine(messageOf(error)) };
  return error.reason.kind === 'threw'
    ? { code: 'threw', message: error.reason.message }
    : { code: 'unresolved', cause: error.reason };
}
