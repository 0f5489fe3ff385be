// Holds the verdicts on a listed input against what the live schemas of both sides do, and adds what no list shows.
import type { Verdict } from '../../model/trials.js';
import { type Difference, type Effect, type Level, LEVELS, namesIn, startsWith, type Step } from '../changes.js';
import { canonical } from '../schema/parse.js';
import { isClaim, isRemoval, type Outcome } from './calls.js';
import { type Observation, observe } from './effects.js';
import { changedTraits, type Fields, keyOf } from './fields.js';

export interface Evidence {
  fields: Fields;
  outcomes: Outcome[];
  /** Whether the head's listed schema refuses a call. */
  isUnlisted(call: unknown): boolean;
}

const areRelated = (a: Step[], b: Step[]): boolean =>
  startsWith(namesIn(a), namesIn(b)) || startsWith(namesIn(b), namesIn(a));

export function judgeLive(differences: Difference[], evidence: Evidence): Difference[] {
  const observations = observe(evidence.outcomes, evidence.fields);
  const judged = differences.map(one => (isClaim(one) ? confirmed(one, evidence, observations) : one));
  const traits = changedTraits(evidence.fields, judged);
  const added: Difference[] = [];
  const isTold = (path: Step[], level: Level): boolean =>
    [...judged, ...added].some(
      one =>
        one.role === 'input' &&
        LEVELS.indexOf(one.level) <= LEVELS.indexOf(level) &&
        !/^(reworded|restated|description-removed)$/.test(one.kind) &&
        placesOf(one).some(own =>
          keyOf(own) === keyOf([]) ? keyOf(path) === keyOf([]) : startsWith(namesIn(path), namesIn(own)),
        ),
    );
  const add = (path: Step[], level: Level, shown?: Observation): void => {
    if (isTold(path, level)) return;
    const causes = traits.filter(changed => startsWith(namesIn(path), changed.path)).flatMap(({ names }) => names);
    added.push({
      kind: 'parsing-changed',
      role: 'input',
      level,
      path,
      traits: [...new Set(causes)],
      ...(shown && proofOf(shown)),
    });
  };
  const isOfVersions = (one: Observation): boolean => !traits.some(({ path }) => startsWith(namesIn(one.path), path));
  const rate = (one: Observation): Level => (isOnlySpace(one.effect) && isOfVersions(one) ? 'safe' : levelOf(one));
  for (const level of LEVELS)
    for (const one of observations) if (!one.isRepeat && rate(one) === level) add(one.path, level, one);
  for (const { path } of traits) if (!added.some(one => startsWith(namesIn(one.path), path))) add(path, 'risky');
  // "Clients do not notice" is no longer true.
  const isOutdated = ({ kind, role }: Difference): boolean =>
    added.length > 0 && kind === 'restated' && role === 'input';
  return [...judged.filter(one => !isOutdated(one)), ...added];
}

function placesOf(difference: Difference): Step[][] {
  const { path = [] } = difference;
  return difference.kind === 'field-renamed' ? [path, path.with(-1, difference.to)] : [path];
}

/** zod 4 takes white space out of a URL, which no practical caller puts in. */
function isOnlySpace(effect: Effect): boolean {
  const packed = (value: unknown): unknown => (typeof value === 'string' ? value.replace(/\s/g, '') : value);
  return (
    effect.is === 'altered' && URL.canParse(String(effect.after)) && packed(effect.before) === packed(effect.after)
  );
}

function levelOf({ outcome, effect }: Observation): Level {
  return outcome.isStray || effect.is === 'altered' ? 'risky' : 'breaking';
}

function proofOf({ outcome, effect }: Observation): Pick<Difference, 'example' | 'effect'> {
  return { example: effect.is === 'fails' ? outcome.value : undefined, effect };
}

/** A claim keeps its example only if the live schemas bear it out. Where they could not be asked, it stands. */
function confirmed(claim: Difference, evidence: Evidence, observations: Observation[]): Difference {
  const { path = [] } = claim;
  const isStray = claim.kind === 'field-forbidden' && claim.level === 'risky';
  const tried = callsAbout(claim, evidence, isStray);
  const places = placesOf(claim);
  const here = tried.flatMap(call =>
    observations.filter(one => one.outcome === call && places.some(own => areRelated(one.path, own))),
  );
  const [best] = ['fails', 'dropped', 'altered'].flatMap(is => here.filter(({ effect }) => effect.is === is));
  if (best) return { ...claim, ...proofOf(best), level: isStray ? 'risky' : levelOf(best) };
  if (tried.length === 0 || tried.some(({ base, head }) => base.is === 'unknown' || head.is === 'unknown'))
    return claim;
  const passing = tried.find(({ base, head }) => base.is === 'accepted' && head.is === 'accepted');
  // zod 3 lists an object as closed, and strips what it does not name.
  if (passing && isStray) return { kind: 'restated', level: 'safe', role: 'input', pointer: claim.pointer };
  if (passing) return { ...claim, level: 'risky', example: undefined, effect: { is: 'passes', call: passing.value } };
  const isRefusedHere = (verdict: Verdict): boolean =>
    verdict.is === 'refused' && verdict.issues.some(issue => areRelated(issue.path, path));
  // No whole call was found that the base takes, but the head may still refuse what the base had nothing against.
  const isNewlyRefused = !isStray && tried.some(({ base, head }) => isRefusedHere(head) && !isRefusedHere(base));
  return { ...claim, level: isRemoval(claim) || isNewlyRefused ? claim.level : 'risky', example: undefined };
}

/** The claim's own example first. The base may refuse that, so others follow which the new list refuses as well. */
function callsAbout(claim: Difference, evidence: Evidence, isStray: boolean): Outcome[] {
  const { path = [], example } = claim;
  const own = evidence.outcomes.filter(({ value }) => example !== undefined && canonical(value) === canonical(example));
  const isAbout = (call: Outcome): boolean => {
    if (!!call.isStray !== isStray) return false;
    if (isRemoval(claim)) return holds(call.value, path);
    const isPresent = claim.kind !== 'required-changed' || claim.choices !== undefined;
    return keyOf(call.path) === keyOf(path) && holds(call.value, path) === isPresent && evidence.isUnlisted(call.value);
  };
  return own.some(({ base }) => base.is === 'accepted') ? own : [...own, ...evidence.outcomes.filter(isAbout)];
}

function holds(value: unknown, [step, ...rest]: Step[]): boolean {
  if (step === undefined) return value !== undefined;
  if (typeof value !== 'object' || value === null) return false;
  const inside = Object.entries(value).filter(([key]) => typeof step === 'object' || key === String(step));
  return inside.some(([, part]) => holds(part, rest));
}
