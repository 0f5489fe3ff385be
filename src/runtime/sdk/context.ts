import type { Converted } from '../store/converted.js';
import { Deferred } from '../defer/deferred.js';
import type { Direction, Sdk } from './sdk.js';
import type { Store } from '../store/store.js';

/** What the overriding methods of one server class, or one adopted server, share. */
export interface Context {
  sdk: Sdk;
  store: Store;
  batchLimit: number;
  /** The capped array fields of each batch tool. */
  batchTools: Map<string, readonly string[]>;
  /** Reports an SDK that is not built as expected. */
  stepAside(): void;
}

export function convertedSchema(context: Context, schema: object, direction: Direction, name: string): Converted {
  if (schema instanceof Deferred) return schema.converted;
  return context.store.lookUp(schema, context.sdk[direction], name);
}
