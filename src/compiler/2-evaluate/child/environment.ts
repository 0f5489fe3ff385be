// Runs the fragments that 1-discover/slice wrote. `__s` in their code is an Environment.
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import type { Place } from '../../../model/errors.js';
import { VARIES } from '../../../model/inspection.js';
import type { JsonObject } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import type { Cause } from '../../../model/reasons.js';
import type { CallEdge } from '../../../model/slices.js';
import { isPurePackage } from '../purity.js';
import { Decisions } from './decisions.js';
import { refuse } from './io.js';
import { isPromised, Later, lazyObject, type Part, promised, put, force, resolved, use } from './lazy.js';
import { argumentOf, type Binding, Forbidden, type Machine, Unanswered, Unresolved } from './machine.js';
import { watch } from './marks.js';
import { watchValibot } from './valibot.js';

type Callable = (...args: unknown[]) => unknown;

type Arguments = (index: number) => unknown;

const require = createRequire(import.meta.url);

function cellNamed(key: PropertyKey): number | undefined {
  return typeof key === 'string' && /^c\d+$/.test(key) ? Number(key.slice(1)) : undefined;
}

export class Environment extends Decisions {
  readonly use = use;
  readonly put = put;
  readonly object = (parts: Part[]): JsonObject => lazyObject(parts);
  readonly force = (value: unknown): unknown => force(value);
  /** The rounds of the loops that are being replayed. All other arguments come from the machine's context. */
  private readonly rounds: Map<number, Arguments>;
  private readonly localCells = new Map<number, () => unknown>();

  constructor(machine: Machine, rounds = new Map<number, Arguments>()) {
    super(machine);
    this.rounds = rounds;
    // `__s.c12` is cell 12. Unlike a call, that form can replace a name wherever it stands.
    return new Proxy(this, {
      get(target, key, environment: Environment) {
        const id = cellNamed(key);
        return id === undefined ? (Reflect.get(target, key) as unknown) : environment.cell(id);
      },
      set: (_, key, value) => !!machine.slots.set(cellNamed(key)!, value),
    });
  }

  run(fragment: number): unknown {
    return this.machine.accept(this.machine.attempt(() => this.machine.fragments[fragment]!(this)));
  }

  argument(owner: number, index: number): unknown {
    const { machine } = this;
    const round = this.rounds.get(owner);
    if (round) return round(index);
    const binding = machine.ask(owner) as Binding | undefined;
    if (binding) return binding.argument(this, index);
    const { edges, isOpen, unknown, shapeMatches } = machine.job.owners[owner]!;
    // A description is worth no new variants, but where there is no choice it needs none.
    if (machine.forbidsEffects && !isOpen && !shapeMatches && edges.length <= 1 && edges[0]?.collection === undefined) {
      machine.trace.skipsQuestion = true;
      return edges[0] ? this.run(edges[0].args[index]!) : this.fail(unknown);
    }
    return machine.raise(new Unanswered({ kind: 'owner', key: owner }));
  }

  /** The arguments of each round of a loop. */
  roundsOf({ collection, isCallback }: CallEdge): unknown[][] {
    const rounds: unknown[][] = [];
    const add = (...args: unknown[]): void => {
      if (rounds.push(args) > LIMITS.toolsPerCall) this.fail({ kind: 'long-loop' });
    };
    const values = this.run(collection!);
    if (isCallback) (values as unknown[]).forEach(add);
    else for (const round of values as Iterable<unknown[]>) add(...round);
    return rounds;
  }

  /** Replays a loop, or one call of a function. The body returns false for `break`. */
  each(owner: number, body: (environment: Environment) => boolean | undefined, position = 0): void {
    const edge = this.machine.job.owners[owner]!.edges[position]!;
    const rounds: Arguments[] =
      edge.collection === undefined
        ? [index => this.run(edge.args[index]!)]
        : this.roundsOf(edge).map(round => index => argumentOf(round, index));
    for (const round of rounds)
      if (body(new Environment(this.machine, new Map(this.rounds).set(owner, round))) === false) return;
  }

  /** Replays what another function does to a value. If that fails or needs an effect, the members in `keys` are lost. */
  change(target: () => JsonObject, keys: string[] | undefined, fail: () => never, steps: () => void): void {
    const outcome = this.machine.attempt(steps, true);
    if (!outcome.failure || outcome.failure.error instanceof Unanswered) return this.machine.accept(outcome);
    this.machine.trace.addAnswers(outcome.trace);
    for (const key of keys ?? fail()) put(target(), key, this.later(fail));
  }

  promised(compute: () => unknown, isList = false): Promise<void> {
    return promised(
      this.machine.once(() => (isList ? Array.from(compute() as unknown[], resolved) : resolved(compute()))),
    );
  }

  /** For what a handler returns. A promise that is not the slice's own stays as it is. */
  resolved(value: unknown): unknown {
    return isPromised(value) ? this.awaited(() => value, { kind: 'effects' }) : value;
  }

  /** Only the project's own code is waited for, since it is here that a program reads files and calls services. */
  awaited(read: () => unknown, cause: Cause): unknown {
    const outcome = this.machine.attempt(() => resolved(read()), true);
    const error = outcome.failure?.error;
    const isExplained = error instanceof Unanswered || (error instanceof Unresolved && !(error instanceof Forbidden));
    if (!outcome.failure || isExplained) return this.machine.accept(outcome);
    this.machine.trace.add(outcome.trace);
    return this.fail(cause);
  }

  later(read: () => unknown): Later {
    return new Later(this.machine.once(read));
  }

  without(object: JsonObject, keys: string[]): JsonObject {
    return lazyObject([{ spread: new Later(() => object) }, ...keys.map(key => ({ omits: key }))]);
  }

  /** Stands for a base class from a package. What an instance would inherit from it has no value. */
  base(cause: Cause): unknown {
    const inherited = new Proxy(
      {},
      {
        get: (target, key) => (typeof key === 'symbol' || key in target ? Reflect.get(target, key) : this.fail(cause)),
      },
    );
    return Object.assign(function Base() {}, { prototype: inherited });
  }

  /** Notes the calls of a converter, since a schema's own `~standard.jsonSchema` may make them. */
  converter(site: number, subject: unknown): Callable {
    const isMethod = this.machine.job.infos[site]!.method === 'schema.toJSONSchema';
    return (...args) => {
      this.machine.converterCalls.push({ site, subject, args });
      return isMethod ? (subject as { toJSONSchema: Callable }).toJSONSchema(...args) : (subject as Callable)(...args);
    };
  }

  load(file: string, members: string[], name: string): unknown {
    this.machine.packages[name] = file;
    let value = require(file) as JsonObject | undefined;
    if (isPurePackage(name)) watch(value);
    const isEsModule = types.isModuleNamespaceObject(value) || value?.__esModule;
    // The default export of a CommonJS module is the module itself.
    for (const key of members[0] === 'default' && !isEsModule ? members.slice(1) : members)
      value = value?.[key] as JsonObject;
    return name === '@valibot/to-json-schema' && members.at(-1) === 'toStandardJsonSchema'
      ? watchValibot(value)
      : value;
  }

  path(file: string): string {
    this.machine.trace.usesPath = true;
    return this.unsure(file);
  }

  meta(file: string): JsonObject {
    return { url: pathToFileURL(this.path(file)).href, filename: file, dirname: path.dirname(file) };
  }

  /** Stands for `process`. Its `env` and `argv` are settings, and all else about it is an effect. */
  outside(expression: string): unknown {
    const { machine } = this;
    const noteSetting = (): void => void (machine.trace.setting ??= { code: 'reads-environment', expression });
    const standIn = (key: string): string | undefined => {
      if (machine.ask(key)) return VARIES;
      machine.trace.unset.add(key);
      return undefined;
    };
    const env = new Proxy(process.env, {
      get(target, name) {
        noteSetting();
        if (typeof name !== 'string' || name in Object.prototype) return Reflect.get(target, name);
        machine.trace.variables.add(name);
        return target[name] ?? standIn(`env.${name}`);
      },
    });
    noteSetting();
    return new Proxy(process, {
      get: (target, key) => {
        if (key === 'env') return env;
        if (key === 'argv') return [...target.argv, ...(standIn(key) ? [VARIES, VARIES, VARIES] : [])];
        machine.readsOutside = true;
        return this.effect(Reflect.get(target, key) as unknown);
      },
    });
  }

  unsure<Value>(value: Value): Value {
    this.machine.trace.isUnsure = true;
    return value;
  }

  /** For a value to which the server may have added more. */
  inPart<Value>(value: Value, cause: Cause): Value {
    this.machine.trace.lost ??= cause;
    return value;
  }

  effect<Value>(value: Value): Value {
    return this.machine.forbidsEffects ? this.machine.raise(new Forbidden({ kind: 'effects' })) : this.unsure(value);
  }

  fail(cause: Cause): never {
    return this.machine.raise(new Unresolved(cause));
  }

  refuse(message: string, place: Place): never {
    return refuse(message, place);
  }

  private cell(id: number): unknown {
    const { machine } = this;
    const { fragment, isLocal, runsCode, isMemo } = machine.job.cells[id]!;
    if (runsCode) this.effect(undefined);
    if (isMemo && !machine.slots.has(id)) machine.slots.set(id, this.run(fragment));
    if (machine.slots.has(id)) return this.unsure(use(machine.slots.get(id)));
    if (machine.context.has(`c${id}`)) return void machine.ask(`c${id}`);
    const cells = isLocal ? this.localCells : machine.moduleCells;
    if (!cells.has(id))
      cells.set(
        id,
        machine.once(() => machine.fragments[fragment]!(this)),
      );
    return cells.get(id)!();
  }
}
