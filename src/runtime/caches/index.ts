// Keeps the schema that a site has built, for the next request that comes with the same holes.
//
// A schema is filed under its site's builder, which is a function of the site's module, and then under each key of its
// holes. Objects are weak keys. So an entry goes with its module, or with any object in it that belonged to a request.
import { isObjectLike } from '../json.js';
import type { Feature } from '../sdk/context.js';
import { addKeys } from './holes.js';

type Build = (...holes: unknown[]) => unknown;

class Branch {
  schema: unknown;
  private objects: WeakMap<object, Branch> | undefined;
  private primitives: Map<unknown, Branch> | undefined;

  get(key: unknown): Branch | undefined {
    return isObjectLike(key) ? this.objects?.get(key) : this.primitives?.get(Object.is(key, -0) ? MINUS_ZERO : key);
  }

  add(key: unknown): Branch {
    const branch = new Branch();
    if (isObjectLike(key)) (this.objects ??= new WeakMap()).set(key, branch);
    else (this.primitives ??= new Map()).set(Object.is(key, -0) ? MINUS_ZERO : key, branch);
    return branch;
  }
}

/** A Map takes it for 0. */
const MINUS_ZERO = Symbol();

/** In entries of ordinary size, for all sites together. Request data can reach a hole. */
const CAPACITY = 4096;
const CHARACTERS_PER_ENTRY = 2000;
const CHARACTERS_PER_KEY = 50;

export const siteCaches: Feature = ({ store }) => {
  const constants = new WeakMap<Build, unknown>();
  const metBefore = new WeakSet<object>();
  let root = new Branch();
  let weight = 0;
  let refusals = 0;

  /** An entry for an object that comes only once would take room, and never be used. */
  function isNew(key: unknown): boolean {
    return isObjectLike(key) && !metBefore.has(key) && !!metBefore.add(key);
  }

  function keep(build: Build, keys: unknown[], schema: unknown): void {
    // A full cache serves what it has for a while, and then starts afresh.
    if (weight >= CAPACITY && ++refusals >= 4 * CAPACITY) [root, weight, refusals] = [new Branch(), 0, 0];
    if (weight >= CAPACITY || keys.filter(isNew).length > 0) return;
    let branch = root;
    for (const key of [build, ...keys]) {
      branch = branch.get(key) ?? branch.add(key);
      weight += ((typeof key === 'string' ? key.length : 0) + CHARACTERS_PER_KEY) / CHARACTERS_PER_ENTRY;
    }
    branch.schema = schema;
    weight++;
  }

  function cache(build: Build, guards?: string, ...holes: unknown[]): unknown {
    if (store.mode === 'off') return build(...holes);
    if (guards === undefined) {
      let schema = constants.get(build);
      if (schema === undefined) constants.set(build, (schema = build()));
      return schema;
    }
    const keys: unknown[] = [];
    if (!holes.every((hole, index) => addKeys(keys, hole, guards[index]!))) return build(...holes);
    let branch = root.get(build);
    for (let index = 0; branch && index < keys.length; index++) branch = branch.get(keys[index]);
    if (branch?.schema) return branch.schema;
    const schema = build(...holes);
    keep(build, keys, schema);
    return schema;
  }

  return { cache };
};
