import { NO_TREE, type Probe, Walk } from './walk.js';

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

/**
 * Undefined where the walk cannot be sure, as for another library's schema. The text starts with `prefix`.
 *
 * Zod 4 mostly lists one instance that is used twice as it lists two equal ones. Where it does, the two get one
 * fingerprint, so that a helper whose result is cached still finds the JSON of the build.
 */
export function takeFingerprint(
  libraries: Library[],
  schema: object,
  converter: string | undefined,
  prefix = '',
): Fingerprint | undefined {
  for (const isTree of converter === undefined || converter.includes('reused') ? [false] : [true, false]) {
    const walk = new Walk(prefix + (isTree ? 'T' : ''));
    walk.isTree = isTree;
    const outcome = write(libraries, walk, schema);
    if (outcome !== NO_TREE) return outcome === true ? walk : undefined;
  }
  return undefined;
}

/** Describes a root by the identities of its children, to recognise one that is rebuilt around the same fields. */
export function takeOutline(libraries: Library[], schema: object, prefix: string): Outline | undefined {
  const walk = new Walk(prefix);
  const children = (walk.children = []);
  return write(libraries, walk, schema) === true && walk.probes.length === 0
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

/** True, or else what stopped the walk. */
function write(libraries: Library[], walk: Walk, schema: object): unknown {
  try {
    return libraries.some(library => library(walk, schema));
  } catch (error) {
    // If a user's callback threw, the converter will meet it too, and report it in its own words.
    return error === NO_TREE && error;
  }
}
