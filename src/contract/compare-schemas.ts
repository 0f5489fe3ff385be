// Judges the change of one input or output schema.
import type { SchemaRole } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import type { Difference, Overlooked, Step } from './changes.js';
import { compareFields } from './compare-fields.js';
import { compareHeaders } from './headers.js';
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
  if (role === 'input') found.push(...compareHeaders(before, after));

  // The new input must accept each old call, and the old output schema each new result.
  const [narrow, wide] = role === 'input' ? [before, after] : [after, before];
  const overlooked = new Set<Overlooked>();
  const input = role === 'input' ? { root: narrow.root } : undefined;
  const gaps = findGaps(startSearch(steps), narrow.root, wide.root, {
    ...options,
    input,
    onOverlook: one => overlooked.add(one),
  });
  for (const gap of gaps) {
    const place = placeOf(gap, role === 'input' ? 'wide' : 'narrow');
    const isStray = isAboutStrays(gap, narrow);
    if (isStray && role === 'output') {
      found.push({ kind: 'output-opened', level: 'safe', ...place, path: gap.path.slice(0, -1) });
      continue;
    }
    const example = unlessUndecidable(() => gap.candidates(new Sampler(startSearch(steps)))).find(
      value => accepts(narrow, value) === true && accepts(wide, value) === false,
    );
    const isShown = example !== undefined || (gap.isCertain && isRead(narrow));
    found.push({ ...gap.shortfall, level: isShown && !isStray ? 'breaking' : 'risky', example, ...place });
  }

  if (!isRead(before) || !isRead(after)) return false;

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
  const isTold = found.some(({ kind }) => kind === 'relaxed' || kind.endsWith('-changed'));
  if (overlooked.size > 0 && !isTold) found.push({ kind: 'restated', level: 'safe', overlooked: [...overlooked] });
  return true;
}

function isRead({ nodes }: SchemaDocument): boolean {
  return ![...nodes.values()].some(schema => schema.isUnread);
}

/** Whether it is only about the fields that an object allows besides its named ones, which nobody has reason to send. */
function isAboutStrays({ shortfall, path, pointers }: Gap, narrow: SchemaDocument): boolean {
  const step = path.at(-1);
  if (shortfall.kind !== 'field-forbidden' || typeof step !== 'object' || step.any !== 'field') return false;
  const pointer = pointers.narrow?.replace(/\/additionalProperties$/, '');
  const object = [...narrow.nodes.values()].find(schema => schema.pointer === pointer);
  if (!object || !('properties' in object.json) || object.patternProperties.size > 0) return false;
  return Object.keys(object.additionalProperties?.json ?? {}).length === 0;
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
    const { path = [] } = one;
    if (path.some((_, length) => edits.has(keyOf(path.slice(0, length))))) return true;
    const edit = edits.get(keyOf(path));
    if (!edit || edit === one || !('example' in one)) return !!edit && one.kind === 'output-opened';
    edit.example ??= one.example;
    if (edit.level !== 'breaking') edit.level = one.level;
    return true;
  };
  const left = found.filter(one => !isAbsorbed(one));
  const unsafe = new Set(left.filter(({ level }) => level !== 'safe').map(({ path }) => keyOf(path)));
  const added = new Set(left.filter(({ kind }) => kind === 'field-added').map(({ path }) => keyOf(path)));
  // What is inside a field that is new, or no longer spelt out, needs no line of its own.
  const wholes = new Set(
    left.filter(({ kind }) => /^(field-added|fields-unlisted)$/.test(kind)).map(({ path }) => keyOf(path)),
  );
  const isTold = ({ kind, level, path = [] }: Difference): boolean =>
    (kind === 'field-added' && unsafe.has(keyOf(path))) ||
    (kind === 'header-changed' && left.some(other => other.kind === 'header-invalid')) ||
    (kind === 'relaxed' && [unsafe, added, edits].some(places => places.has(keyOf(path)))) ||
    (level === 'safe' && path.some((_, length) => wholes.has(keyOf(path.slice(0, length)))));
  // One value may break several of a field's new rules, and shows one edit.
  const identityOf = (one: Difference): string =>
    JSON.stringify(one.example === undefined ? one : [one.path, one.example]);
  const told = new Set<string>();
  return left.filter(one => !isTold(one) && told.size < told.add(identityOf(one)).size);
}
