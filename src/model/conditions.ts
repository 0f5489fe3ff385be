// Joins the conditions under which clients get a registration. All in one list must hold.
import type { Condition } from './contract.js';
import { negationOf } from './slices.js';

/** How many alternatives a text spells out. */
const MOST_SHOWN = 3;

export function conditionOf(text: string, variables: Iterable<string>, isOff = false): Condition {
  const settings = [...new Set(variables)].sort();
  return { text, ...(settings.length > 0 && { settings }), ...(isOff && { isOffByDefault: true }) };
}

/** What holds if any of the lists does. It is empty if one always does. */
export function eitherOf(lists: Condition[][]): Condition[] {
  const options = new Map(lists.map(list => [list.map(({ text }) => text).join(' && '), list]));
  const texts = [...options.keys()];
  const readBy = (text: string): string => settingsOf([options.get(text)]).join();
  // Two texts that were cut short may differ in the rest, and one name may stand for two settings.
  const hasOpposite = (text: string): boolean =>
    !text.includes('…') && options.has(negationOf(text)) && readBy(text) === readBy(negationOf(text));
  if (texts.some(text => text === '' || hasOpposite(text))) return [];
  if (options.size === 1) return lists[0]!;
  const text = [...texts.slice(0, MOST_SHOWN), ...(texts.length > MOST_SHOWN ? ['…'] : [])].join(' || ');
  return [conditionOf(text, settingsOf(lists), lists.every(isOffByDefault))];
}

/** Undefined stands for what never holds. */
export function isOffByDefault(list: Condition[] | undefined): boolean {
  return !list || list.some(condition => condition.isOffByDefault);
}

export function settingsOf(lists: (Condition[] | undefined)[]): string[] {
  return lists.flatMap(list => list ?? []).flatMap(({ settings }) => settings ?? []);
}
