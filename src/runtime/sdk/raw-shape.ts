// A raw shape, whose root is built only when someone reads it from its registered tool.
import { isZod4 } from '../fingerprint/zod4.js';
import type { Converted } from '../store/converted.js';
import { type Fields, fieldsOf, hasFields, type Shape } from '../store/fields.js';
import type { Context, Line } from './context.js';
import type { Direction, SdkServer } from './members.js';
import { Pending } from './pending.js';
import type { Sdk } from './sdk.js';

/** A shape as it was when a line took its fields. Nobody else gets `copy`, so it never changes. */
interface TakenShape extends Fields {
  line: Line;
  copy: Shape;
  isZod4: boolean;
  /** Whether its JSON has been asked for, which has fixed what zod reads late inside these fields. */
  wasRead?: boolean;
}

/** Under its first field. The next request mostly brings the same fields, and comparing beats looking into each. */
const snapshots = new WeakMap<object, TakenShape>();
/** For each server, a token that unlike the server keeps nothing alive. For each field, that of its first server. */
const tokens = new WeakMap<object, object>();

class RawShape extends Pending {
  private shape: Shape;
  private readonly snapshot: TakenShape;
  /** Set where an edit of the shape no longer counts, though nothing has looked at it yet. */
  private isFixed = false;

  constructor(shape: Shape, snapshot: TakenShape) {
    super();
    this.shape = shape;
    this.snapshot = snapshot;
  }

  /** Called right after the snapshot was compared, for each tool of each request. */
  override fixFields(): boolean {
    return (this.isFixed = this.snapshot.isZod4 && !!this.snapshot.wasRead);
  }

  build(sdk: Sdk): object | undefined {
    if (this.isFixed && !hasSymbols(this.shape)) this.shape = this.snapshot.copy;
    return sdk.normalize(this.shape === this.snapshot.copy ? { ...this.shape } : this.shape);
  }

  lookUp({ core, sdk, converters }: Context, direction: Direction, name?: string): Converted {
    const { snapshot } = this;
    if (this.shape !== snapshot.copy && hasSymbols(this.shape))
      return core.store.lookUp(sdk.normalize(this.shape)!, converters[direction], name);
    const isUnchanged = this.shape === snapshot.copy || this.isFixed || hasFields(this.shape, snapshot);
    snapshot.wasRead ||= isUnchanged;
    const copy = isUnchanged ? snapshot.copy : { ...this.shape };
    // zod 4 keeps the fields that it first converted, and zod 3 goes on reading the object that it was given.
    if (isUnchanged ? snapshot.isZod4 : isZod4(Object.values(copy)[0] ?? {})) this.shape = copy;
    return core.store.lookUpShape(copy, converters[direction], () => sdk.normalize({ ...copy })!, name);
  }
}

/** A raw shape as a pending schema. Anything else, such as a shape that the SDK will refuse, stays as it is. */
export function pendingShape({ core, line }: Context, server: SdkServer, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const snapshot = core.store.mode === 'off' ? undefined : snapshotOf(line, server, value as Shape);
  return snapshot ? new RawShape(value as Shape, snapshot) : value;
}

function snapshotOf(line: Line, server: SdkServer, shape: Shape): TakenShape | undefined {
  const first = firstField(shape) ?? line;
  const known = snapshots.get(first);
  if (known?.line === line && hasFields(shape, known)) return known;

  // The SDK takes an object with one of these keys for a schema.
  if ('_def' in shape || '_zod' in shape || '~standard' in shape || hasSymbols(shape)) return undefined;
  const copy = { ...shape };
  const { keys, values } = fieldsOf(copy);
  if (!values.every(field => typeof field === 'object' && field !== null && line.takesField(field, first)))
    return undefined;
  const snapshot = { line, keys, values, copy, isZod4: isZod4(first) };
  if (areLasting(values, server)) snapshots.set(first, snapshot);
  return snapshot;
}

/** A field that has come with one server only may hold that request, which a lasting first field must not keep alive. */
function areLasting(fields: object[], server: SdkServer): boolean {
  let token = tokens.get(server);
  if (!token) tokens.set(server, (token = {}));
  const isLasting = (field: object): boolean => {
    if (!tokens.has(field)) tokens.set(field, token);
    return tokens.get(field) !== token;
  };
  // Where even the first is new, the others are not worth noting.
  return fields.length === 0 || (isLasting(fields[0]!) && fields.filter(isLasting).length === fields.length);
}

function firstField(shape: Shape): object | undefined {
  for (const key in shape) return shape[key];
  return undefined;
}

/** This is slow beside `hasFields`, so it waits until the JSON is wanted. */
function hasSymbols(shape: Shape): boolean {
  return Object.getOwnPropertySymbols(shape).length > 0;
}
