import type { Outline } from './fingerprint/index.js';

interface Root<Value> {
  text: string;
  keys: string[];
  value: Value;
}

interface Branch<Value> {
  next?: WeakMap<object, Branch<Value>>;
  roots?: Root<Value>[];
}

const ROOTS_PER_FIELD_LIST = 64;

/** Remembers a value for a root by the identities of its fields, which it holds weakly. */
export class RootMemo<Value> {
  private readonly top: Branch<Value> = {};
  private readonly met = new WeakSet<object>();

  get(outline: Outline): Value | undefined {
    let branch: Branch<Value> | undefined = this.top;
    for (const child of outline.children) {
      branch = branch.next?.get(child);
      if (!branch) return undefined;
    }
    return branch.roots?.find(root => isSame(root, outline))?.value;
  }

  set(outline: Outline, value: Value): void {
    const { text, keys, children } = outline;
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
    const others = (branch.roots ?? []).filter(root => !isSame(root, outline));
    branch.roots = [{ text, keys, value }, ...others].slice(0, ROOTS_PER_FIELD_LIST);
  }
}

function isSame({ text, keys }: Root<unknown>, outline: Outline): boolean {
  return (
    text === outline.text && keys.length === outline.keys.length && keys.every((key, at) => key === outline.keys[at])
  );
}
