// Notices what a job has left in this process, by which a later job could tell that it ran.
import { isJsonObject } from '../../../model/json.js';
import { MEGABYTE } from '../../../model/limits.js';

interface Zod {
  globalRegistry?: { _idmap?: Map<string, unknown> };
  object?: (shape: object) => unknown;
  config?: () => object;
  getErrorMap?: () => unknown;
}

/** Beyond this, the garbage of one job could take the next over the memory limit. */
const MOST_BYTES = 300 * MEGABYTE;
/** A package's exports, and those of a namespace among them, such as `z.core`. */
const NAMESPACE_DEPTH = 3;

type Member = { value?: unknown; get?: unknown };

/** The members that each shared object had when it was first seen. */
const watched = new Map<object, Map<PropertyKey, Member>>();
/** Each copy of zod, with its error map. */
const zods = new Map<Zod, unknown>();

function membersOf(owner: object): Map<PropertyKey, Member> {
  return new Map(Reflect.ownKeys(owner).map(key => [key, Reflect.getOwnPropertyDescriptor(owner, key)!]));
}

/** For a package's exports, before a slice gets them. It leaves out instances, which fill their own caches. */
export function watch(value: unknown, depth = NAMESPACE_DEPTH): void {
  const isNamespace = isJsonObject(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value) as null);
  if ((typeof value !== 'function' && !isNamespace) || watched.has(value)) return;
  watched.set(value, membersOf(value));
  const { prototype } = value as { prototype?: object };
  if (prototype) watched.set(prototype, membersOf(prototype));
  if (isNamespace && 'ZodType' in value) watchSettings(value as Zod);
  if (isNamespace && depth > 0) for (const member of Object.values(value)) watch(member, depth - 1);
}

function watchSettings(zod: Zod): void {
  // Its first schema fills in the defaults.
  zod.object?.({});
  zods.set(zod, zod.getErrorMap?.());
  watch(zod.config?.(), 0);
}

/** Call it before a job. What it gives answers for the time since, and `code` is the job's. */
export function watchForMarks(code: string): () => boolean {
  for (const builtIn of [Object, Array, String, Number, RegExp, Map, Set, Promise, Date, JSON, Math, Reflect])
    watch(builtIn, 0);
  const before = surroundings();
  const isSlices = (member: unknown): boolean => typeof member === 'function' && code.includes(String(member));
  // A library may put methods on a prototype when it first needs them, and may replace a getter by its value.
  const isMark = (old: Member | undefined, { value, get }: Member): boolean => {
    if (old && Object.is(old.value, value) && old.get === get) return false;
    return isSlices(value ?? get) || (old ? !old.get : typeof (value ?? get) !== 'function');
  };
  const isChanged = ([owner, known]: [object, Map<PropertyKey, Member>]): boolean => {
    const members = membersOf(owner);
    const isRemoved = [...known.keys()].some(key => !members.has(key));
    return isRemoved || [...members].some(([key, member]) => isMark(known.get(key), member));
  };
  return () =>
    surroundings() !== before ||
    process.memoryUsage.rss() > MOST_BYTES ||
    [...zods].some(([zod, errorMap]) => zod.globalRegistry?._idmap?.size || zod.getErrorMap?.() !== errorMap) ||
    [...watched].some(isChanged);
}

/** zod adds some globals of its own when it is loaded. */
function surroundings(): string {
  const globals = Object.keys(globalThis).filter(name => !name.startsWith('__zod'));
  const timers = process.getActiveResourcesInfo().filter(kind => kind === 'Timeout' || kind === 'Immediate');
  return JSON.stringify([globals, process.env, timers]);
}
