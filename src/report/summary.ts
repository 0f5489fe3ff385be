import { NOUNS, type Unknown } from '../model/contract.js';
import type { Summary } from '../model/summary.js';
import { explainGap } from './reasons.js';
import { plural, plain } from './terminal.js';

const GAPS_SHOWN = 3;

export function summaryLine(summary: Summary, done: 'compiled' | 'checked'): string {
  const verb = summary.isHandWritten && summary.others.total === 0 ? 'checked' : done;
  const { tools, others, errors, warnings, isTotalKnown = true, gaps = [], unknown = [], tokensSaved = 0 } = summary;
  const missed = tools.total - tools[verb];
  const parts = [
    tools.total > 0 || others.total === 0 || !isTotalKnown
      ? `${tools[verb]} of ${isTotalKnown ? plural(tools.total, 'tool') : 'an unknown number of tools'}`
      : 'no tool',
    others.total > 0
      ? `${others[verb]} of ${plural(others.total, 'other schema')} (prompts, elicitations, converter calls)`
      : undefined,
  ];
  const rest =
    missed > 0 && verb === 'checked' && isTotalKnown ? `; ${plural(missed, 'tool')} could not be reached` : '';
  const counts = `${plural(errors, 'error')}, ${plural(warnings, 'warning')}`;
  const hidden = gaps.length - GAPS_SHOWN;
  return [
    `${verb === 'compiled' ? 'Compiled' : 'Checked'} ${parts.filter(Boolean).join(' and ')}${rest}. ${counts}.`,
    ...(tokensSaved > 0 ? [`The "compact" rewrite saved about ${plural(tokensSaved, 'token')}.`] : []),
    ...gaps.slice(0, GAPS_SHOWN).map(gap => plain(explainGap(gap))),
    ...(hidden > 0 ? [`"--format json" lists ${hidden} more of these.`] : []),
    ...(verb === 'checked' ? explainUnknown(unknown).map(plain) : []),
  ].join(' ');
}

/** One sentence, or none. */
export function explainUnknown(unknown: Unknown[]): string[] {
  const parts = unknown.map(({ list, key, members }) => {
    if (list === 'instructions') return 'the instructions';
    const subject = key === undefined ? `a ${NOUNS[list]}` : `${NOUNS[list]} ${JSON.stringify(key)}`;
    return members ? `the ${members.join(' and ')} of ${subject}` : subject;
  });
  return parts.length > 0 ? [`Known only at run time: ${someOf(parts, GAPS_SHOWN)}.`] : [];
}

export function someOf(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? `, and ${names.length - most} more` : '');
}
