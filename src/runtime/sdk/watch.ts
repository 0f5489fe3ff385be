// The SDK keeps its list handlers in closures, so the one way to know them is to be there when they are installed.
// Each is wrapped once, innermost. It answers as before unless its server has been wired, which may happen later.
import { contextOf } from './context.js';
import {
  hasExpectedFields,
  type ListMethod,
  LISTS,
  type RequestHandler,
  type SdkMethods,
  type SdkServer,
  wrappingHandler,
} from './members.js';

const WATCHED = Symbol.for('mcp-aot.watched');

/** The servers whose tool list was installed under watch. */
export function watch(prototype: SdkMethods): WeakSet<object> {
  const holder = prototype as SdkMethods & { [WATCHED]?: WeakSet<object> };
  if (holder[WATCHED]) return holder[WATCHED];
  const servers = new WeakSet<object>();
  for (const method of Object.keys(LISTS) as ListMethod[]) {
    const { install, flag } = LISTS[method];
    const original = prototype[install];
    Reflect.set(prototype, install, function (this: SdkServer): void {
      if (this[flag]) return original.call(this);
      if (!hasExpectedFields(this)) {
        contextOf(this)?.core.stepAside();
        return original.call(this);
      }
      if (method === 'tools/list') servers.add(this);
      const wrap =
        (stock: RequestHandler): RequestHandler =>
        (...args) => {
          const context = contextOf(this);
          return context ? context.list(method, this, () => stock(...args)) : stock(...args);
        };
      wrappingHandler(this, method, wrap, () => original.call(this));
    });
  }
  Reflect.defineProperty(holder, WATCHED, { value: servers });
  return servers;
}
