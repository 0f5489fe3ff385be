// What each change means for a client, and how to make it compatibly.
import { type Change, pathText, type Shortfall } from '../../contract/changes.js';
import type { DiffReport, Note, PlacedChange } from '../../contract/report.js';
import { explainGap } from '../reasons.js';
import { plural } from '../terminal.js';

/** How a format shows users' text. */
export interface Quoting {
  name(text: string): string;
  code(text: string): string;
}

export const PLAIN_QUOTING: Quoting = { name: text => JSON.stringify(text), code: text => text };

export interface Wording {
  message: string;
  /** Absent for a safe change. */
  fix?: string;
}

type Sentences = [what: string, fix?: string];

const ALTERNATIVES = new Intl.ListFormat('en', { type: 'disjunction' });
const MAX_LISTED = 8;
const MAX_CHARACTERS = 400;

function shortened(text: string): string {
  return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}… (${text.length} characters)` : text;
}

function valueText(value: unknown, quoting: Quoting): string {
  return quoting.code(shortened(JSON.stringify(value)));
}

function listText(items: string[]): string {
  const more = items.length > MAX_LISTED ? [`${items.length - MAX_LISTED} more`] : [];
  return ALTERNATIVES.format([...items.slice(0, MAX_LISTED), ...more]);
}

export function wordingOf(change: PlacedChange, quoting: Quoting): Wording {
  const [what, fix] = sentencesOf(change, quoting);
  return { message: `${ownerOf(change, quoting)} ${what}`, fix: change.level === 'safe' ? undefined : fix };
}

function ownerOf({ subject, name, role, path = [], package: owner }: PlacedChange, quoting: Quoting): string {
  const where = owner === undefined ? '' : ` in ${quoting.name(owner)}`;
  if (name === undefined) return `A ${subject}${where}`;
  const whole = `${subject === 'tool' ? 'Tool' : 'Prompt'} ${quoting.name(name)}${where}`;
  const field = path.length > 0 ? ` ${quoting.name(pathText(path))}` : '';
  if (!role) return whole;
  return `${whole}: the ${subject === 'prompt' ? (field ? 'argument' : 'argument list') : role}${field}`;
}

function sentencesOf(change: Change, quoting: Quoting): Sentences {
  const value = (json: unknown): string => (json === undefined ? 'none' : valueText(json, quoting));
  const isInput = change.role === 'input';
  switch (change.kind) {
    case 'tool-added':
    case 'prompt-added':
    case 'field-added':
      return ['is new.'];
    case 'tool-removed':
    case 'prompt-removed':
      return ['is gone, so old calls fail.', 'Keep it for a release, and say in its description what replaces it.'];
    case 'tool-renamed':
    case 'prompt-renamed':
      return [
        `seems to be renamed to ${quoting.name(change.to)}, so old calls fail.`,
        'Register it under both names for a release.',
      ];
    case 'tool-unknown':
    case 'prompt-unknown':
      return [
        `could not be reached in ${change.sides.map(side => `the ${side}`).join(' or ')}, so its changes are unknown.`,
        'Run "mcp-aot list" to see why. An entry, or a saved list, may reach it.',
      ];
    case 'variants-changed':
      return ['has another number of definitions.', 'Compare the saved list of each configuration.'];
    case 'field-removed':
      return isInput
        ? [
            `is gone, so ${lossOf(change)}.`,
            'Keep it as an optional field, and say in its description that it is deprecated.',
          ]
        : ['is gone.', 'Keep sending it for a release.'];
    case 'field-renamed':
      return isInput
        ? [
            `seems to be renamed to ${quoting.name(change.to)}, so ${lossOf(change)}.`,
            'List both names as optional for a release, and read whichever is given.',
          ]
        : [
            `seems to be renamed to ${quoting.name(change.to)}, where old clients do not look for it.`,
            'Keep sending it under the old name.',
          ];
    case 'output-added':
      return ['has an output schema now.'];
    case 'output-removed':
      return [
        'has no output schema any more, and old clients refuse a result without structured content.',
        'Keep the schema, and keep returning structuredContent.',
      ];
    case 'undecided':
      return [
        'changed, in a schema that is invalid or too intricate to judge.',
        'Review the change yourself. "mcp-aot check" reports an invalid schema.',
      ];
    case 'relaxed':
      return [relaxation(change.was, isInput, quoting)];
    case 'reworded':
      return ['has new wording.'];
    case 'restated':
      return ['is written differently, which clients do not notice.'];
    case 'default-changed':
      return [
        `has another default: ${value(change.after)}, where it had ${value(change.before)}.`,
        'Calls that leave it out may behave differently. Keep the old default if they rely on it.',
      ];
    case 'header-changed':
      return change.after === undefined
        ? [`no longer needs the header ${value(change.before)}.`]
        : [
            `must now also come in the header ${value(change.after)}, which old clients do not send.`,
            'Put the new x-mcp-header on a new optional field.',
          ];
    case 'tasks-changed':
      return [
        `has taskSupport ${value(change.after)}, where it had ${value(change.before)}.`,
        'With "optional", both kinds of call work.',
      ];
    case 'hint-changed':
      return [
        `now has ${change.hint} ${value(change.after)}.`,
        'Clients decide by this hint when to ask the user. Make sure that it is meant, and announce it.',
      ];
    case 'metadata-changed':
      return [`has another ${quoting.name(change.key)}.`, 'Clients may act on it, so review the change yourself.'];
    default: {
      const [what, fix] = isInput ? narrowing(change, quoting) : widening(change, quoting);
      const doubt = change.example === undefined ? ' No example confirms a break, and no proof rules one out.' : '';
      return [what + doubt, fix];
    }
  }
}

function lossOf({ example }: Change): string {
  return example === undefined ? 'what old callers send in it is lost' : 'old calls fail';
}

const TYPE_NAMES: Record<string, string> = { null: 'null', array: 'an array', object: 'an object' };

/** The values that one side has and the other lacks. */
function valuesText(shortfall: Extract<Shortfall, { listed: string[] }>, quoting: Quoting): string {
  const { kind, listed } = shortfall;
  if (kind === 'type-changed') return listText(listed.map(type => TYPE_NAMES[type] ?? `a ${type}`));
  if (listed.length === 0) return kind === 'values-changed' ? 'a value that is not listed' : 'one of its forms';
  return `${kind === 'branch-changed' ? 'the form ' : ''}${listText(listed.map(text => quoting.code(shortened(text))))}`;
}

function constraintText(shortfall: Shortfall, quoting: Quoting): string {
  if ('limit' in shortfall) return `${shortfall.keyword}: ${shortfall.limit}`;
  if ('pattern' in shortfall) return `the pattern ${quoting.code(shortened(shortfall.pattern))}`;
  if ('format' in shortfall) return `the format ${quoting.name(shortfall.format)}`;
  return `the rule under ${'keyword' in shortfall ? shortfall.keyword : 'required'}`;
}

function narrowing(shortfall: Shortfall, quoting: Quoting): Sentences {
  if ('listed' in shortfall)
    return [
      `no longer accepts ${valuesText(shortfall, quoting)}.`,
      'Keep accepting it for a release, and convert it in the handler.',
    ];
  if (shortfall.kind === 'required-changed') return ['is now required.', 'Make it optional, or give it a default.'];
  if (shortfall.kind === 'field-forbidden')
    return ['is now refused.', 'Keep allowing what the schema does not list, and ignore it in the handler.'];
  return [
    `must now satisfy ${constraintText(shortfall, quoting)}.`,
    'Keep the old rule in the schema for a release, and adjust such values in the handler.',
  ];
}

function widening(shortfall: Shortfall, quoting: Quoting): Sentences {
  if ('listed' in shortfall)
    return [
      `may now be ${valuesText(shortfall, quoting)}, which old clients refuse.`,
      'List the wider schema one release before you send such results.',
    ];
  if (shortfall.kind === 'required-changed')
    return ['may now be missing, which old clients refuse.', 'Keep sending it, if only with an empty value.'];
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

function relaxation(was: Shortfall, isInput: boolean, quoting: Quoting): string {
  if ('listed' in was) return `${isInput ? 'now also accepts' : 'is no longer'} ${valuesText(was, quoting)}.`;
  if (was.kind === 'required-changed') return isInput ? 'is now optional.' : 'is now always there.';
  return `${isInput ? 'no longer has to satisfy' : 'now satisfies'} ${constraintText(was, quoting)}.`;
}

export function exampleLine({ role, example }: Change, quoting: Quoting): string | undefined {
  if (example === undefined) return undefined;
  const label = role === 'input' ? 'This call worked, and now fails' : 'Old clients refuse this result';
  return `${label}: ${valueText(example, quoting)}`;
}

export function noteText(note: Note, { name, code }: Quoting): string {
  switch (note.code) {
    case 'other-version':
      return note.used === undefined
        ? `The base asks for ${note.name} ${code(note.base)}, which is not installed.`
        : `The base asks for ${note.name} ${code(note.base)}, but both sides ran with the installed ${code(note.used)}. To see what the upgrade itself changes, compare with a list saved before it.`;
    case 'files-missing':
      return `The base was read without these files, since git does not have them: ${note.files.slice(0, MAX_LISTED).map(name).join(', ')}.`;
    case 'more-pages':
      return `${name(note.file)} is one page of a longer list, so a tool that it lacks is unknown.`;
    case 'incomplete':
      return `The ${note.side} may list more than was found: ${code(explainGap(note.gap))}`;
    case 'not-compared':
      return `Not compared for ${plural(note.tools, 'tool')}, because the build could not evaluate it: ${listText(note.keys.map(name))}.`;
    case 'accepts-nothing':
      return `--accept ${name(note.name)} matches no breaking or risky change.`;
  }
}

export function summaryText({ base, changes, summary }: DiffReport, quoting: Quoting): string {
  const { breaking, risky, safe, accepted, tokens, bump } = summary;
  const since = `since ${quoting.code(base)}`;
  if (changes.length === 0) return `No changes ${since}. The list costs about ${plural(tokens.head, 'token')}.`;
  const growth = tokens.head - tokens.base;
  const counts = `${breaking} breaking, ${risky} risky and ${safe} safe${accepted > 0 ? ` (${accepted} accepted)` : ''}`;
  const cost = `Tokens: ${tokens.base} → ${tokens.head} (${growth < 0 ? '' : '+'}${growth})`;
  return `${plural(changes.length, 'change')} ${since}: ${counts}. ${cost}. Version bump: ${bump}.`;
}
