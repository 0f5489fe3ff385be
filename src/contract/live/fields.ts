// What differs between the definitions of two live schemas, field by field.
import type { FieldParsing, Trait } from '../../model/trials.js';
import { type Difference, namesIn, type Side, type Step } from '../changes.js';

export type Fields = Record<Side, FieldParsing[]>;

/** A field is known by the names on its way, whatever arrays and records lie between. */
export const keyOf = (path: Step[] = []): string => JSON.stringify(namesIn(path));

/** The paths of the fields that both sides have and define differently. */
export function changedFields({ base, head }: Fields): string[][] {
  const digests = new Map(base.map(({ path, digest }) => [keyOf(path), digest]));
  return head.filter(({ path, digest }) => (digests.get(keyOf(path)) ?? digest) !== digest).map(({ path }) => path);
}

/** The fields that zod treats differently in a way that it does not list, each with the names of those ways. */
export function changedTraits(
  { base, head }: Fields,
  differences: Difference[],
): { path: string[]; names: string[] }[] {
  const old = new Map(base.map(({ path, traits }) => [keyOf(path), traits]));
  const relaxed = new Set(differences.filter(({ kind }) => kind === 'relaxed').map(({ path }) => keyOf(path)));
  return head.flatMap(({ path, traits: now }) => {
    const before = old.get(keyOf(path)) ?? now;
    // What only qualifies a keyword comes and goes with it, and the list shows that.
    const counts = ({ qualifies }: Trait, others: Trait[]): boolean =>
      !qualifies || (others.some(other => other.qualifies === qualifies) && !relaxed.has(keyOf(path)));
    const only = (own: Trait[], others: Trait[]): Trait[] =>
      own.filter(
        one => counts(one, others) && !others.some(other => other.name === one.name && other.detail === one.detail),
      );
    const names = [...new Set([...only(before, now), ...only(now, before)].map(({ name }) => name))];
    return names.length > 0 ? [{ path, names }] : [];
  });
}
