// The words and the JSON of `verify`.
import { colors, plain, plural } from '../../report/terminal.js';
import type { Difference } from './compare.js';
import type { Cost, EntryReport, Verification } from './index.js';

/** Two timings of one server differ by about this much. */
const NOISE = 1.25;
const SHOWN_DIFFERENCES = 10;
const SHOWN_NAMES = 3;
const VALUE_CHARACTERS = 300;

export function isSame({ entries }: Verification): boolean {
  return entries.every(({ differences }) => differences.every(({ kind }) => kind !== 'real'));
}

export function asJson(verification: Verification): object {
  const { entries, bytesAdded } = verification;
  return {
    isSame: isSame(verification),
    differences: entries.flatMap(({ entry, differences }) => differences.map(one => ({ entry, ...one }))),
    requests: entries[0]!.requests,
    bytesAdded,
    entries: entries.map(entry => ({ ...entry, differences: undefined })),
  };
}

export function asText(verification: Verification): string {
  const { entries, bytesAdded, compiledBy } = verification;
  if (bytesAdded === 0 && isSame(verification))
    return 'There is nothing to gain: "apply" would change no file, since it finds no conversion to spare.';
  const costs = entries.flatMap(({ requests }) => [requests.list, requests.call]).filter(cost => cost !== null);
  const isGainless = costs.length > 0 && costs.every(cost => cost.plain < NOISE * cost.compiled);
  return [
    ...entries.flatMap(entry => [...entryLines(entry), '']),
    compiledBy === 'apply' && 'The folder was compiled already. It ran as it is, and with the edits of "apply" undone.',
    compiledBy === 'init' && 'The folder was built after "init". It ran as it is, and with MCP_AOT=off for plain.',
    `Compiling adds ${(bytesAdded / 1000).toFixed(1)} kB.${isGainless ? ' It makes no request of this server cheaper.' : ''}`,
    isSame(verification)
      ? colors.green('The compiled server answers as the plain one does.')
      : colors.red('The compiled server differs from the plain one.'),
  ]
    .filter(line => line !== false)
    .join('\n');
}

function entryLines({
  entry,
  servers,
  tools,
  calls,
  unvalidated,
  requests,
  buildsServer,
  differences,
}: EntryReport): string[] {
  const ofKind = (kind: Difference['kind']): Difference[] => differences.filter(one => one.kind === kind);
  const real = ofKind('real');
  const excused = (kind: Difference['kind'], cause: string): string[] =>
    ofKind(kind).length > 0 ? [`  ${cause}: ${some(ofKind(kind).map(subjectOf))}.`] : [];
  return [
    colors.bold(plain(entry)),
    `  Compared the lists, and ${plural(calls, 'call')} of ${plural(tools - unvalidated.length, 'tool')}${servers > 1 ? `, over ${servers} connections` : ''}.`,
    ...(unvalidated.length > 0
      ? [`  Not called, since only a handler would validate them: ${some(unvalidated)}.`]
      : []),
    ...excused('configured', 'Changed by the config'),
    ...excused('varies', 'Not the same on any two runs, plain or compiled'),
    ...real.slice(0, SHOWN_DIFFERENCES).flatMap(differenceLines),
    ...(real.length > SHOWN_DIFFERENCES
      ? ['', `  And ${real.length - SHOWN_DIFFERENCES} more, which --format json shows.`]
      : []),
    ...(requests.list || requests.call
      ? [
          '',
          `  ${(buildsServer ? 'CPU, with a new server each time' : 'CPU of a request').padEnd(32)}${'plain'.padStart(10)}${'compiled'.padStart(11)}`,
        ]
      : []),
    ...costLines('tools/list', requests.list),
    ...costLines('tools/call, up to the handler', requests.call),
  ];
}

function subjectOf({ in: method, name }: Difference): string {
  return name === undefined ? method : `${method} of ${JSON.stringify(name)}`;
}

function some(names: string[]): string {
  const more = names.length - SHOWN_NAMES;
  return plain(names.slice(0, SHOWN_NAMES).join(', ')) + (more > 0 ? ` and ${more} more` : '');
}

function differenceLines(difference: Difference): string[] {
  const { pointer, server, count } = difference;
  if (difference.in === 'start')
    return [
      '',
      `  ${colors.red('fails')} only when compiled`,
      ...String(difference.compiled)
        .split('\n')
        .map(line => `    ${plain(line)}`),
    ];
  const place = [
    subjectOf(difference),
    pointer && `at ${pointer}`,
    server > 1 && `from server ${server} on`,
    count > 1 && `and in ${count - 1} more`,
  ];
  const row = (label: string, value: unknown): string => {
    const text = JSON.stringify(value) ?? 'nothing';
    return `    ${label.padEnd(10)}${plain(text.length > VALUE_CHARACTERS ? `${text.slice(0, VALUE_CHARACTERS)}…` : text)}`;
  };
  return [
    '',
    `  ${colors.red('differs')} ${plain(place.filter(Boolean).join(', '))}`,
    ...(difference.arguments === undefined ? [] : [row('arguments', difference.arguments)]),
    row('plain', difference.plain),
    row('compiled', difference.compiled),
  ];
}

function costLines(request: string, cost: Cost | null): string[] {
  if (!cost) return [];
  const ratio = cost.plain / cost.compiled;
  const gain =
    ratio >= NOISE
      ? `${ratio.toFixed(1)}x faster`
      : ratio <= 1 / NOISE
        ? `${(1 / ratio).toFixed(1)}x slower`
        : 'no gain';
  const ms = (value: number): string => `${value.toFixed(2)} ms`;
  return [`  ${request.padEnd(32)}${ms(cost.plain).padStart(10)}${ms(cost.compiled).padStart(11)}   ${gain}`];
}
