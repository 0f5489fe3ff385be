// Keeps the schema that a site has built, for the next request that comes with the same holes.
import { isObjectLike } from '../json.js';
import type { Feature } from '../sdk/context.js';
import { matches, noteFields, type HeldValue, heldValueOf } from './holes.js';

type Build = (...holes: unknown[]) => unknown;

interface Entry {
  snapshots: HeldValue[];
  schema: unknown;
  weight: number;
  /** Whether it has been used since the last sweep. */
  isLive: boolean;
}

interface CacheSlot {
  /** A site in a helper or a loop is reached with several values, and in the same order on each request. */
  entries: Entry[];
  next: number;
}

/** In entries of ordinary size, for all sites together. Request data can reach a hole. */
const CAPACITY = 4096;
const CHARACTERS_PER_ENTRY = 2000;

export const siteCaches: Feature = ({ store }) => {
  const constants = new Map<string, unknown>();
  const sites = new Map<string, CacheSlot>();
  const metBefore = new WeakSet<object>();
  let weight = 0;
  let refusals = 0;

  /** An object that comes only once is a request's own. An entry would keep that request alive, and never be used. */
  function isLasting(value: unknown): boolean {
    if (!isObjectLike(value) || metBefore.has(value)) return true;
    metBefore.add(value);
    return false;
  }

  function sweep(): void {
    refusals = weight = 0;
    for (const site of sites.values()) {
      site.entries = site.entries.filter(entry => entry.isLive);
      for (const entry of site.entries) {
        entry.isLive = false;
        weight += entry.weight;
      }
    }
  }

  function buildAndKeep(site: CacheSlot, build: Build, guards: string, holes: unknown[]): unknown {
    if (weight >= CAPACITY && ++refusals >= 4 * CAPACITY) sweep();
    const snapshots = weight < CAPACITY ? holes.map((hole, index) => heldValueOf(hole, guards[index]!)) : [undefined];
    if (!snapshots.every(snapshot => snapshot !== undefined)) return build(...holes);
    const held = snapshots.flatMap(({ value, items }, index) =>
      !items ? [value] : guards[index] === 'i' ? [value, ...items] : items,
    );
    if (held.filter(isLasting).length < held.length) return build(...holes);

    const schema = build(...snapshots.map(({ value }) => value));
    snapshots.forEach(noteFields);
    const characters = held.reduce<number>(
      (sum, value) => sum + (typeof value === 'string' ? value.length : 0) + 50,
      0,
    );
    const entry = { snapshots, schema, weight: 1 + characters / CHARACTERS_PER_ENTRY, isLive: false };
    site.next = site.entries.push(entry);
    weight += entry.weight;
    return schema;
  }

  function cache(id: string, build: Build, guards?: string, ...holes: unknown[]): unknown {
    if (store.mode === 'off') return build(...holes);
    if (guards === undefined) {
      let schema = constants.get(id);
      if (schema === undefined) constants.set(id, (schema = build()));
      return schema;
    }
    let site = sites.get(id);
    if (!site) sites.set(id, (site = { entries: [], next: 0 }));
    const { entries } = site;
    for (let step = 0; step < entries.length; step++) {
      const position = (site.next + step) % entries.length;
      const entry = entries[position]!;
      let index = 0;
      while (index < holes.length && matches(entry.snapshots[index]!, holes[index], guards[index]!)) index++;
      if (index < holes.length) continue;
      site.next = position + 1;
      entry.isLive = true;
      return entry.schema;
    }
    return buildAndKeep(site, build, guards, holes);
  }

  return { cache };
};
