import { digest } from '../fingerprint/digest.js';
import { GUEST_TABLES, type Row, type Settings } from '../settings.js';
import type { Converted } from './converted.js';

/** The JSON that the build generated, by key. A key is made from content alone, so a stale table is only a slow one. */
export class Table {
  private readonly byKey = new Map<string, Converted | null>();
  private readonly guests: (readonly Row[])[] = [];
  private unread: readonly Row[];
  private guestsRead = 0;

  constructor({ schemas, hasGuests, lendsTable }: Settings) {
    this.unread = schemas;
    const shared = globalThis as unknown as Record<symbol, (readonly Row[])[] | undefined>;
    if (lendsTable) (shared[Symbol.for(GUEST_TABLES)] ??= []).push(schemas);
    if (hasGuests) this.guests = shared[Symbol.for(GUEST_TABLES)] ??= [];
  }

  /** Null for a key under which nothing may be remembered. */
  get(key: string): Converted | null | undefined {
    while (this.unread.length > 0 || this.guestsRead < this.guests.length) {
      for (const [json, ...keys] of this.unread) {
        const converted = json && { origin: 'build' as const, json };
        for (const own of keys) if (this.byKey.get(own) !== null) this.byKey.set(own, converted);
      }
      this.unread = this.guestsRead < this.guests.length ? this.guests[this.guestsRead++]! : [];
    }
    return this.byKey.get(key);
  }
}

/** The key of a schema's row. */
export function rowKey(converter: string, fingerprint: string): string {
  return digest(converter + '\n' + fingerprint);
}
