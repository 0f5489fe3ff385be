import type { Outline } from '../fingerprint/take.js';
import type { Probe } from '../fingerprint/walk.js';

/** A value that is reached through each of some fields in turn, and so is kept only while they all are. */
type Guarded<Value> = Value | WeakMap<object, Guarded<Value>>;

interface Root<Value> {
  text: string;
  keys: string[];
  /** The numbers of its fields, which unlike the fields themselves keep nothing alive. */
  numbers: number[];
  value: Guarded<Value>;
}

interface Field<Value> {
  number: number;
  /** The roots in which this is the field met last, and so the one likely to go first. */
  roots?: Root<Value>[];
}

const ROOTS_PER_FIELD = 64;

/** Recognises a root that is rebuilt around the same fields. An entry goes when the newest of its fields does. */
export class RootMemo<Value extends { probes: Probe[] }> {
  private readonly fields = new WeakMap<object, Field<Value>>();
  private count = 0;

  get({ text, keys, children }: Outline): Value | undefined {
    const numbers: number[] = [];
    let newest: Field<Value> | undefined;
    for (const child of children) {
      const field = this.fields.get(child);
      if (!field) return undefined;
      numbers.push(field.number);
      if (!newest || field.number > newest.number) newest = field;
    }
    let value = newest?.roots?.find(root => isSame(root, text, keys, numbers))?.value;
    for (let index = 0; value instanceof WeakMap; index++) value = value.get(children[index]!);
    return value;
  }

  set({ text, keys, children }: Outline, value: Value): void {
    if (children.length === 0) return;
    // Most fields belong to one root only, so an entry is made for them at the second meeting.
    const strangers = [children[0]!, children[children.length - 1]!].filter(child => !this.fields.has(child));
    const fields = (strangers.length > 0 ? strangers : children).map(child => this.meet(child));
    if (strangers.length > 0) return;

    const numbers = fields.map(field => field.number);
    const newest = fields.reduce((a, b) => (b.number > a.number ? b : a));
    const others = (newest.roots ?? []).filter(root => !isSame(root, text, keys, numbers));
    // A probe holds its field, which may be a request's own though a lasting one was met after it.
    const guards = value.probes.length > 0 ? children : [];
    const guarded = guards.reduceRight<Guarded<Value>>((inner, child) => new WeakMap([[child, inner]]), value);
    newest.roots = [{ text, keys, numbers, value: guarded }, ...others].slice(0, ROOTS_PER_FIELD);
  }

  private meet(child: object): Field<Value> {
    if (!this.fields.has(child)) this.fields.set(child, { number: this.count++, roots: undefined });
    return this.fields.get(child)!;
  }
}

function isSame(root: Root<unknown>, text: string, keys: string[], numbers: number[]): boolean {
  return areEqual(root.numbers, numbers) && areEqual(root.keys, keys) && root.text === text;
}

function areEqual(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
