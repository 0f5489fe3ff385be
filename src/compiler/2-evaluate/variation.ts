// Compares two runs. What differs between them must not reach a generated file, which has to be the same each time.
// Nor must a path of this machine, although that is the same in both.
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ListedTool, Registration, SchemaRecord } from '../../model/catalog.js';
import { VARIES } from '../../model/inspection.js';
import { isJsonObject } from '../../model/json.js';
import { ancestors } from '../../project/paths.js';

type Comparable = Pick<Registration, 'kind' | 'name' | 'site' | 'schemas' | 'listing'>;

/** The spellings of this machine's folders, longest first, each with what stands for it. */
type MachinePaths = [path: string, replacement: string][];

/** Where there is nothing to compare a value with, these still give the outline of a tool. */
const OUTLINE = new Set(['name', 'type', 'required', 'additionalProperties', '$schema', '$ref']);

/**
 * Whatever the second run lacks may vary. So after a failed run pass an empty list, and if there was no need for a
 * second run, pass the first again.
 */
export function compareRuns<Found extends Comparable>(first: Found[], second: Found[], root: string): Found[] {
  const others = new Map(keyed(second));
  const paths = machinePaths(root);
  const namesMachine = (text: string | undefined): boolean => paths.some(([folder]) => text?.includes(folder));
  return keyed(first).map(([key, found]) => {
    const other = others.get(key);
    const schemas = found.schemas.map((schema, index): SchemaRecord => {
      const { json, fingerprint } = schema;
      const twin = other?.schemas[index];
      const isSame = twin && twin.json === json && twin.fingerprint === fingerprint;
      const isSteady = isSame && !namesMachine(json) && !namesMachine(fingerprint);
      return isSteady ? schema : { ...schema, varies: true, uncompiled: { code: 'varies' } };
    });
    // Where there was no second run, only a path can need hiding, and most lists have none.
    const { listing } = found;
    const isClean = !listing || (listing === other?.listing && !namesMachine(JSON.stringify(listing)));
    return { ...found, schemas, listing: isClean ? listing : (masked(listing, other?.listing, paths) as ListedTool) };
  });
}

/** The same for the tools that a server listed. */
export function compareLists(first: ListedTool[], second: ListedTool[], root: string): ListedTool[] {
  const twins = new Map(second.map(tool => [tool.name, tool]));
  const paths = machinePaths(root);
  return first.map(tool => masked(tool, twins.get(tool.name), paths) as ListedTool);
}

function keyed<Found extends Comparable>(all: Found[]): [string, Found][] {
  const counts = new Map<string, number>();
  return all.map(found => {
    const key = `${found.kind} ${found.site} ${found.name}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return [`${counts.get(key)} ${key}`, found];
  });
}

function machinePaths(root: string): MachinePaths {
  const folders: MachinePaths = ancestors(root).map(folder => [
    folder,
    path.relative(root, folder).replaceAll('\\', '/') || '.',
  ]);
  return (
    [...folders, [os.homedir(), '~'] as const]
      // A folder as short as `/app` or `/usr/src` is more likely a word in a description.
      .filter(([folder]) => folder.length > 8 && (folder === root || path.dirname(folder) !== path.parse(folder).root))
      .flatMap(([folder, replacement]) => {
        const spellings = [folder, JSON.stringify(folder).slice(1, -1), pathToFileURL(folder).pathname];
        return [...new Set(spellings)].map((spelling): [string, string] => [spelling, replacement]);
      })
      .sort(([a], [b]) => b.length - a.length)
  );
}

function masked(value: unknown, other: unknown, paths: MachinePaths, key = ''): unknown {
  const withoutPaths = (text: string): string =>
    paths.reduce((result, [folder, replacement]) => result.replaceAll(folder, replacement), text);
  if (Array.isArray(value))
    return value.map((item, index) => masked(item, Array.isArray(other) ? other[index] : undefined, paths, key));
  if (isJsonObject(value)) {
    const twin = isJsonObject(other) ? other : {};
    return Object.fromEntries(
      Object.entries(value).map(([name, child]) => [withoutPaths(name), masked(child, twin[name], paths, name)]),
    );
  }
  if (value !== other && !(other === undefined && OUTLINE.has(key))) return VARIES;
  return typeof value === 'string' ? withoutPaths(value) : value;
}
