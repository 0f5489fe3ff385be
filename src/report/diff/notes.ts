// The words for what is said of the comparison as a whole.
import type { DiffReport, Note, PlacedChange } from '../../contract/report.js';
import { BASELINE_FILE } from '../../project/baseline.js';
import { explainGap } from '../reasons.js';
import { plural } from '../terminal.js';
import { listText, type Quoting } from './quoting.js';

export const HOW_TO_ACCEPT = `If this is meant, run the command again with --update-baseline, and commit ${BASELINE_FILE}.`;

export function noteText(note: Note, { name, code }: Quoting): string {
  const all = (items: string[]): string => listText(items, 'conjunction');
  switch (note.code) {
    case 'installed':
      return `The base ran with ${all(note.packages.map(code))}, installed in a temporary folder without scripts.`;
    case 'not-installed':
      return `The base asks for ${all(note.packages.map(code))}, but ran with what is installed now, so what an upgrade itself changes is not shown. npm failed: ${code(note.cause)}.`;
    case 'files-missing':
      return `The base was read without these files, since git does not have them: ${all(note.files.map(name))}.`;
    case 'incomplete':
      return `${note.side === 'both' ? 'Both sides' : `The ${note.side}`} may list more than was found: ${code(explainGap(note.gap))}`;
    case 'not-compared':
      return `Not compared for ${plural(note.tools, 'tool')}, because the build could not evaluate it: ${listText(note.keys.map(name))}.`;
    case 'not-run':
      return `The base could not be run, so its code was read: ${code(note.cause)}`;
    case 'not-tried':
      return `Only the listed schemas were compared, since no calls could be tried on the real ones: ${code(note.cause)}`;
    case 'same-command':
      return "--server was also started in the base's folder. A command that runs no file from there shows no change.";
    case 'accepts-nothing':
      return `--accept ${name(note.name)} matches no breaking or risky change.`;
    case 'baseline-written':
      return `${note.file} accepts ${plural(note.count, 'change')}.`;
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

/** Each kind of safe change that is worth a count of its own, as one and as several. */
const COUNTED: [kind: RegExp, one: string, several: string][] = [
  [/^tool-added$/, 'new tool', 'new tools'],
  [/^prompt-added$/, 'new prompt', 'new prompts'],
  [/^(resource|template)-added$/, 'new resource', 'new resources'],
  [/^field-added$/, 'new field', 'new fields'],
  [/^instructions-added$/, 'new text of instructions', 'new texts of instructions'],
  [/^output-added$/, 'new output schema', 'new output schemas'],
  [/^output-opened$/, 'opened output', 'opened outputs'],
  [/^presence-changed$/, 'that is now always offered', 'that are now always offered'],
  [/^hint-changed$/, 'hint without effect', 'hints without effect'],
  [/^relaxed$/, 'wider input or narrower output', 'wider inputs or narrower outputs'],
  [/^reworded$/, 'reworded text', 'reworded texts'],
  [/^restated$/, 'schema written differently', 'schemas written differently'],
  [/./, 'other change', 'other changes'],
];

/** Safe changes as counts, with the names of what is new. */
export function foldedText(safe: PlacedChange[], quoting: Quoting): string {
  const counts = COUNTED.flatMap(row => {
    const own = safe.filter(({ kind }) => COUNTED.find(([kinds]) => kinds.test(kind)) === row);
    const names = own.flatMap(({ kind, name }) =>
      /^(tool|prompt|resource|template)-added$/.test(kind) ? quoting.name(name!) : [],
    );
    const named = names.length > 0 ? ` (${listText(names, 'conjunction')})` : '';
    return own.length > 0 ? `${own.length} ${row[own.length === 1 ? 1 : 2]}${named}` : [];
  });
  return `${counts.join('; ')}.`;
}
