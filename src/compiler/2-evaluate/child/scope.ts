// Runs the fragments that discover/slice wrote. `__s` in their code is a Scope.
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import vm from 'node:vm';
import type { Place } from '../../../model/errors.js';
import type { JsonObject } from '../../../model/json.js';
import type { SliceJob } from '../job.js';
import { refuse } from './io.js';
import { watchValibot } from './valibot.js';

/** A fragment needs the arguments of a function or loop, so it must be run once for each way to get them. */
export class Unbound extends Error {
  readonly owner: number;

  constructor(owner: number) {
    super('unbound');
    this.owner = owner;
  }
}

/** The slice cannot stand for the real code. The message says why. */
export class Unresolved extends Error {}

export type Arguments = (scope: Scope, index: number) => unknown;

class Later {
  readonly read: () => unknown;

  constructor(read: () => unknown) {
    this.read = read;
  }
}

const require = createRequire(import.meta.url);

/** What all scopes of one run share. */
export class Machine {
  readonly packages: Record<string, string> = {};
  readonly job: SliceJob;
  readonly fragments: ((scope: Scope) => unknown)[];
  readonly moduleCells = new Map<number, () => unknown>();
  /** What the current evaluation has read of `process`. */
  outsideReads: string[] = [];
  readsOutside = false;
  /** Set while reading a description or the like, for which no code with effects may run. */
  isCautious = false;
  /** The last thing that could not be resolved, in case the user's code caught the error. */
  swallowed: Error | undefined;

  constructor(job: SliceJob) {
    this.job = job;
    this.fragments = vm.runInThisContext(`(() => { 'use strict'; ${job.code}\nreturn fragments; })()`) as never;
  }

  /** Remembers a value, but not a failure, and repeats what was read of `process` for each later reader. */
  once(compute: () => unknown): () => unknown {
    let known: { value: unknown; reads: string[] } | undefined;
    return () => {
      if (known) this.outsideReads.push(...known.reads);
      else {
        const before = this.outsideReads.length;
        const value = compute();
        if (this.swallowed) throw this.swallowed;
        known = { value, reads: this.outsideReads.slice(before, before + 1) };
      }
      return known.value;
    };
  }

  raise(error: Error): never {
    throw (this.swallowed = error);
  }
}

export class Scope {
  private readonly machine: Machine;
  private readonly bound: Map<number, Arguments>;
  private readonly localCells = new Map<number, () => unknown>();

  constructor(machine: Machine, bound = new Map<number, Arguments>()) {
    this.machine = machine;
    this.bound = bound;
    // `__s.c12` reads cell 12. Unlike a call, that form can replace a name wherever it stands.
    return new Proxy(this, {
      get: (target, key, scope: Scope) =>
        typeof key === 'string' && /^c\d+$/.test(key)
          ? scope.cell(Number(key.slice(1)))
          : (Reflect.get(target, key) as unknown),
    });
  }

  with(owner: number, args: Arguments): Scope {
    return new Scope(this.machine, new Map(this.bound).set(owner, args));
  }

  run(fragment: number): unknown {
    const value = this.machine.fragments[fragment]!(this);
    if (this.machine.swallowed) throw this.machine.swallowed;
    return value;
  }

  argument(owner: number, index: number): unknown {
    const args = this.bound.get(owner);
    return args ? args(this, index) : this.machine.raise(new Unbound(owner));
  }

  /** Makes the members that are wrapped in `later` lazy, so that reading a tool's schema runs none of the others. */
  definition(object: JsonObject): JsonObject {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
      if (value instanceof Later)
        Object.defineProperty(object, key, { get: this.machine.once(value.read), enumerable: true });
    }
    return object;
  }

  later(read: () => unknown): Later {
    return new Later(read);
  }

  orElse(value: unknown, fallback: () => unknown): unknown {
    return value === undefined ? fallback() : value;
  }

  without(object: JsonObject, keys: string[]): JsonObject {
    const kept = Object.entries(Object.getOwnPropertyDescriptors(object)).filter(([key]) => !keys.includes(key));
    return Object.defineProperties({}, Object.fromEntries(kept));
  }

  load(file: string, members: string[], name: string): unknown {
    this.machine.packages[name] = file;
    let value = require(file) as JsonObject | undefined;
    const isEsModule = types.isModuleNamespaceObject(value) || value?.__esModule;
    // The default export of a CommonJS module is the module itself.
    for (const key of members[0] === 'default' && !isEsModule ? members.slice(1) : members)
      value = value?.[key] as JsonObject;
    return name === '@valibot/to-json-schema' && members.at(-1) === 'toStandardJsonSchema'
      ? watchValibot(value)
      : value;
  }

  meta(file: string): JsonObject {
    return { url: pathToFileURL(file).href, filename: file, dirname: path.dirname(file) };
  }

  outside(expression: string, value: unknown): unknown {
    this.machine.outsideReads.push(expression);
    this.machine.readsOutside ||= !/^`process\.(env|argv)\b/.test(expression);
    return value;
  }

  fail(cause: string): never {
    return this.machine.raise(new Unresolved(cause));
  }

  refuse(message: string, place: Place): never {
    return refuse(message, place);
  }

  private cell(id: number): unknown {
    const { machine } = this;
    const { fragment, isLocal, runsCode } = machine.job.cells[id]!;
    if (runsCode && machine.isCautious) this.fail('it would run code that no schema needs');
    const cells = isLocal ? this.localCells : machine.moduleCells;
    if (!cells.has(id))
      cells.set(
        id,
        machine.once(() => this.run(fragment)),
      );
    return cells.get(id)!();
  }
}
