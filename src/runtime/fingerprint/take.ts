import { type Probe, Walk } from './walk.js';

/** Writes a schema of one library, and says whether it was one. */
export type Library = (walk: Walk, schema: object) => boolean;

export interface Fingerprint {
  /** Equal texts imply equal JSON from one converter. It is the whole structure, so it cannot collide. */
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
export function takeFingerprint(libraries: Library[], schema: object, prefix: string): Fingerprint | undefined {
  const walk = new Walk(prefix);
  return write(libraries, walk, schema) ? walk : undefined;
}

/** Describes a root by the identities of its children, to recognise one that is rebuilt around the same fields. */
export function takeOutline(libraries: Library[], schema: object, prefix: string): Outline | undefined {
  const walk = new Walk(prefix);
  const children = (walk.children = []);
  return write(libraries, walk, schema) && walk.probes.length === 0
    ? { text: walk.text, keys: walk.keys, children }
    : undefined;
}

export function probesHold(probes: Probe[]): boolean {
  try {
    for (const probe of probes) if (!probe()) return false;
    return true;
  } catch {
    return false;
  }
}

function write(libraries: Library[], walk: Walk, schema: object): boolean {
  try {
    return libraries.some(library => library(walk, schema));
  } catch {
    // If a user's callback threw, the converter will meet it too, and report it in its own words.
    return false;
  }
}
