// Decides, at each registration that the plugin has rewritten, whether the schema can stay unbuilt.
import { Deferred } from './deferred.js';
import type { JsonObject } from '../json.js';
import type { SdkServer } from '../sdk/sdk.js';
import { wired } from '../sdk/server.js';
import type { Store } from '../store/store.js';

/** Takes the registration's receiver and method name, and gives what to pass as the schema. */
export type DeferSite = (receiver: unknown, method: string, build: () => unknown) => unknown;

const stockMethods = new WeakMap<object, boolean>();

/** Instrumentation may have patched the SDK's prototype before this module loaded, so only the text can tell. */
function isStock(method: unknown, mark: string): boolean {
  if (typeof method !== 'function') return false;
  if (!stockMethods.has(method)) stockMethods.set(method, Function.prototype.toString.call(method).includes(mark));
  return stockMethods.get(method)!;
}

/** Whether only SDK code lies between this call and the runtime's `_createRegisteredTool`. */
function isStockReceiver(receiver: unknown, method: string, converter: string): boolean {
  const wiring = wired.get((receiver as SdkServer | undefined)?._createRegisteredTool as object);
  if (!wiring || !converter.startsWith(wiring.sdk.line)) return false;
  const stock = wiring.sdk.prototype as unknown as JsonObject;
  return (
    wiring.base._createRegisteredTool === stock._createRegisteredTool &&
    (receiver as JsonObject)[method] === stock[method] &&
    isStock(stock[method], '._createRegisteredTool(') &&
    isStock(stock._createRegisteredTool, '._registeredTools[')
  );
}

export function deferSite(store: Store, converter: string, position: number, isZodOfBuild: boolean): DeferSite {
  let deferred: Deferred | undefined;
  return (receiver, method, build) => {
    if (!isZodOfBuild || store.mode === 'off' || !isStockReceiver(receiver, method, converter)) return build();
    return (deferred ??= new Deferred(store.generatedAt(position), build));
  };
}
