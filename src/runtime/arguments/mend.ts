// Works out, from a validator's issues, the arguments that the client meant to send.
import { hasOwn, isJsonObject, isObjectLike, type JsonObject } from '../json.js';
import { speltBy } from './spelt.js';

/** An issue of a Standard Schema, with what zod, Valibot and ArkType add to it. */
export interface Issue {
  path?: readonly unknown[];
  code?: string;
  kind?: string;
  received?: unknown;
  /** For each branch of a zod 4 union, with paths that start at the union. */
  errors?: Issue[][];
  /** For each branch of a zod 3 union, with paths that start at the root. */
  unionErrors?: { issues: Issue[] }[];
}

interface Edit {
  path: string[];
  /** Undefined leaves the field out. */
  value: unknown;
}

/** The user's own code has refused a value that had the right form. */
const REFINEMENT = /^(custom|predicate)$/;
/** The schema took the string for a string, or coerced it and would make 0 of what `"null"` spells. */
const TAKEN_AS_TEXT = /^(too_|invalid_(format|string|date)$|pattern$|m(in|ax)Length$|nan$|NaN$|Invalid Date$)/;

/** A copy of the arguments with each fault mended that can be. Undefined if none can. */
export function mended(args: unknown, issues: readonly Issue[]): unknown {
  const edits = issues.flatMap(issue => editsFor(args, issue, []));
  const copies = new Set<unknown>();
  return edits.length > 0 ? edits.reduce((root, edit) => edited(root, edit, 0, copies), args) : undefined;
}

function editsFor(args: unknown, issue: Issue, start: string[]): Edit[] {
  const { code = '', kind, received, errors, unionErrors } = issue;
  if (REFINEMENT.test(code) || kind === 'validation') return [];
  const path = pathOf(issue, start);
  const value = valueAt(args, path);
  if (value === null) return isJsonObject(valueAt(args, path.slice(0, -1))) ? [{ path, value: undefined }] : [];
  if (typeof value === 'string') {
    const isText = TAKEN_AS_TEXT.test(code) || (code === 'invalid_type' && TAKEN_AS_TEXT.test(String(received)));
    const spelt = isText ? undefined : speltBy(value);
    return spelt === undefined ? [] : [{ path, value: spelt }];
  }
  if (code !== 'invalid_union') return [];
  for (const branch of errors ?? unionErrors?.map(error => error.issues) ?? []) {
    const edits = editsForBranch(args, branch, errors ? path : []);
    if (edits.length > 0) return edits;
  }
  return [];
}

/** Branches may want opposite things, so a branch counts only if each of its faults can be mended. */
function editsForBranch(args: unknown, issues: Issue[], start: string[]): Edit[] {
  const places = new Map<string, Edit[]>();
  for (const issue of issues) {
    const place = JSON.stringify(pathOf(issue, start));
    if (!places.get(place)?.length) places.set(place, editsFor(args, issue, start));
  }
  const edits = [...places.values()];
  return edits.every(own => own.length > 0) ? edits.flat() : [];
}

function pathOf({ path = [] }: Issue, start: string[]): string[] {
  return [...start, ...Array.from(path, step => String(isJsonObject(step) ? step.key : step))];
}

export function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce(
    (node, key) => (isObjectLike(node) && hasOwn(node, key) ? (node as JsonObject)[key] : undefined),
    root,
  );
}

/** The request keeps its own objects. Each on the way to an edit is copied, once. */
function edited(node: unknown, edit: Edit, depth: number, copies: Set<unknown>): unknown {
  if (depth === edit.path.length) return edit.value;
  const key = edit.path[depth]!;
  const copy = (copies.has(node) ? node : Array.isArray(node) ? [...node] : { ...(node as object) }) as JsonObject;
  copies.add(copy);
  // The key is the copy's own, so even `__proto__` is assigned as any other.
  if (!hasOwn(copy, key)) return copy;
  const child = edited(copy[key], edit, depth + 1, copies);
  if (child === undefined) delete copy[key];
  else copy[key] = child;
  return copy;
}
