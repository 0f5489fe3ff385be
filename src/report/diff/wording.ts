// What each change means for a client, and how to make it compatibly.
import { type Change, pathText, type Subject } from '../../contract/changes.js';
import type { PlacedChange } from '../../contract/report.js';
import { changedWords, listText, type Quoting, valueText } from './quoting.js';
import { narrowing, relaxation, type Sentences, widening } from './shortfalls.js';

export interface Wording {
  message: string;
  /** Absent for a safe change. */
  fix?: string;
}

const NOUNS: Record<Subject, string> = {
  tool: 'Tool',
  prompt: 'Prompt',
  resource: 'Resource',
  template: 'Resource template',
  instructions: 'The text of the instructions',
};
const TRAITS: Record<string, string> = {
  flags: "a regex's flags",
  coerce: 'coercion',
  refine: 'a refinement',
  transform: 'a transform or preprocess',
  pipe: 'a later step of a pipe',
};

export function wordingOf(change: PlacedChange, quoting: Quoting): Wording {
  const { part, what, fix } = clausesOf(change, quoting);
  return { message: `${ownerOf(change, quoting)}${part && `: ${part}`} ${what}`, fix };
}

/** `part` is the field or the schema, if the change is not to the whole. */
export function clausesOf(change: PlacedChange, quoting: Quoting): { part: string; what: string; fix?: string } {
  const { subject, role, path = [], level, cures } = change;
  const [what, fix] = sentencesOf(change, quoting);
  const shown = isAboutStrays(change) ? path.slice(0, -1) : path;
  const field = shown.length > 0 ? ` ${quoting.name(pathText(shown))}` : '';
  return {
    part: role ? `the ${subject === 'prompt' ? (field ? 'argument' : 'argument list') : role}${field}` : '',
    what: cures ? `${what} This is the cure that "mcp-aot check" asked for (${cures}).` : what,
    fix: level === 'safe' || cures ? undefined : fix,
  };
}

export function ownerOf({ subject, name, package: owner }: PlacedChange, quoting: Quoting): string {
  const where = owner === undefined ? '' : ` in ${quoting.name(owner)}`;
  if (subject === 'instructions') return NOUNS[subject] + where;
  return name === undefined
    ? `A ${NOUNS[subject].toLowerCase()}${where}`
    : `${NOUNS[subject]} ${quoting.name(name)}${where}`;
}

function isAboutStrays({ kind, role, path = [] }: Change): boolean {
  const last = path.at(-1);
  return kind === 'field-forbidden' && role === 'input' && typeof last === 'object' && last.any === 'field';
}

function sentencesOf(change: Change, quoting: Quoting): Sentences {
  return aboutWhole(change, quoting) ?? aboutEntry(change, quoting) ?? aboutSchema(change, quoting);
}

function aboutWhole(change: Change, quoting: Quoting): Sentences | undefined {
  const { kind, subject } = change;
  const requests = subject === 'tool' ? 'old calls' : 'old requests';
  if (kind === `${subject}-added`) return ['is new.'];
  if (kind === 'instructions-removed') return ['is gone.', 'Models relied on it. Keep it, unless that is meant.'];
  if (kind === `${subject}-removed`)
    return 'isDefined' in change
      ? [
          `is still in the code, but no server offers it any more, so ${requests} fail.`,
          'Register it again, or keep it enabled, for a release.',
        ]
      : [`is gone, so ${requests} fail.`, 'Keep it for a release, and say in its description what replaces it.'];
  if (kind === `${subject}-renamed` && 'to' in change)
    return subject === 'tool' || subject === 'prompt'
      ? [
          `seems to be renamed to ${quoting.name(change.to)}, so ${requests} fail.`,
          'Register it under both names for a release.',
        ]
      : [
          `has moved to ${quoting.name(change.to)}, so ${requests} fail.`,
          'Register it at both addresses for a release.',
        ];
  if ('sides' in change)
    return [
      `could not be reached in ${change.sides.map(side => `the ${side}`).join(' or ')}, so its changes are unknown.`,
      'Run "mcp-aot list" to see why. --run, or a saved list, may reach it.',
    ];
  if (kind === 'variants-changed')
    return ['has another number of definitions.', 'Compare the saved list of each configuration.'];
  if (change.kind !== 'presence-changed') return undefined;
  if (change.level === 'safe') return ['is now always offered.'];
  const conditions =
    listText(
      change.conditions.map(text => quoting.code(text)),
      'conjunction',
    ) || 'a condition';
  return [
    `now depends on ${conditions}, so ${change.level === 'breaking' ? 'a server with no settings lacks it' : 'some servers may lack it'}.`,
    'Offer it by default for a release, and announce the setting.',
  ];
}

function aboutEntry(change: Change, quoting: Quoting): Sentences | undefined {
  const value = (json: unknown): string => valueText(json, quoting);
  switch (change.kind) {
    case 'output-added':
      return ['has an output schema now.'];
    case 'output-removed':
      return [
        'has no output schema any more, and old clients refuse a result without structured content.',
        'Keep the schema, and keep returning structuredContent.',
      ];
    case 'reworded': {
      const { key, before = '', after = '' } = change;
      const isText = typeof before === 'string' && typeof after === 'string';
      const words = isText ? changedWords(before, after) : `${value(change.before)} → ${value(change.after)}`;
      const what = key === 'text' ? 'has new wording' : `has ${key.endsWith('s') ? 'other' : 'another'} ${key}`;
      return [words === '' ? `${what}, in white space only.` : `${what}: ${isText ? quoting.code(words) : words}`];
    }
    case 'description-removed': {
      const fields = change.fields && ` for ${listText(change.fields.map(name => quoting.name(name)))}`;
      return [
        `has no description any more${fields ?? ''}.`,
        'A model chooses and fills in by descriptions, so keep it.',
      ];
    }
    case 'tasks-changed':
      return [
        `has taskSupport ${value(change.after)}, where it had ${value(change.before)}.`,
        'With "optional", both kinds of call work.',
      ];
    case 'hint-changed':
      return [
        `now has ${change.hint} ${value(change.after)}${change.level === 'safe' ? ', which means nothing on a read-only tool' : ''}.`,
        'Clients decide by this hint when to ask the user. Make sure that it is meant, and announce it.',
      ];
    case 'metadata-changed':
      return [
        `has ${quoting.name(change.key)} ${value(change.after)}, where it had ${value(change.before)}.`,
        'Clients may act on it, so review the change yourself.',
      ];
    default:
      return undefined;
  }
}

function aboutSchema(change: Change, quoting: Quoting): Sentences {
  const value = (json: unknown): string => valueText(json, quoting);
  const isInput = change.role === 'input';
  switch (change.kind) {
    case 'field-added':
      return ['is new.'];
    case 'field-removed':
      return isInput
        ? [
            `is gone, ${lossOf(change)}.`,
            'Keep it as an optional field, and say in its description that it is deprecated.',
          ]
        : ['is gone.', 'Keep sending it for a release.'];
    case 'field-renamed':
      return isInput
        ? [
            `seems to be renamed to ${quoting.name(change.to)}, ${lossOf(change)}.`,
            'List both names as optional for a release, and read whichever is given.',
          ]
        : [
            `seems to be renamed to ${quoting.name(change.to)}, where old clients do not look for it.`,
            'Keep sending it under the old name.',
          ];
    case 'fields-unlisted':
      return ['no longer lists its fields, so a model cannot tell what to send.', 'Give it a schema that lists them.'];
    case 'output-opened':
      return ['now allows fields that it does not list. Old clients still refuse them, so add none in this release.'];
    case 'root-changed':
      return isInput
        ? ['has lost its root "type": "object", for which clients refuse the whole list.', 'Put it back.']
        : [
            `${change.isObject ? 'has become' : 'is no longer'} an object at its root, so clients of the 2025 revisions get it ${change.isObject ? 'without the { result } around it' : 'inside { result }, or refuse the list'}.`,
            'Keep the root as it was, or offer the new output under a new name.',
          ];
    case 'undecided':
      return [
        'changed, in a schema that is invalid or too intricate to judge.',
        'Review the change yourself. "mcp-aot check" reports an invalid schema.',
      ];
    case 'relaxed':
      return [relaxation(change.was, isInput, quoting)];
    case 'restated':
      return [
        change.overlooked
          ? overlookedText(change.overlooked, quoting)
          : 'is written differently, which clients do not notice.',
      ];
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
    case 'header-invalid':
      return [
        `has an invalid x-mcp-header, ${value(change.header)}, for which Streamable HTTP clients drop the tool.`,
        '"mcp-aot check" says what is wrong with it.',
      ];
    case 'parsing-changed':
      return parsingSentences(change);
    default:
      return shortfallSentences(change, quoting);
  }
}

function shortfallSentences(change: Change, quoting: Quoting): Sentences {
  const shortfall = change as Parameters<typeof narrowing>[0];
  const [what, fix] = (change.role === 'input' ? narrowing : widening)(shortfall, quoting);
  if (isAboutStrays(change)) return ['now refuses fields that it does not list.', fix];
  const isOpen = change.level === 'risky' && change.example === undefined && !change.effect;
  return [what + (isOpen ? ' No example confirms a break, and no proof rules one out.' : ''), fix];
}

function parsingSentences({ level, traits, effect }: Extract<Change, { kind: 'parsing-changed' }>): Sentences {
  if (level === 'safe') return ['is parsed differently only for a URL with white space in it.'];
  const cause =
    traits.length > 0
      ? ` (${listText(
          traits.map(name => TRAITS[name] ?? `.${name}()`),
          'conjunction',
        )})`
      : '';
  const unlisted = `which the list does not show${cause}.`;
  if (!effect)
    return [`is parsed differently, ${unlisted} No call that was tried shows a loss.`, 'Review the change yourself.'];
  if (effect.is === 'fails')
    return [
      `refuses a value that it took, ${unlisted}`,
      'Keep accepting it for a release, and convert it in the handler.',
    ];
  if (effect.is === 'dropped')
    return [`is now dropped, ${unlisted}`, 'Keep passing it on, with z.looseObject() or z.record(), for a release.'];
  return [`reaches the handler as another value, ${unlisted}`, 'Make sure that the handler does with it what it did.'];
}

function overlookedText(overlooked: string[], quoting: Quoting): string {
  const formats = overlooked.filter(name => name !== 'integer').map(name => quoting.name(name));
  const additions = [
    ...(overlooked.includes('integer') ? ['bounds, which refuse only integers beyond 2^53'] : []),
    ...(formats.length > 0 ? [`pattern for ${listText(formats, 'conjunction')}, which spells the format out`] : []),
  ];
  return `is now listed with zod's own ${additions.join(', and its ')}.`;
}

function lossOf({ example, effect }: Change): string {
  if (effect?.is === 'fails') return 'so old calls fail';
  if (effect?.is === 'dropped') return 'so what old callers send in it is now dropped';
  if (effect) return 'although the handler still gets what old callers send in it';
  // zod 3 lists an object as closed, and strips what it does not name.
  return example === undefined ? 'so what old callers send in it is lost' : 'so old calls fail, or lose it';
}

/** A call or a result that shows the change. Only what the live schemas did is told as a fact about the server. */
export function evidenceLine({ role, example, effect }: Change, quoting: Quoting): string | undefined {
  const value = (json: unknown): string => valueText(json, quoting);
  if (effect?.is === 'dropped') return `This call still succeeds, without that value: ${value(effect.call)}`;
  if (effect?.is === 'passes')
    return `The new list does not allow for this call, but it still succeeds: ${value(effect.call)}`;
  if (effect?.is === 'altered')
    return `For ${value(effect.call)} the handler gets ${value(effect.after)}, where it got ${value(effect.before)}.`;
  if (example === undefined) return undefined;
  if (role !== 'input') return `Old clients refuse this result: ${value(example)}`;
  return `${effect ? 'This call worked, and now fails' : 'The old schema accepts this call, and the new one does not'}: ${value(example)}`;
}
