// Tells where a break is what `check` asked for: the base has a finding at that place, and the head has not.
import { type Difference, type Match, namesIn } from '../../contract/changes.js';
import type { ContractItem } from '../../model/contract.js';
import { fromPointer } from '../../model/pointer.js';
import type { PartOf } from './compare-readings.js';

/** The kinds of change that the advice of a rule leads to. */
const CURES: [rule: RegExp, kind: RegExp][] = [
  [/^tool-(name|duplicate)$/, /^tool-renamed$/],
  [/^property-name$/, /^field-renamed$/],
  [/^(batch-uncapped|header-range)$/, /^limit-changed$/],
  [/^(coerce-boolean|field-untyped|field-unsatisfiable|array-items|header-type)$/, /^(type|values|parsing)-changed$/],
  [/^(required-mismatch|schema-empty|shape-drops-checks)$/, /^(required|type|parsing)-changed$/],
  [/^(default-invalid|header-default|update-)/, /^default-changed$/],
  [/^header-(name|misspelt|duplicate|unreachable)$/, /^header-changed$/],
  [/^hints-/, /^hint-changed$/],
];

function fieldsAt(pointer: string): string[] {
  const steps = fromPointer(pointer);
  return steps.filter((_, index) => steps[index - 1] === 'properties');
}

export function curedRule(
  { kind, path, ...rest }: Difference,
  { before, after }: Match,
  partOf: PartOf,
): string | undefined {
  /** Undefined where the side was not checked. A finding about a whole schema is about each of its fields. */
  const rulesAt = (item: ContractItem<unknown> | undefined, names: string[]): string[] | undefined =>
    partOf(item)?.code?.result.diagnostics.flatMap(finding => {
      const uses = [finding, ...(finding.alsoIn ?? [])].filter(({ tool }) => tool === item!.key);
      const isHere = uses.some(({ pointer }) => fieldsAt(pointer ?? '').every((name, index) => name === names[index]));
      return isHere ? finding.rule : [];
    });
  const names = namesIn(path);
  const left = rulesAt(after, kind === 'field-renamed' && 'to' in rest ? names.with(-1, rest.to) : names);
  const leadsHere = (rule: string): boolean => CURES.some(([rules, kinds]) => rules.test(rule) && kinds.test(kind));
  return left && rulesAt(before, names)?.find(rule => leadsHere(rule) && !left.includes(rule));
}
