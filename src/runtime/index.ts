// The code that ships in a user's server. It imports nothing from outside this folder, and the generated `runtime`
// module bundles it with only those parts that the project uses.
import type { Library } from './fingerprint/take.js';
import { contextOf, type Core, type Feature, type Line } from './sdk/context.js';
import {
  hasExpectedFields,
  hasExpectedMethods,
  looksLikeRealServer,
  type SdkClass,
  type SdkMethods,
  type SdkServer,
} from './sdk/members.js';
import { sdkOf } from './sdk/sdk.js';
import { adopt, subclass } from './sdk/server.js';
import { watch } from './sdk/watch.js';
import type { Settings } from './settings.js';
import { BoundedMap } from './store/bounded-map.js';
import { Store } from './store/store.js';

export interface Parts {
  lines: Line[];
  libraries: Library[];
  features: Feature[];
}

export interface Runtime {
  serverClass<Class>(Base: Class): Class;
  precompile<Server>(server: Server): Server;
}

/** Request data can reach a tool's name. */
const NAME_CHARACTERS = 200_000;

export function createRuntime(settings: Settings, { lines, libraries, features }: Parts): Runtime {
  let hasWarned = false;
  const core: Core = {
    store: new Store(settings, libraries),
    toolNames: new BoundedMap(NAME_CHARACTERS),
    overrides: [],
    stepAside() {
      if (!hasWarned)
        console.warn('[mcp-aot] This version of the MCP SDK is not supported, so schemas are converted at run time.');
      hasWarned = true;
    },
  };
  const added = features.map(feature => feature(core));
  const isIdle = core.store.mode === 'off' && !core.rewrite && core.overrides.length === 0;

  /** Undefined for what must be left as it is, such as a test's stub. */
  function lineOf(methods: unknown): Line | undefined {
    if (isIdle || contextOf(methods)) return undefined;
    const line = hasExpectedMethods(methods) && lines.find(({ name }) => name === sdkOf(methods as SdkMethods).line);
    if (!line && looksLikeRealServer(methods)) core.stepAside();
    return line || undefined;
  }

  for (const Server of isIdle ? [] : (settings.expected ?? [])) {
    const prototype = (Server as SdkClass | undefined)?.prototype;
    if (hasExpectedMethods(prototype)) watch(sdkOf(prototype!).prototype);
  }

  const runtime: Runtime = {
    serverClass<Class>(Base: Class): Class {
      const line = lineOf((Base as SdkClass | undefined)?.prototype);
      return line ? (subclass(core, line, Base as SdkClass) as Class) : Base;
    },

    precompile(server) {
      const line = lineOf(server);
      if (line && hasExpectedFields(server as SdkServer)) adopt(core, line, server as SdkServer);
      else if (line && (server as SdkServer).server) core.stepAside();
      return server;
    },
  };
  return Object.assign(runtime, ...added) as Runtime;
}
