// What the grammar makes of an expression.
import type { Refusal } from '../../model/refusals.js';
import type { FunctionNode } from '../syntax.js';
import type { ts } from '../typescript.js';
import type { ZodVersion } from '../zod-version.js';

export interface HoleNode {
  node: ts.Expression;
  /**
   * What its value must be. An `atom` is known by its identity: a primitive, a schema, a function, or a regular
   * expression without state. A `container` is an array or a plain object, which zod may read at any later time, and a
   * `spread` is one that is copied at once.
   */
  takes: 'primitive' | 'schema' | 'callback' | 'atom' | 'container' | 'spread';
  /** Whether building the schema may throw if the value is missing. */
  isRead?: boolean;
}

export interface Skeleton {
  node: ts.Expression;
  /** In the order of their evaluation, with those of the parts. */
  holes: HoleNode[];
  callbacks: FunctionNode[];
  /** The nearest skeletons inside it, such as its fields. */
  parts: Skeleton[];
  /** Its calls and literals, spelt in a way that no formatter or compiler changes. */
  text: string;
  /** The mentions of zod that its calls start from, such as `z`. Absent for a function that is imported by name. */
  zods: { version: ZodVersion; specifier: string; mention?: ts.Expression }[];
  /** False for a single call whose receiver, the first hole, is not known to be a schema. */
  isTraced: boolean;
  /** Why one instance cannot serve several requests, whatever its holes are. */
  refusal?: Refusal;
  /** Whether its JSON follows from its text and its holes, and building it later changes nothing. */
  isPredictable: boolean;
  /** Whether lists show the very object that it is given. */
  listsArgument?: boolean;
}

export function emptySkeleton(node: ts.Expression): Skeleton {
  return { node, holes: [], callbacks: [], parts: [], text: '', zods: [], isTraced: true, isPredictable: true };
}

export function addHole(skeleton: Skeleton, hole: HoleNode): void {
  skeleton.holes.push(hole);
  skeleton.text += '#';
}

export function addPart(whole: Skeleton, part: Skeleton): void {
  whole.parts.push(part);
  whole.holes.push(...part.holes);
  whole.callbacks.push(...part.callbacks);
  whole.zods.push(...part.zods);
  whole.text += part.text;
  whole.refusal ??= part.refusal;
  whole.isPredictable &&= part.isPredictable;
  whole.listsArgument ||= part.listsArgument;
}

/** For a piece that its text does not spell out. */
export function refuse(skeleton: Skeleton, refusal: Refusal): void {
  skeleton.refusal ??= refusal;
  skeleton.isPredictable = false;
}
