// The words for a value that one side's schema accepts and the other's does not.
import type { Shortfall } from '../../contract/changes.js';
import { listText, type Quoting, shortened } from './quoting.js';

export type Sentences = [what: string, fix?: string];

const PATTERN_CHARACTERS = 100;
const TYPE_NAMES: Record<string, string> = { null: 'null', array: 'an array', object: 'an object' };

/** The values that one side has and the other lacks. */
function valuesText(shortfall: Extract<Shortfall, { listed: string[] }>, quoting: Quoting): string {
  const { kind, listed } = shortfall;
  if (kind === 'type-changed') return listText(listed.map(type => TYPE_NAMES[type] ?? `a ${type}`));
  if (listed.length === 0) return kind === 'values-changed' ? 'a value that is not listed' : 'one of its forms';
  return `${kind === 'branch-changed' ? 'the form ' : ''}${listText(listed.map(text => quoting.code(shortened(text))))}`;
}

function choicesText(choices: string[][], quoting: Quoting): string {
  return listText(choices.map(names => names.map(name => quoting.name(name)).join(' with ')));
}

function constraintText(shortfall: Shortfall, quoting: Quoting): string {
  if ('limit' in shortfall) return `${shortfall.keyword}: ${shortfall.limit}`;
  if ('pattern' in shortfall) return `the pattern ${quoting.code(shortened(shortfall.pattern, PATTERN_CHARACTERS))}`;
  if ('format' in shortfall) return `the format ${quoting.name(shortfall.format)}`;
  return `the rule under ${'keyword' in shortfall ? shortfall.keyword : 'required'}`;
}

export function narrowing(shortfall: Shortfall, quoting: Quoting): Sentences {
  if ('listed' in shortfall)
    return [
      `no longer accepts ${valuesText(shortfall, quoting)}.`,
      'Keep accepting it for a release, and convert it in the handler.',
    ];
  if (shortfall.kind === 'required-changed')
    return shortfall.choices
      ? [`now needs ${choicesText(shortfall.choices, quoting)}.`, 'Keep accepting a call without them for a release.']
      : ['is now required.', 'Make it optional, or give it a default.'];
  if (shortfall.kind === 'field-forbidden')
    return ['is now refused.', 'Keep allowing what the schema does not list, and ignore it in the handler.'];
  return [
    `must now satisfy ${constraintText(shortfall, quoting)}.`,
    'Keep the old rule in the schema for a release, and adjust such values in the handler.',
  ];
}

export function widening(shortfall: Shortfall, quoting: Quoting): Sentences {
  if ('listed' in shortfall)
    return [
      `may now be ${valuesText(shortfall, quoting)}, which old clients refuse.`,
      'List the wider schema one release before you send such results.',
    ];
  if (shortfall.kind === 'required-changed')
    return [
      `may now ${shortfall.choices ? `come without ${choicesText(shortfall.choices, quoting)}` : 'be missing'}, which old clients refuse.`,
      'Keep sending it, if only with an empty value.',
    ];
  if (shortfall.kind === 'field-forbidden')
    return [
      'is new, and the old schema allows nothing but what it lists.',
      'First release an open output, with z.looseObject() or "portable": { "openOutputs": true }. Add to it later.',
    ];
  return [
    `no longer satisfies ${constraintText(shortfall, quoting)}, which old clients check.`,
    'List the wider schema one release before you send such results.',
  ];
}

export function relaxation(was: Shortfall, isInput: boolean, quoting: Quoting): string {
  if ('listed' in was) return `${isInput ? 'now also accepts' : 'is no longer'} ${valuesText(was, quoting)}.`;
  if (was.kind === 'required-changed' && was.choices)
    return `${isInput ? 'no longer needs' : 'now always has'} ${choicesText(was.choices, quoting)}.`;
  if (was.kind === 'required-changed') return isInput ? 'is now optional.' : 'is now always there.';
  return `${isInput ? 'no longer has to satisfy' : 'now satisfies'} ${constraintText(was, quoting)}.`;
}
