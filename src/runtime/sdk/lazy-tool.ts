// A registered tool that is made, and whose schemas are built, only when someone looks at them. A stateless server
// registers every tool for each request and calls one at most. Everyone but the SDK's own closures holds a proxy.
import type { Context } from './context.js';
import { type CreateTool, type RegisteredTool, SCHEMA_KEYS, type SdkServer, unannounced } from './members.js';
import { Pending } from './pending.js';

type Key = string | symbol;

const SELF = Symbol('lazy tool');

/** A proxy's target. It holds only what the language requires it to, once the tool is frozen or sealed. */
class Shell {
  /** Node prints a proxy's target, and asks no trap. */
  [Symbol.for('nodejs.util.inspect.custom')](): object {
    return Object.assign({}, this);
  }
}

export class LazyTool implements ProxyHandler<object> {
  readonly handle = new Proxy(new Shell(), this) as unknown as RegisteredTool;
  private readonly context: Context;
  private readonly server: SdkServer;
  /** The arguments of the SDK's `_createRegisteredTool`. */
  private readonly args: unknown[];
  /** The SDK's own object, whose schemas may be pending. It must not reach the user's code. */
  private tool: RegisteredTool | undefined;

  constructor(context: Context, server: SdkServer, args: unknown[], tool?: RegisteredTool) {
    this.context = context;
    this.server = server;
    this.args = args;
    this.tool = tool && this.keepingHandle(tool);
  }

  /** A field as it is. This builds no schema, and makes the tool only if its arguments do not tell. */
  peek(key: string): unknown {
    if (this.tool) return this.tool[key];
    const position = this.context.layout!.positions.get(key);
    return position !== undefined ? this.args[position] : key === 'enabled' || this.made()[key];
  }

  private made(): RegisteredTool {
    const { context, server, args } = this;
    const create = context.stock._createRegisteredTool as CreateTool;
    return (this.tool ??= this.keepingHandle(
      unannounced(server, () => context.line.createTool(context, create, server, args)),
    ));
  }

  /** The SDK files a renamed tool anew. */
  private keepingHandle(tool: RegisteredTool): RegisteredTool {
    const { update } = tool;
    tool.update = updates => {
      update(updates);
      const registry = this.server._registeredTools;
      if (registry[updates.name as string] === tool) registry[updates.name as string] = this.handle;
    };
    return tool;
  }

  /** The tool, with whatever schema a use of this key would reach built. */
  private materialized(key: Key): RegisteredTool {
    const tool = this.made();
    // On v2, the getter of `outputSchemaJson` reads the schema from the tool itself.
    const field = key === 'outputSchemaJson' ? SCHEMA_KEYS.output : key;
    if (field !== SCHEMA_KEYS.input && field !== SCHEMA_KEYS.output) return tool;
    const schema = tool[field];
    if (schema instanceof Pending) tool[field] = schema.build(this.context.sdk);
    return tool;
  }

  get(_: object, key: Key, receiver: unknown): unknown {
    return key === SELF ? this : Reflect.get(this.materialized(key), key, receiver);
  }

  set(_: object, key: Key, value: unknown, receiver: unknown): boolean {
    return Reflect.set(this.made(), key, value, receiver);
  }

  has(_: object, key: Key): boolean {
    return key in this.made();
  }

  ownKeys(): Key[] {
    return Reflect.ownKeys(this.made());
  }

  getOwnPropertyDescriptor(_: object, key: Key): PropertyDescriptor | undefined {
    return Reflect.getOwnPropertyDescriptor(this.materialized(key), key);
  }

  defineProperty(shell: object, key: Key, descriptor: PropertyDescriptor): boolean {
    const tool = this.materialized(key);
    return (
      Reflect.defineProperty(tool, key, descriptor) &&
      Reflect.defineProperty(shell, key, Reflect.getOwnPropertyDescriptor(tool, key)!)
    );
  }

  deleteProperty(shell: object, key: Key): boolean {
    return Reflect.deleteProperty(this.made(), key) && Reflect.deleteProperty(shell, key);
  }

  getPrototypeOf(): object | null {
    return Reflect.getPrototypeOf(this.made());
  }

  setPrototypeOf(_: object, prototype: object | null): boolean {
    return Reflect.setPrototypeOf(this.made(), prototype);
  }

  preventExtensions(shell: object): boolean {
    Object.setPrototypeOf(shell, this.getPrototypeOf());
    Object.defineProperties(shell, Object.getOwnPropertyDescriptors(this.handle));
    return Reflect.preventExtensions(this.made()) && Reflect.preventExtensions(shell);
  }
}

export function lazyToolOf(tool: RegisteredTool): LazyTool | undefined {
  return (tool as { [SELF]?: LazyTool })[SELF];
}

/** A tool's schema, without building it if it is still pending. */
export function declaredSchema(tool: RegisteredTool, key: 'inputSchema' | 'outputSchema'): object | undefined {
  const lazy = lazyToolOf(tool);
  return lazy ? (lazy.peek(key) as object | undefined) : tool[key];
}
