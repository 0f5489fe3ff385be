// The entry of the bundle that is copied into the generated folder. It imports nothing from outside this folder.
import type { Context } from './sdk/context.js';
import { type DeferSite, deferSite } from './defer/defer.js';
import { directConverter } from './drop-ins/direct.js';
import { createDropIns, type DropIns } from './drop-ins/index.js';
import { zodVersion } from './fingerprint/zod4.js';
import {
  hasExpectedFields,
  hasExpectedMethods,
  looksLikeRealServer,
  type SdkClass,
  type SdkMethods,
  sdkOf,
  type SdkServer,
} from './sdk/sdk.js';
import { adopt, subclass, wired } from './sdk/server.js';
import type { Settings } from './settings.js';
import { Store } from './store/store.js';

export interface Runtime extends DropIns {
  serverClass<Class>(Base: Class): Class;
  precompile<Server>(server: Server): Server;
  /** `sample` is any schema from the zod that the deferred schema will be built with. */
  deferSite(position: number, sample: object, builtWithZod: string): DeferSite;
}

export function createRuntime(settings: Settings): Runtime {
  const store = new Store(settings);
  const batchTools = new Map(settings.batchTools);
  const isIdle = store.mode === 'off' && batchTools.size === 0;
  let hasWarned = false;

  function stepAside(): void {
    const problem = '[mcp-aot] This version of the MCP SDK is not supported';
    if (batchTools.size > 0) throw new Error(`${problem}, so the configured batch caps cannot be enforced.`);
    if (!hasWarned) console.warn(`${problem}, so schemas are converted at run time.`);
    hasWarned = true;
  }

  function contextFor(methods: unknown): Context | undefined {
    if (isIdle) return undefined;
    if (!hasExpectedMethods(methods)) {
      if (looksLikeRealServer(methods)) stepAside();
      return undefined;
    }
    if (wired.has((methods as SdkMethods)._createRegisteredTool)) return undefined;
    return { sdk: sdkOf(methods as SdkMethods), store, batchLimit: settings.batchLimit, batchTools, stepAside };
  }

  return {
    serverClass<Class>(Base: Class): Class {
      const context = contextFor((Base as SdkClass | undefined)?.prototype);
      return context ? (subclass(context, Base as SdkClass) as Class) : Base;
    },

    precompile(server) {
      const context = contextFor(server);
      if (context && hasExpectedFields(server as SdkServer)) adopt(context, server as SdkServer);
      else if (context && (server as SdkServer).server) stepAside();
      return server;
    },

    deferSite(position, sample, builtWithZod) {
      return deferSite(store, settings.schemas[position]![0], position, zodVersion(sample) === builtWithZod);
    },

    ...createDropIns((kind, convert, schema, options) => {
      const name = `a call of ${kind}`;
      const converter = directConverter(kind, convert, options);
      // zod also converts a whole registry, whose contents may change.
      if (converter && !('_idmap' in schema)) return store.lookUp(schema, converter, name).copy()!;
      store.reportMiss(name);
      return convert(schema, options);
    }),
  };
}
