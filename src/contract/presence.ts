// Judges a change of the conditions under which a server offers something.
import type { Condition, Contract, ContractItem } from '../model/contract.js';
import type { Difference, Side } from './changes.js';

type Forms = ContractItem<unknown>[];

const isAlways = (forms: Forms): boolean => forms.some(({ presence }) => presence === 'always');
const conditionsOf = (forms: Forms): Condition[] => forms.flatMap(({ conditions = [] }) => conditions);
/** A formatter or a compiler may respell a test. */
const spellingOf = ({ text }: Condition): string => text.replace(/\s+/g, '').replaceAll("'", '"');

export function comparePresence(old: Forms, now: Forms, { base, head }: Record<Side, Contract>): Difference[] {
  if (old.length === 0 || now.length === 0) return [];
  // Only code tells that no configuration lacks it.
  if (isAlways(now))
    return isAlways(old) || head.source !== 'code' ? [] : [{ kind: 'presence-changed', level: 'safe', conditions: [] }];
  const known = new Set(conditionsOf(isAlways(old) ? [] : old).map(spellingOf));
  const added = conditionsOf(now).filter(condition => !known.has(spellingOf(condition)));
  if (!isAlways(old) && added.length === 0) return [];
  const isOff = (forms: Forms): boolean =>
    forms.every(({ conditions }) => conditions?.some(({ isOffByDefault }) => isOffByDefault));
  const level = base.source === 'code' && isOff(now) && !isOff(old) ? 'breaking' : 'risky';
  return [{ kind: 'presence-changed', level, conditions: [...new Set(added.map(({ text }) => text))] }];
}
