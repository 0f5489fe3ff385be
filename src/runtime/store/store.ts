import { digest } from '../fingerprint/digest.js';
import { type Library, probesHold, takeFingerprint, takeOutline } from '../fingerprint/take.js';
import type { Probe } from '../fingerprint/walk.js';
import { hasOwnConverter, isZod4 } from '../fingerprint/zod4.js';
import type { JsonObject } from '../json.js';
import { currentMode, type Mode, type Settings } from '../settings.js';
import { BoundedMap } from './bounded-map.js';
import { type Converted, type Converter, once, remembered, storableText } from './converted.js';
import { type Fields, fieldsOf, hasFields, type Shape, shapeOf } from './fields.js';
import { RootMemo } from './root-memo.js';
import { Table } from './table.js';

interface Memo {
  converted: Converted;
  probes: Probe[];
  /** Kept where a probe may fail, to tell whether the schema really changed. */
  fingerprint?: string;
}

/** A memo as it is kept with one schema. Each list reads one for every tool, so it is a single object. */
interface Known extends Memo {
  converter: string;
  /** The fields of an object root, which some servers add to after registering it. */
  fields?: Fields;
}

const CONVERTERS_PER_SCHEMA = 16;
const RECENT_CHARACTERS = 1_000_000;
/** Roughly what an entry costs beyond its text. */
const ENTRY_CHARACTERS = 1000;
const WARNED_NAMES = 1000;

/** Finds a schema's JSON: by identity, by its fields' identities, by fingerprint, and last by converting it. */
export class Store {
  readonly mode: Mode;
  readonly table: Table;
  /** Vouches for the JSON text of a schema that has no fingerprint. */
  isSteady?: (schema: object, text: string) => boolean;
  private readonly libraries: Library[];
  private readonly remedy: string;
  private readonly bySchema = new WeakMap<object, Known[]>();
  private readonly byShape = new WeakMap<object, Known>();
  private readonly byFields = new RootMemo<Memo>();
  /** Request data reaches these keys, so they are whole fingerprints and not hashes. */
  private readonly recentMisses = new BoundedMap<Converted>(RECENT_CHARACTERS);
  private readonly warned = new BoundedMap<true>(WARNED_NAMES);

  constructor(settings: Settings, libraries: Library[]) {
    this.mode = currentMode(settings.onMiss);
    this.table = new Table(settings);
    this.libraries = libraries;
    this.remedy = settings.remedy;
  }

  /** `name` says whose schema it is, should a miss be reported. Without it, none is. */
  lookUp(schema: object, converter: Converter, name?: string): Converted {
    return this.reported(
      this.mode === 'off' ? once(converter.convert(schema)) : this.find(schema, converter).converted,
      name,
    );
  }

  /** For a raw shape that never changes. Its root is built only if these fields have not been met together before. */
  lookUpShape(shape: Shape, converter: Converter, build: () => object, name?: string): Converted {
    const known = this.byShape.get(shape);
    if (known?.converter === converter.id && probesHold(known.probes)) return this.reported(known.converted, name);
    const fields = Object.values(shape);
    // An entry lives as long as its fields do, so that of an empty shape hangs on the store.
    const root = { text: converter.id, keys: Object.keys(shape), children: fields.length > 0 ? fields : [this] };
    let memo = this.byFields.get(root);
    if (!memo || !probesHold(memo.probes)) this.byFields.set(root, (memo = this.find(build(), converter)));
    this.byShape.set(shape, { ...memo, converter: converter.id });
    return this.reported(memo.converted, name);
  }

  reportMiss(name: string): void {
    if (this.mode !== 'warn' && this.mode !== 'throw') return;
    const message = `[mcp-aot] The schema of ${name} is converted at run time. ${this.remedy}`;
    if (this.mode === 'throw') throw new Error(message);
    if (this.warned.get(name)) return;
    this.warned.set(name, true);
    console.warn(message);
  }

  private reported(converted: Converted, name: string | undefined): Converted {
    if (converted.origin === 'miss' && name !== undefined) this.reportMiss(name);
    return converted;
  }

  private find(schema: object, converter: Converter): Memo {
    let known = this.bySchema.get(schema)?.find(memo => memo.converter === converter.id);
    if (known?.fields && !hasFields(shapeOf(schema)!, known.fields)) known = undefined;
    if (known && probesHold(known.probes)) return known;
    if (converter.readsStandard && hasOwnConverter(schema))
      return this.convertUnknown(schema, converter, isZod4(schema) || isReadyJson(schema));

    const prefix = converter.id + '\n';
    const root = known ? undefined : takeOutline(this.libraries, schema, prefix);
    const rebuilt = root && this.byFields.get(root);
    if (rebuilt && probesHold(rebuilt.probes)) return rebuilt;

    const print = takeFingerprint(this.libraries, schema, converter.id, prefix);
    if (!print) return this.convertUnknown(schema, converter, false);
    const previous = known ?? rebuilt;
    if (previous?.fingerprint === print.text) return previous;

    const generated = this.table.get(digest(print.text));
    let converted = generated ?? this.recentMisses.get(print.text);
    if (!converted) {
      const json = converter.convert(schema);
      // A default from the clock may have moved between the walk and the conversion.
      const held =
        probesHold(print.probes) || takeFingerprint(this.libraries, schema, converter.id, prefix)?.text === print.text;
      const text = held && !previous && generated !== null ? storableText(json, converter) : undefined;
      if (text === undefined) return forgotten(once(json));
      converted = remembered(text);
      this.recentMisses.set(print.text, converted, ENTRY_CHARACTERS + print.text.length + text.length);
    }
    const memo = { converted, probes: print.probes, fingerprint: print.probes.length > 0 ? print.text : undefined };
    // A recursive root and a copy of it have the same fields, but refer to themselves differently.
    if (root && !print.cyclic) this.byFields.set(root, memo);
    const shape = shapeOf(schema);
    this.remember(schema, { ...memo, converter: converter.id, fields: shape && fieldsOf(shape) });
    return memo;
  }

  private convertUnknown(schema: object, converter: Converter, isOwnWork: boolean): Memo {
    const json = converter.convert(schema);
    const text = this.isSteady && storableText(json, converter);
    if (text === undefined || !this.isSteady?.(schema, text)) return forgotten(once(json, isOwnWork ? 'own' : 'miss'));
    return this.remember(schema, { converted: remembered(text), probes: [], converter: converter.id });
  }

  private remember(schema: object, memo: Known): Memo {
    const others = this.bySchema.get(schema)?.filter(({ converter }) => converter !== memo.converter) ?? [];
    this.bySchema.set(schema, [memo, ...others].slice(0, CONVERTERS_PER_SCHEMA));
    return memo;
  }
}

/** The SDK's `fromJsonSchema` has nothing to convert. */
function isReadyJson(schema: object): boolean {
  return (schema as { '~standard'?: JsonObject })['~standard']?.vendor === 'mcp';
}

/** A memo that never holds. */
function forgotten(converted: Converted): Memo {
  return { converted, probes: [() => false] };
}
