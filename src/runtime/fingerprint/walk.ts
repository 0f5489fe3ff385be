import { getterOf, isPlainObject } from '../json.js';

/** Reads again something that a converter reads on every conversion. False means that it may have changed. */
export type Probe = () => boolean;

/** Thrown where the walk cannot be sure what a converter would do. */
export const UNKNOWN = new Error('unknown schema');

/** Thrown where a walk as a tree meets something for which it matters whether two schemas are one instance. */
export const NO_TREE = new Error('no tree');

const MAX_DEPTH = 400;

/**
 * The state of one fingerprint. Everything written is self-delimiting, and users' strings carry their length, so two
 * different structures cannot spell the same text.
 */
export class Walk {
  text: string;
  probes: Probe[] = [];
  /** Whether a schema reaches itself. */
  cyclic = false;
  /** Counts the user callbacks, and the repeated nodes that may hide some, passed so far. */
  callbacks = 0;
  /** How many of those only give a default. */
  defaults = 0;
  /** The zod version last written; it is written again only where it changes. */
  version: object | undefined;
  /** Whether that version keeps its metadata to itself. */
  hasPrivateRegistry = false;
  /** Set for a shallow walk, which collects the root's child schemas here and does not enter them. */
  children: object[] | undefined;
  /** In a shallow walk, the keys of the root's fields. */
  readonly keys: string[] = [];
  /** Set where the converter writes a repeated instance out again, so that the walk does too. */
  isTree = false;
  private readonly numbers = new Map<object, number>();
  private readonly met: object[] = [];
  private readonly open: number[] = [];

  constructor(prefix: string) {
    this.text = prefix;
  }

  /** In a shallow walk, notes a field and says so. This runs for every field of a rebuilt root, so it builds no text. */
  collects(key: string, field: unknown): boolean {
    if (!this.children) return false;
    if (typeof field !== 'object' || field === null) throw UNKNOWN;
    this.keys.push(key);
    this.children.push(field);
    return true;
  }

  /** Converters treat a repeated instance unlike an equal one, so repeats are written as references. */
  enter(node: object): boolean {
    // A tree remembers only the way to this node, which is short enough to search.
    const number = this.isTree ? this.met.indexOf(node) : (this.numbers.get(node) ?? -1);
    if (number !== -1) {
      this.text += '#' + number + ';';
      this.callbacks++;
      if (this.open.includes(number)) this.cyclic = true;
      if (this.cyclic && this.isTree) throw NO_TREE;
      return false;
    }
    if (this.open.push(this.met.length) > MAX_DEPTH) throw UNKNOWN;
    if (!this.isTree) this.numbers.set(node, this.met.length);
    this.met.push(node);
    return true;
  }

  leave(): void {
    const number = this.open.pop()!;
    while (this.isTree && this.met.length > number) this.met.pop();
  }

  /** Writes what a callback returns now, and remembers to ask it again. */
  volatile(read: () => unknown): void {
    const value = read();
    const text = dataText(value);
    this.text += '~' + text;
    this.callbacks++;
    this.probes.push(typeof value === 'object' ? () => dataText(read()) === text : () => read() === value);
  }

  /** Writes a part of a schema's definition. `nested` writes the library's own objects, and says whether it did. */
  part(value: unknown, nested: (walk: Walk, value: object) => boolean): void {
    if (typeof value !== 'object' || value === null) this.text += dataText(value);
    else if (nested(this, value)) return;
    else if (Array.isArray(value) || value instanceof Set) {
      this.text += '[';
      for (const item of value) this.part(item, nested);
      this.text += ']';
    } else if (value instanceof RegExp) {
      if (!this.enter(value)) return;
      this.text += '/' + dataText(value.source) + value.flags + ';';
      // Even a tree remembers a pattern until its schema ends, since one that is given twice is listed once.
      this.open.pop();
    } else if (isPlainObject(value)) {
      this.text += '{';
      for (const key in value) {
        const item = (value as Record<string, unknown>)[key];
        if (typeof item === 'function') continue;
        this.text += dataText(key);
        this.part(item, nested);
      }
      this.text += '}';
    } else this.text += dataText(value);
  }
}

const labels = new Map<string, string>();

/** How the key of a definition is written. There are few, and a new text for each use is much of a walk's garbage. */
export function labelOf(key: string): string {
  let label = labels.get(key);
  if (label === undefined) labels.set(key, (label = '.' + key + '='));
  return label;
}

/** An exact spelling of plain data. A getter or a `toJSON` could give something else next time, and is unknown. */
export function dataText(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value.length + ':' + value;
  if (typeof value === 'number') return 'n' + value + ';';
  if (typeof value === 'boolean') return value ? '+' : '-';
  if (typeof value === 'bigint') return 'b' + value + ';';
  if (value === undefined) return '?';
  if (value === null) return '_';
  if (typeof value !== 'object' || depth > MAX_DEPTH) throw UNKNOWN;
  if (value instanceof Date && value.toJSON === Date.prototype.toJSON) return 'd' + value.getTime() + ';';
  const isArray = Array.isArray(value);
  if ('toJSON' in value || !(isArray || isPlainObject(value))) throw UNKNOWN;
  let text = isArray ? '[' + value.length + ';' : '{';
  for (const key in value) {
    if (getterOf(value, key)) throw UNKNOWN;
    text += key.length + ':' + key + dataText((value as Record<string, unknown>)[key], depth + 1);
  }
  return text + '}';
}
