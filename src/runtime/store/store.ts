import { BoundedMap } from './bounded-map.js';
import { type Converted, type Converter, once, Remembered } from './converted.js';
import { fingerprint, type Fingerprint, outline, probesHold } from '../fingerprint/index.js';
import type { Probe } from '../fingerprint/walk.js';
import { type JsonObject, survivesJson } from '../json.js';
import { RootMemo } from './root-memo.js';
import { currentMode, type Mode, type Settings } from '../settings.js';

interface Memo {
  converted: Converted;
  probes: Probe[];
  /** Kept where a probe may fail, to tell whether the schema really changed. */
  fingerprint?: string;
}

const CONVERTERS_PER_SCHEMA = 16;
const RECENT_CHARACTERS = 1_000_000;
/** Roughly what an entry costs beyond its text. */
const ENTRY_CHARACTERS = 1000;
const WARNED_NAMES = 1000;

/** Finds a schema's JSON: by identity, by its fields' identities, by fingerprint, and last by converting it. */
export class Store {
  readonly mode: Mode;
  private readonly settings: Settings;
  private readonly bySchema = new WeakMap<object, BoundedMap<Memo>>();
  private readonly byFields = new RootMemo<Memo>();
  /** Only the text is kept until a structure comes again, as most that are built per request never do. */
  private readonly recentMisses = new BoundedMap<{ text: string; converted?: Converted }>(RECENT_CHARACTERS);
  private readonly warned = new BoundedMap<true>(WARNED_NAMES);
  private positions: Map<string, number> | undefined;
  private readonly loaded: Converted[] = [];

  constructor(settings: Settings) {
    this.settings = settings;
    this.mode = currentMode(settings.onMiss);
  }

  /** `name` says whose schema it is, should a miss be reported. */
  lookUp(schema: object, converter: Converter, name: string): Converted {
    if (this.mode === 'off') return once(converter.convert(schema));
    const known = this.bySchema.get(schema)?.get(converter.id);
    if (known && probesHold(known.probes)) return known.converted;

    const prefix = converter.id + '\n';
    const root = known ? undefined : outline(schema, prefix);
    const rebuilt = root && this.byFields.get(root);
    if (rebuilt && probesHold(rebuilt.probes)) return rebuilt.converted;

    const print = fingerprint(schema, prefix);
    if (!print) return this.convertUnknown(schema, converter, name);
    const previous = known ?? rebuilt;
    if (previous?.fingerprint === print.text) return previous.converted;

    let converted = this.find(print.text);
    if (!converted) {
      const json = this.convert(schema, converter, name);
      const text = previous || !heldDuringConversion(schema, print, prefix) ? undefined : storableText(json, converter);
      if (text === undefined) return once(json);
      converted = new Remembered(text, false);
      this.recentMisses.set(print.text, { text }, ENTRY_CHARACTERS + print.text.length + text.length);
    }
    const memo = { converted, probes: print.probes, fingerprint: print.probes.length > 0 ? print.text : undefined };
    this.remember(schema, converter, memo);
    // A recursive root and a copy of it have the same fields, but refer to themselves differently.
    if (root && !print.cyclic) this.byFields.set(root, memo);
    return converted;
  }

  generatedAt(position: number): Converted {
    return (this.loaded[position] ??= new Remembered(this.settings.schemas[position]![2], true));
  }

  reportMiss(name: string): void {
    if (this.mode !== 'warn' && this.mode !== 'throw') return;
    const message = `[mcp-aot] The schema of ${name} is converted at run time. Run "mcp-aot generate", which says why.`;
    if (this.mode === 'throw') throw new Error(message);
    if (this.warned.get(name)) return;
    this.warned.set(name, true);
    console.warn(message);
  }

  private find(key: string): Converted | undefined {
    this.positions ??= new Map(this.settings.schemas.map(([id, print], position) => [id + '\n' + print, position]));
    const position = this.positions.get(key);
    if (position !== undefined) return this.generatedAt(position);
    const recent = this.recentMisses.get(key);
    return recent && (recent.converted ??= new Remembered(recent.text, false));
  }

  private convert(schema: object, converter: Converter, name: string): JsonObject | null {
    this.reportMiss(name);
    return converter.convert(schema);
  }

  private convertUnknown(schema: object, converter: Converter, name: string): Converted {
    const json = this.convert(schema, converter, name);
    const text = storableText(json, converter);
    if (text === undefined || (mayHideDefaultFunction(schema, text) && !this.settings.steady.includes(text))) {
      return once(json);
    }
    const converted = new Remembered(text, false);
    this.remember(schema, converter, { converted, probes: [] });
    return converted;
  }

  private remember(schema: object, converter: Converter, memo: Memo): void {
    const memos = this.bySchema.get(schema) ?? new BoundedMap<Memo>(CONVERTERS_PER_SCHEMA);
    memos.set(converter.id, memo);
    this.bySchema.set(schema, memos);
  }
}

/** A default from the clock may have moved between the walk and the conversion. */
function heldDuringConversion(schema: object, print: Fingerprint, prefix: string): boolean {
  return probesHold(print.probes) || fingerprint(schema, prefix)?.text === print.text;
}

/** Without a fingerprint, a default function looks like a constant, unless the library shows the difference. */
function mayHideDefaultFunction(schema: object, text: string): boolean {
  if (!text.includes('"default":')) return false;
  const { '~standard': standard, json } = schema as { '~standard'?: JsonObject; json?: unknown };
  // ArkType's description of a type names a function by its place in a registry.
  if (standard?.vendor === 'arktype' && json) return JSON.stringify(json).includes('"default":"$ark');
  return standard?.vendor !== 'mcp';
}

export function storableText(json: JsonObject | null, converter: Converter): string | undefined {
  try {
    return converter.exact && !survivesJson(json) ? undefined : JSON.stringify(json);
  } catch {
    return undefined;
  }
}
