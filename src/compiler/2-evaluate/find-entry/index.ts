// Finds an entry by trial: it runs each likely program, and invents the settings that the program misses.
import { LISTS } from '../../../model/contract.js';
import { UserError } from '../../../model/errors.js';
import type { Entry } from '../../../project/config.js';
import type { Project } from '../../../project/project.js';
import { entryLabel, type Trial, tryEntry } from '../entries.js';
import type { Overlay } from '../job.js';
import { candidatesIn } from './candidates.js';
import { nextAttempts } from './next-attempt.js';
import { isCredential, valuesFor } from './values.js';

const MOST_PROGRAMS = 5;
const MOST_ATTEMPTS = 12;

export interface Search {
  project: Project;
  overlay: Overlay;
  /** What the user has set for the program. */
  given: Pick<Entry, 'args' | 'env'>;
  onProgress?: (step: string) => void;
}

type Attempt = Trial & { entry: Entry };

export function programsOf(project: Project): Entry[] {
  const { declared, stdio, exported } = candidatesIn(project);
  const distinct = (entries: Entry[]): Entry[] => [...new Map(entries.map(one => [JSON.stringify(one), one])).values()];
  return [...distinct([...declared, ...stdio]).slice(0, MOST_PROGRAMS), ...exported];
}

/** One entry, and a second where credentials that the server can do without make it list other tools. */
export async function findEntries(programs: Entry[], search: Search): Promise<Entry[]> {
  const failed: Attempt[] = [];
  for (const program of programs) {
    const { args, env } = search.given;
    const attempt = await withInventedSettings(
      { ...program, args: args.length > 0 ? args : program.args, env },
      search,
    );
    if (hasListed(attempt)) return [attempt.entry, ...(await withCredentials(attempt, search))];
    failed.push(attempt);
  }
  // A server that answers may rightly have nothing to offer, or a schema that `check` can explain.
  const answered = failed.find(({ listed }) => listed);
  if (answered) return [answered.entry];
  throw new UserError(explainFailure(failed));
}

function hasListed({ listed }: Trial): boolean {
  return !!listed && listed.failures.tools === undefined && LISTS.some(list => listed[list].length > 0);
}

async function attemptAt(entry: Entry, { project, overlay, onProgress }: Search): Promise<Attempt> {
  onProgress?.(`Trying ${entryLabel(entry)}`);
  return { entry, ...(await tryEntry(project, entry, overlay)) };
}

/** Keeps each change that gets the program further, and drops one that makes no difference. */
async function withInventedSettings(first: Entry, search: Search): Promise<Attempt> {
  const tried = new Set([JSON.stringify(first)]);
  let best = await attemptAt(first, search);
  while (!hasListed(best) && tried.size < MOST_ATTEMPTS) {
    const isOpen = (entry: Entry): boolean =>
      !tried.has(JSON.stringify(entry)) &&
      Object.entries(search.given.env).every(([name, value]) => entry.env[name] === value);
    const next = nextAttempts(best.entry, best, name => mentions(search.project, name)).find(isOpen);
    if (!next) break;
    tried.add(JSON.stringify(next));
    const attempt = await attemptAt(next, search);
    if (hasListed(attempt) || isProgress(best, attempt)) best = attempt;
  }
  return best;
}

function isProgress(before: Attempt, after: Attempt): boolean {
  if (before.listed && !after.listed) return false;
  // A time or a process id would change the digits.
  const said = ({ output, failure, listed }: Trial): string =>
    JSON.stringify([output, failure, listed?.failures]).replace(/\d+/g, '');
  const changed = Object.keys(after.entry.env).filter(name => after.entry.env[name] !== before.entry.env[name]);
  return (
    said(after) !== said(before) ||
    after.missed.some(name => !before.missed.includes(name)) ||
    // It may go on asking for a variable until the value has the right form.
    changed.some(name => before.output.includes(name))
  );
}

async function withCredentials({ entry, missed, listed }: Attempt, search: Search): Promise<Entry[]> {
  const names = missed.filter(name => isCredential(name) && mentions(search.project, name));
  if (names.length === 0) return [];
  const env = { ...entry.env, ...Object.fromEntries(names.map(name => [name, valuesFor(name, '')[0]!])) };
  const other = await attemptAt({ ...entry, env }, search);
  const known = new Set(listed!.tools.map(({ name }) => name));
  return hasListed(other) && other.listed!.tools.some(({ name }) => !known.has(name)) ? [other.entry] : [];
}

function mentions(project: Project, variable: string): boolean {
  return project.sources.some(file => project.read(file).includes(variable));
}

function explainFailure([first, ...others]: Attempt[]): string {
  const { entry, failure } = first!;
  const settings = [...Object.keys(entry.env), ...entry.args];
  const labels = new Set(others.map(other => entryLabel(other.entry)));
  labels.delete(entryLabel(entry));
  return [
    `--run could not get a list. ${failure}`,
    ...(settings.length > 0 ? [`It was given: ${settings.join(' ')}`] : []),
    ...(labels.size > 0 ? [`These did no better: ${[...labels].join(', ')}`] : []),
    'An entry has no network, and can start no other program. If the server needs only a setting, add --env NAME=value or --arg=value. Otherwise ask it with --server "<command>" or --url <address>.',
  ].join('\n');
}
