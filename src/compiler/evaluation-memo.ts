// A watcher evaluates again only if a schema's input has changed. Most edits just move registrations up or down, so the
// inputs are compared without their places, and the last catalog is given the new ones.
import fs from 'node:fs';
import type { Catalog } from '../model/catalog.js';
import type { Facts } from '../model/facts.js';
import { isJsonObject } from '../model/json.js';
import type { EvaluationMemo } from '../model/result.js';
import { isKnownLibrary } from '../project/packages.js';
import { hashOfText } from '../project/text-file.js';

export async function evaluateUnlessKnown(
  facts: Facts,
  memo: EvaluationMemo | undefined,
  settings: unknown,
  evaluate: () => Promise<Catalog>,
): Promise<Catalog> {
  if (!memo) return evaluate();
  const places: string[] = [];
  const inputs = [facts.sites, facts.slices, facts.gaps, facts.replacesV1Lists];
  const text = JSON.stringify(withPlaces(inputs, place => (places.push(place), ''), true));
  const inputsWith = ({ packages = {} }: Catalog): string =>
    hashOfText(JSON.stringify([text, settings, Object.values(packages).map(stampOf)]));

  const { last } = memo;
  const catalog =
    (last && last.inputs === inputsWith(last.catalog) && moved(last.catalog, last.places, places)) ||
    (await evaluate());
  memo.last = readsOnlySources(catalog) ? { inputs: inputsWith(catalog), places, catalog } : undefined;
  return catalog;
}

/** An entry, or a package such as `node:fs`, may read anything. */
export function readsOnlySources({ packages }: Catalog): boolean {
  return (
    !!packages && Object.keys(packages).every(name => isKnownLibrary(name) || name === 'node:path' || name === 'path')
  );
}

function stampOf(file: string): number | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs;
}

/** Undefined where a place has no single new one. */
function moved(catalog: Catalog, before: string[], after: string[]): Catalog | undefined {
  const news = new Map<string, string | undefined>();
  before.forEach((place, index) =>
    news.set(place, news.has(place) && news.get(place) !== after[index] ? undefined : after[index]),
  );
  let isLost = false;
  const move = (place: string): string => news.get(place) ?? ((isLost = true), place);
  // A listing is the user's own data, whatever its keys are called.
  const registrations = catalog.registrations.map(({ listing, ...found }) => ({
    ...(withPlaces(found, move) as typeof found),
    listing,
  }));
  const result = { ...(withPlaces({ ...catalog, registrations: [] }, move) as Catalog), registrations };
  return isLost ? undefined : result;
}

const PLACE = /^(.+?):(\d+)(?::(\d+))?$/;
/** A cause that a slice raises, which the slicer has written into its code. */
const CAUSE = /(?<=__s\.fail\(\{[^\n]*?"at":")[^"]+:\d+(?="[,}])/g;

/** A copy with each `file:line` and `file:line:column` replaced, in a fixed order. */
function withPlaces(value: unknown, replace: (place: string) => string, isInput = false, key = ''): unknown {
  if (typeof value === 'string') {
    if (/^(id|site|at)$/.test(key) && PLACE.test(value)) return replace(value);
    return key === 'fragments' && value.includes('__s.fail(') ? value.replace(CAUSE, replace) : value;
  }
  if (Array.isArray(value)) return value.map(item => withPlaces(item, replace, isInput, key));
  if (!isJsonObject(value)) return value;
  if (isInput && 'start' in value && 'end' in value) return undefined;
  if (typeof value.file === 'string' && typeof value.line === 'number' && typeof value.column === 'number') {
    const [, file, line, column] = PLACE.exec(replace(`${value.file}:${value.line}:${value.column}`)) ?? [];
    return { ...value, file, line: Number(line), column: Number(column) };
  }
  return Object.fromEntries(
    Object.entries(value).map(([name, child]) => [name, withPlaces(child, replace, isInput, name)]),
  );
}
