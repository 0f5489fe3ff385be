// One tool may be met more than once: at a wrapper and at its caller, by its shape, or in an arm that cannot be taken.
import path from 'node:path';
import type { ListedTool, Registration } from '../../../model/catalog.js';
import { VARIES } from '../../../model/inspection.js';
import { isJsonObject } from '../../../model/json.js';
import type { Context } from './machine.js';

export interface Candidate {
  registration: Registration;
  /** What the schema's own `~standard.jsonSchema` had a converter do. */
  conversions: Registration[];
  context?: Context;
  isByShape?: boolean;
  /** Set where it was reached through a call that is a site itself, such as that of a wrapper named `registerTool`. */
  isThroughSite?: boolean;
  usesPath?: boolean;
}

const isSound = ({ registration }: Candidate): boolean =>
  !registration.unreached && !registration.schemas.some(({ failure }) => failure);

const isAbsent = ({ registration }: Candidate): boolean => registration.presence === 'absent';
const rankOf = ({ registration }: Candidate): number =>
  [undefined, 'conditional', 'absent'].indexOf(registration.presence);

export function reconcile(all: Candidate[]): Candidate[] {
  const wrappers = new Set(
    all.filter(({ isThroughSite }) => isThroughSite).map(({ registration }) => registration.site),
  );
  const followed = new Set(
    all
      .filter(each => !each.isByShape && !each.registration.unreached && !isAbsent(each))
      .map(({ registration }) => registration.name),
  );
  const groups = new Map<string, Candidate[]>();
  for (const candidate of withRenamed(all)) {
    const { kind, name, location, site, isUncounted } = candidate.registration;
    if (candidate.isByShape ? name !== undefined && followed.has(name) : isUncounted && wrappers.has(site)) continue;
    const key = JSON.stringify([kind, name, location]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(candidate);
  }
  // Of equal forms the first is kept, and one caller that reaches a form is enough.
  return [...groups.values()].flatMap(group => chooseAmong(group.sort((a, b) => rankOf(a) - rankOf(b))));
}

/** A wrapper is matched by its method's name. So where it passes another name on, either may be the one that is listed. */
function withRenamed(all: Candidate[]): Candidate[] {
  const placeOf = ({ registration }: Candidate): string => JSON.stringify([registration.kind, registration.location]);
  const passedOn = new Map<string, Set<string>>();
  for (const each of all.filter(one => one.isThroughSite && isSound(one) && !isAbsent(one) && one.registration.name))
    passedOn.set(placeOf(each), (passedOn.get(placeOf(each)) ?? new Set<string>()).add(each.registration.name!));
  if (passedOn.size === 0) return all;
  return all.map(candidate => {
    const { name, conditions = [] } = candidate.registration;
    if (name === undefined || isAbsent(candidate) || passedOn.get(placeOf(candidate))?.has(name) !== false)
      return candidate;
    const doubt = { text: 'whether a wrapper gives it another name' };
    return {
      ...candidate,
      registration: { ...candidate.registration, presence: 'conditional', conditions: [...conditions, doubt] },
    };
  });
}

function chooseAmong(group: Candidate[]): Candidate[] {
  // An arm that throws is one in which the server does not get as far as this tool.
  const possible = group.filter(
    ({ registration }) =>
      !(registration.isAlternative && registration.unreached?.code === 'threw' && group.some(isSound)),
  );
  const direct = possible.filter(({ isThroughSite }) => !isThroughSite);
  const wrapped = possible.filter(each => each.isThroughSite && (!isAbsent(each) || direct.every(isAbsent)));
  if (direct.length === 0 || wrapped.length === 0) return direct.length === 0 ? wrapped : direct;
  if (!direct.some(isSound) && wrapped.some(isSound)) return wrapped;
  const schemasOf = ({ registration }: Candidate): string =>
    JSON.stringify(registration.schemas.map(({ json }) => json));
  const known = new Set(direct.map(schemasOf));
  const changed = wrapped.filter(candidate => isSound(candidate) && !known.has(schemasOf(candidate)));
  // The wrapper's own conditions come on top of those at the call.
  const { presence, conditions } = wrapped[0]!.registration;
  return [...direct, ...changed].map(({ registration, ...rest }) => ({
    ...rest,
    registration: {
      ...registration,
      ...(changed.length > 0 && { isAlternative: true }),
      ...(presence === 'conditional' && registration.presence !== 'absent' && { presence, conditions }),
    },
  }));
}

/** What was made from `import.meta` or `__dirname` holds for this machine alone, and may name its user. */
export function withoutPaths(registration: Registration, root: string): Registration {
  const [drive, top] = root.split(path.sep);
  const marks = [`${drive}${path.sep}${top}`, `/${encodeURI(top!)}`];
  const isPath = (text: string): boolean => text === path.basename(root) || marks.some(mark => text.includes(mark));
  const hide = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(hide);
    if (isJsonObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, child]) => [hide(key), hide(child)]));
    return typeof value === 'string' && isPath(value) ? VARIES : value;
  };
  const schemas = registration.schemas.map(schema => {
    const isClean = schema.json === undefined || JSON.stringify(hide(JSON.parse(schema.json))) === schema.json;
    return isClean ? schema : { ...schema, varies: true, uncompiled: { code: 'varies' as const } };
  });
  return { ...registration, schemas, listing: hide(registration.listing) as ListedTool | undefined };
}
