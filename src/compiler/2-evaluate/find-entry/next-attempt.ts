// What to change after a program has failed to list its tools, judged by what it looked for and what it printed.
import type { Entry } from '../../../project/config.js';
import type { Trial } from '../entries.js';
import { isCredential, isLikelyRequired, valuesFor } from './values.js';

const VARIABLE = /\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g;
const COMPLAINT = /requir|missing|must|provide|specify|need|not (set|enough)|invalid/i;
/** Error codes look like variables. */
const ERROR_CODE = /^(ERR|UND_ERR|MODULE_NOT|EAI)_/;

/** The changes that may help, the likeliest first. `isOwn` tells the project's variables from those of its libraries. */
export function nextAttempts(entry: Entry, trial: Trial, isOwn: (variable: string) => boolean): Entry[] {
  const said = [trial.output, trial.failure, trial.listed?.failures.tools].join('\n');
  const words = new Set(said.match(/\w+/g));
  const missed = [...new Set(trial.missed)];
  const withVariables = (names: string[]): Entry[] => {
    const added = names.filter(name => !Object.hasOwn(entry.env, name)).map(name => [name, valuesFor(name, said)[0]!]);
    return added.length > 0 ? [{ ...entry, env: { ...entry.env, ...Object.fromEntries(added) } }] : [];
  };
  const complaints = said.split('\n').filter(line => COMPLAINT.test(line));
  const namedAndMissed = missed.filter(name => words.has(name) && name === name.toUpperCase());
  const named = (lines: string[]): string[] =>
    (lines.join('\n').match(VARIABLE) ?? []).filter(name => !ERROR_CODE.test(name));
  return [
    ...withVariables(namedAndMissed.filter(isLikelyRequired)),
    ...withVariables(named(complaints)),
    ...(entry.export === undefined ? withArguments(entry, said, complaints) : []),
    ...withOtherValues(entry, said, name => words.has(name) || isSpelledOut(name, complaints)),
    ...withVariables(missed.filter(isLikelyRequired).filter(isOwn)),
    ...withVariables(missed.filter(isLikelyRequired).filter(isCredential)),
    ...withVariables(missed.filter(name => /TRANSPORT/.test(name))),
    ...withVariables(namedAndMissed),
    ...withVariables(named([said]).filter(isLikelyRequired)),
  ];
}

/** A variable that is named although it is set may have the wrong form. */
function withOtherValues(entry: Entry, said: string, isNamed: (variable: string) => boolean): Entry[] {
  return Object.entries(entry.env).flatMap(([name, value]) => {
    const values = valuesFor(name, said);
    const next = isNamed(name) && values.includes(value) && values[values.indexOf(value) + 1];
    return next ? [{ ...entry, env: { ...entry.env, [name]: next } }] : [];
  });
}

/** As `META_ACCESS_TOKEN` is in "Invalid access token". */
function isSpelledOut(variable: string, complaints: string[]): boolean {
  const ending = variable.toLowerCase().split('_').slice(-2).join(' ');
  return complaints.some(line => line.toLowerCase().includes(ending));
}

function withArguments(entry: Entry, said: string, complaints: string[]): Entry[] {
  const isNew = (argument: string): boolean => !entry.args.some(given => String(given).split('=')[0] === argument);
  const flags = complaints.flatMap(line => [
    ...(line.match(/--[a-z][\w-]+/gi) ?? []),
    // yargs leaves the dashes out.
    ...(/required arguments?: ([\w-]+(?:, [\w-]+)*)/i.exec(line)?.[1]!.split(', ') ?? []).map(name => `--${name}`),
  ]);
  const required = [...new Set(flags)].filter(flag => isNew(flag) && !['--help', '--version'].includes(flag));
  const subcommand = ['stdio', 'serve', 'start', 'run', 'mcp'].find(word =>
    new RegExp(`^\\s+(?:\\S+ )?${word}(?: [[<]|  |$)`, 'm').test(said),
  );
  const about = complaints.find(line => /argument|usage/i.test(line)) ?? /^usage:.*<.*/im.exec(said)?.[0];
  const lists = [
    ...(subcommand && isNew(subcommand) && entry.args.length === 0 ? [[subcommand]] : []),
    ...(required.length > 0 ? [required.flatMap(flag => [flag, valuesFor(flag, said)[0]!])] : []),
    ...(said.includes('--stdio') && isNew('--stdio') ? [['--stdio']] : []),
    ...(/--transport\b/.test(said) && isNew('--transport') ? [['--transport', 'stdio']] : []),
    ...(about ? positionalFor(about).map(value => [value]) : []).filter(([value]) => isNew(value!)),
  ];
  return lists.map(added => ({ ...entry, args: [...entry.args, ...added] }));
}

function positionalFor(complaint: string): string[] {
  const subject = /ur[li]|connection/i.test(complaint) ? 'URL' : /dir|path|folder/i.test(complaint) ? 'DIR' : 'NAME';
  return valuesFor(`${complaint}_${subject}`, complaint).slice(0, 1);
}
