// Judges the change of one input or output schema.
import type { SchemaRole } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import type { Difference, Step } from './changes.js';
import { compareFields } from './compare-fields.js';
import { attempt, Undecidable } from './schema/attempt.js';
import type { Gap, Leniency } from './schema/gap.js';
import { findGaps, startSearch } from './schema/inclusion.js';
import { parseDocument, type SchemaDocument } from './schema/parse.js';
import { Sampler } from './schema/samples.js';
import { accepts } from './schema/validate.js';

export type CompareOptions = Pick<Leniency, 'isZodPattern'>;

/** The work may grow with the schemas, but not exponentially. */
const STEPS = { base: 30_000, perSchema: 300 };

export function compareSchemas(
  role: SchemaRole,
  before: JsonObject,
  after: JsonObject,
  options: CompareOptions,
): Difference[] {
  const texts = [JSON.stringify(before), JSON.stringify(after)];
  if (texts[0] === texts[1]) return [];
  // What was found stands, even if the rest runs out of time.
  const found: Difference[] = [];
  const isDecided = attempt(texts, () => judge(role, parseDocument(before), parseDocument(after), options, found));
  if (!isDecided) found.push({ kind: 'undecided', level: 'risky' });
  else if (found.length === 0) found.push({ kind: 'restated', level: 'safe' });
  return condensed(found).map(one => ({ ...one, role, pointer: `/${role}Schema${one.pointer ?? ''}` }));
}

/** Adds to `found`, and tells whether that is all. */
function judge(
  role: SchemaRole,
  before: SchemaDocument,
  after: SchemaDocument,
  options: CompareOptions,
  found: Difference[],
): boolean {
  const steps = STEPS.base + STEPS.perSchema * (before.size + after.size);
  found.push(...compareFields(startSearch(steps), role, before.root, after.root));

  // The new input must accept each old call, and the old output schema each new result.
  const [narrow, wide] = role === 'input' ? [before, after] : [after, before];
  const leniency = { ...options, input: role === 'input' ? { root: narrow.root } : undefined };
  const gaps = findGaps(startSearch(steps), narrow.root, wide.root, leniency);
  for (const gap of gaps) {
    const example = unlessUndecidable(() => gap.candidates(new Sampler(startSearch(steps)))).find(
      value => accepts(narrow, value) === true && accepts(wide, value) === false,
    );
    const level = example === undefined ? 'risky' : 'breaking';
    found.push({ ...gap.shortfall, level, example, ...placeOf(gap, role === 'input' ? 'wide' : 'narrow') });
  }

  if ([before, after].some(({ nodes }) => [...nodes.values()].some(schema => schema.isUnread))) return false;

  // The gaps the other way round are what became easier for clients.
  for (const gap of unlessUndecidable(() => findGaps(startSearch(steps), wide.root, narrow.root, options))) {
    if (gap.shortfall.kind === 'field-forbidden') continue;
    found.push({
      kind: 'relaxed',
      was: gap.shortfall,
      level: 'safe',
      ...placeOf(gap, role === 'input' ? 'narrow' : 'wide'),
    });
  }
  return true;
}

function placeOf({ path, pointers }: Gap, head: 'narrow' | 'wide'): Pick<Difference, 'path' | 'pointer'> {
  return { path, pointer: pointers[head] };
}

/** For work whose failure leaves the verdict sound. */
function unlessUndecidable<Item>(work: () => Item[]): Item[] {
  try {
    return work();
  } catch (error) {
    if (error instanceof Undecidable) return [];
    throw error;
  }
}

const keyOf = (path: Step[] = []): string => JSON.stringify(path);

/** Tells each edit once. A renamed field, for one, also shows as a field that is missing and as one that is refused. */
function condensed(found: Difference[]): Difference[] {
  const edits = new Map<string, Difference>();
  for (const one of found) {
    if (one.kind === 'field-removed' || one.kind === 'field-renamed') edits.set(keyOf(one.path), one);
    if (one.kind === 'field-renamed') edits.set(keyOf([...one.path!.slice(0, -1), one.to]), one);
  }
  const isAbsorbed = (one: Difference): boolean => {
    const edit = edits.get(keyOf(one.path));
    if (!edit || edit === one || !('example' in one)) return false;
    edit.example ??= one.example;
    if (edit.level !== 'breaking') edit.level = one.level;
    return true;
  };
  const left = found.filter(one => !isAbsorbed(one));
  const unsafe = new Set(left.filter(({ level }) => level !== 'safe').map(({ path }) => keyOf(path)));
  const added = new Set(left.filter(({ kind }) => kind === 'field-added').map(({ path }) => keyOf(path)));
  const isTold = ({ kind, path }: Difference): boolean =>
    (kind === 'field-added' && unsafe.has(keyOf(path))) ||
    (kind === 'relaxed' && [unsafe, added, edits].some(places => places.has(keyOf(path))));
  return [...new Map(left.filter(one => !isTold(one)).map(one => [JSON.stringify(one), one])).values()];
}
