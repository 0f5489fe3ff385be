import type { JsonObject } from '../json.js';
import type { BoundedMap } from '../store/bounded-map.js';
import type { Converter } from '../store/converted.js';
import type { Store } from '../store/store.js';
import type {
  CreateTool,
  Direction,
  ListedTool,
  ListMethod,
  RegisteredTool,
  SdkClass,
  SdkLine,
  SdkMethods,
  SdkServer,
} from './members.js';
import type { Sdk } from './sdk.js';
import type { ToolLayout } from './tool-layout.js';

export type Overrides = (context: Context, base: SdkMethods) => Partial<SdkMethods>;

/** What is peculiar to one SDK line. */
export interface Line {
  name: SdkLine;
  overrides?: Overrides;
  /** A subclass that is cheaper to construct. */
  extend?(Base: SdkClass): SdkClass;
  /** May make the schemas among a registration's arguments pending. Says whether the SDK is sure to take them. */
  prepareTool(context: Context, server: SdkServer, args: unknown[]): boolean;
  /** Calls `create` so that it neither converts nor sees a pending schema, and leaves those on the tool. */
  createTool(context: Context, create: CreateTool, server: SdkServer, args: unknown[]): RegisteredTool;
  /** Does what cannot wait until a postponed tool is made. */
  whenPostponed?(context: Context, args: unknown[]): void;
  /** Whether the SDK makes an object schema of a plain object with this value in each field, and cannot fail to. */
  takesField(field: object, first: object): boolean;
  /** Answers `prompts/list`, where the SDK converts for that. */
  listPrompts?(context: Context, server: SdkServer, stock: () => unknown): unknown;
}

/** What the optional parts of the runtime can add to. */
export interface Core {
  store: Store;
  /** The names under which the SDK has registered a tool. */
  toolNames: BoundedMap<true>;
  /** More of McpServer's methods to override. */
  overrides: Overrides[];
  /** Changes every listed schema. Generated JSON has been through it already. */
  rewrite?: { id: string; apply(json: JsonObject, direction: Direction): JsonObject };
  /** Changes a tool's entry last of all. */
  advertise?(entry: ListedTool, tool: RegisteredTool | undefined): ListedTool;
  /** Reports an SDK that is not built as expected. */
  stepAside(): void;
}

/** An optional part. What it returns is added to the generated `aot` object. */
export type Feature = (core: Core) => object | void;

/** What the overriding methods of one server class, or one adopted server, share. */
export interface Context {
  core: Core;
  sdk: Sdk;
  line: Line;
  /** What makes the JSON that `tools/list` shows. */
  converters: Record<Direction, Converter>;
  /** The methods below the overrides, and the overrides themselves. */
  base: SdkMethods;
  methods: Partial<SdkMethods>;
  /** The SDK's registration methods as they were when the class was wired, unless someone had patched them by then. */
  stock: JsonObject;
  /** What the stock `_createRegisteredTool` does. Without it, no tool is postponed. */
  layout: ToolLayout | undefined;
  /** Answers in place of `stock`, the SDK's own handler. */
  list(method: ListMethod, server: SdkServer, stock: () => unknown): unknown;
  /** The fields of a registered tool that the SDK's list handler reads. */
  listedKeys?: string[];
}

/** Every copy of the runtime in a process finds a server's context under this key. */
export const CONTEXT = Symbol.for('mcp-aot.context');

export function contextOf(server: unknown): Context | undefined {
  return (server as { [CONTEXT]?: Context } | undefined)?.[CONTEXT];
}

/** Whether only the SDK's own code lies between the runtime's `method` and its `_createRegisteredTool`. */
export function isUnpatched({ base, methods, stock }: Context, server: SdkServer, method: string): boolean {
  return (
    server._createRegisteredTool === methods._createRegisteredTool &&
    base._createRegisteredTool === stock._createRegisteredTool &&
    stock[method] !== undefined &&
    (base as unknown as JsonObject)[method] === stock[method]
  );
}
