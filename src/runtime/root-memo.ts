import { BoundedMap } from './bounded-map.js';
import type { Outline } from './fingerprint/index.js';

interface Branch<Value> {
  next?: WeakMap<object, Branch<Value>>;
  values?: BoundedMap<Value>;
}

const ROOTS_PER_FIELD_LIST = 64;

/** Remembers a value for a root by the identities of its fields, which it holds weakly. */
export class RootMemo<Value> {
  private readonly top: Branch<Value> = {};
  private readonly met = new WeakSet<object>();

  get(converter: string, { text, children }: Outline): Value | undefined {
    let branch: Branch<Value> | undefined = this.top;
    for (const child of children) {
      branch = branch.next?.get(child);
      if (!branch) return undefined;
    }
    return branch.values?.get(converter + '\n' + text);
  }

  set(converter: string, { text, children }: Outline, value: Value): void {
    // Most fields belong to one root only, so a path is built for them at the second meeting.
    const strangers = [...children.slice(0, 1), ...children.slice(-1)].filter(child => !this.met.has(child));
    for (const child of strangers) this.met.add(child);
    if (strangers.length > 0) return;

    let branch = this.top;
    for (const child of children) {
      branch.next ??= new WeakMap();
      const next = branch.next.get(child) ?? {};
      branch.next.set(child, next);
      branch = next;
    }
    (branch.values ??= new BoundedMap(ROOTS_PER_FIELD_LIST)).set(converter + '\n' + text, value);
  }
}
