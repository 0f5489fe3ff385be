// Joins the conditions under which clients get a registration. All in one list must hold.
import type { Condition } from './contract.js';

/** How many alternatives a text spells out. */
const MOST_SHOWN = 3;

export function conditionOf(text: string, variables: Iterable<string>, isOff = false): Condition {
  const settings = [...new Set(variables)].sort();
  return { text, ...(settings.length > 0 && { settings }), ...(isOff && { isOffByDefault: true }) };
}

/** The same for two conditions that hold together. One test may read other settings for another caller. */
export function identityOf({ text, answer, settings }: Condition): string {
  return JSON.stringify(answer ? [answer.question, answer.value, settings] : text);
}

/** Each text once, with nothing that only the compiler needs. */
export function forReaders(list: Condition[]): Condition[] {
  return [...new Map(list.map(condition => [condition.text, { ...condition, answer: undefined }])).values()];
}

/** What holds if any of the lists does. It is empty if one always does. */
export function eitherOf(lists: Condition[][]): Condition[] {
  const options = new Set(lists.map(list => list.map(identityOf).join()));
  const hasOpposite = ([only, ...rest]: Condition[]): boolean =>
    !!only?.answer &&
    rest.length === 0 &&
    options.has(identityOf({ ...only, answer: { ...only.answer, value: !only.answer.value } }));
  if (options.has('') || lists.some(hasOpposite)) return [];
  if (options.size === 1) return lists[0]!;
  const texts = [
    ...new Set(
      lists.map(list =>
        forReaders(list)
          .map(({ text }) => text)
          .join(' && '),
      ),
    ),
  ];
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
