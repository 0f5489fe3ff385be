import { type Probe, Walk } from './walk.js';
import { isZod3, writeZod3 } from './zod3.js';
import { hasStockStandardConverter, isZod4, writeZod4 } from './zod4.js';

export interface Fingerprint {
  /** Equal texts imply equal JSON from one converter. It is the whole structure, not a hash, so it cannot collide. */
  text: string;
  probes: Probe[];
  cyclic: boolean;
}

export interface Outline {
  /** The root alone: its kind, checks and metadata. */
  text: string;
  keys: string[];
  children: object[];
}

/** Undefined where the walk cannot be sure, as for another library's schema. The text starts with `prefix`. */
export function fingerprint(schema: object, prefix = ''): Fingerprint | undefined {
  const walk = new Walk(prefix);
  return write(walk, schema) ? { text: walk.text, probes: walk.probes, cyclic: walk.cyclic } : undefined;
}

/** Describes a root by the identities of its children, to recognise one that is rebuilt around the same fields. */
export function outline(schema: object, prefix: string): Outline | undefined {
  const walk = new Walk(prefix);
  const children = (walk.children = []);
  return write(walk, schema) && walk.probes.length === 0 ? { text: walk.text, keys: walk.keys, children } : undefined;
}

export function probesHold(probes: Probe[]): boolean {
  try {
    for (const probe of probes) if (!probe()) return false;
    return true;
  } catch {
    return false;
  }
}

function write(walk: Walk, schema: object): boolean {
  try {
    if (!hasStockStandardConverter(schema)) return false;
    if (isZod4(schema)) writeZod4(walk, schema);
    else if (isZod3(schema)) writeZod3(walk, schema);
    else return false;
    return true;
  } catch {
    // If a user's callback threw, the converter will meet it too, and report it in its own words.
    return false;
  }
}
