// A contract as `list --format mcp` saves it: each list as on the wire. saved-contract.ts reads it back.
import { type Contract, type ContractItem, formsOfEach, LISTS } from '../model/contract.js';
import type { JsonObject } from '../model/json.js';
import { hidesTools } from '../model/reasons.js';

/** Marks a file in which one name may have several forms. */
export const FORMAT = 1;

/** The contracts of a workspace's packages become one. It holds no places, so it changes only when they do. */
export function wireForm(contracts: Contract[]): JsonObject {
  const present = [...LISTS, 'instructions' as const].filter(list => contracts.some(contract => contract[list]));
  const byList = (describe: (items: ContractItem<unknown>[]) => unknown): JsonObject =>
    Object.fromEntries(
      present.map(list => [
        list,
        describe(contracts.flatMap((contract): ContractItem<unknown>[] => contract[list] ?? [])),
      ]),
    );
  const { instructions, ...lists } = byList(definitionsOf);
  const { tools: members, ...membersOf } = byList(unknownMembers);
  const gaps = contracts.flatMap(contract => contract.gaps);
  const unknown = filled({
    total: gaps.some(hidesTools) || contracts.some(({ tools }) => tools.some(({ key }) => key === undefined)),
    listHandler: gaps.some(({ code }) => code === 'list-replaced' || code === 'saved-before-handler'),
    ...byList(unknownKeys),
    members,
    membersOf: filled(membersOf),
  });
  // A comparison must not take what such a list lacks for removed.
  const partial = LISTS.filter(list => list !== 'tools').filter(
    list =>
      gaps.some(gap => gap.code === 'list-failed' && gap.list === list) ||
      contracts.some(contract => contract[list]?.some(({ key }) => key === undefined)),
  );
  const hasForms = LISTS.some(list => {
    const items = contracts.flatMap((contract): ContractItem<unknown>[] => contract[list] ?? []);
    return formsOfEach(items).some(forms => definitionsOf(forms).length > 1 && !forms.every(isAsSent));
  });
  return {
    ...(hasForms && { format: FORMAT }),
    ...lists,
    instructions: (instructions as string[] | undefined)?.[0],
    conditional: filled(byList(conditionsOf)),
    unknown: filled({ ...unknown, restOf: partial }),
  };
}

/** Only a server's own list can hold one entry twice. */
function isAsSent({ registration, presence }: ContractItem<unknown>): boolean {
  return !registration && presence === 'always';
}

function definitionsOf(items: ContractItem<unknown>[]): unknown[] {
  const known = items.filter(({ key, definition }) => key !== undefined && definition !== undefined);
  const identityOf = (item: ContractItem<unknown>): unknown =>
    isAsSent(item) ? item : JSON.stringify(item.definition);
  return [...new Map(known.map(item => [identityOf(item), item.definition])).values()];
}

function unknownKeys(items: ContractItem<unknown>[]): string[] {
  return [...new Set(items.flatMap(({ key, definition }) => (definition === undefined ? (key ?? []) : [])))];
}

function unknownMembers(items: ContractItem<unknown>[]): JsonObject | undefined {
  return byKey(items, forms => {
    const members = new Set(forms.flatMap(form => (form.definition === undefined ? [] : (form.unknownKeys ?? []))));
    return members.size > 0 ? [...members] : undefined;
  });
}

function conditionsOf(items: ContractItem<unknown>[]): JsonObject | undefined {
  return byKey(items, forms => {
    if (forms.some(({ presence }) => presence === 'always')) return undefined;
    const conditions = forms.flatMap(form => form.conditions ?? []);
    return [...new Map(conditions.map(condition => [condition.text, condition])).values()];
  });
}

function byKey(
  items: ContractItem<unknown>[],
  describe: (forms: ContractItem<unknown>[]) => unknown,
): JsonObject | undefined {
  const entries = formsOfEach(items)
    .map(forms => [forms[0]!.key, describe(forms)] as const)
    .filter((entry): entry is [string, unknown] => entry[0] !== undefined && entry[1] !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Without the members that say nothing. Undefined if none is left. */
function filled(object: JsonObject): JsonObject | undefined {
  const entries = Object.entries(object).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
