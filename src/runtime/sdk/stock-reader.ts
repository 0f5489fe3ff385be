// A list handler that was installed before `precompile` may be anyone's, and only the SDK's own may see altered tools.
// The SDK keeps its handler in a closure, so the one way to know it is by where the registry is read from.
import type { JsonObject } from '../json.js';
import type { RegistryKey, RequestHandler, Sdk, SdkServer } from './sdk.js';

/** Who reads the registry: the SDK's handler, called directly or through a wrapper, or someone else. */
export type Reader = 'stock' | 'wrapped' | 'foreign';

type Registry = SdkServer[RegistryKey];

const PLACE = /[^\s(]+:\d+:\d+(?=\)?$)/gm;
const stockPlaces = new WeakMap<RequestHandler, string[]>();

/** Calls `handler`, and answers each read of the registry that it makes at once with `view`. */
export function withViews<Key extends RegistryKey>(
  sdk: Sdk,
  server: SdkServer,
  key: Key,
  handler: RequestHandler,
  args: unknown[],
  view: (real: SdkServer[Key], reader: Reader) => Record<string, JsonObject>,
): unknown {
  const [stockRead, ownCall] = placesOfStock(sdk, key);
  return watchReads(server, key, handler, args, (real, [read, , call]) => {
    // An engine that gives no places makes every reader foreign, which costs conversions and nothing else.
    if (read === undefined || read !== stockRead) return view(real as SdkServer[Key], 'foreign');
    // Between a handler and its caller, `setRequestHandler` on v1 puts one function.
    return view(real as SdkServer[Key], call !== undefined && call === ownCall ? 'stock' : 'wrapped');
  });
}

function placesOfStock(sdk: Sdk, key: RegistryKey): string[] {
  const { server, list } = sdk.scratch(key);
  if (!stockPlaces.has(list)) watchReads(server, key, list, [], (_, places) => (stockPlaces.set(list, places), {}));
  return stockPlaces.get(list) ?? [];
}

/** `onRead` gets the places in the code that led to the read, the nearest first. */
function watchReads(
  server: SdkServer,
  key: RegistryKey,
  handler: RequestHandler,
  args: unknown[],
  onRead: (real: Registry, places: string[]) => object,
): unknown {
  let real: Registry = server[key];
  Object.defineProperty(server, key, {
    get: () => onRead(real, String(new Error().stack).match(PLACE)?.slice(1) ?? []),
    set(value: Registry) {
      real = value;
    },
  });
  try {
    return handler(...args);
  } finally {
    Object.defineProperty(server, key, { value: real, writable: true });
  }
}
