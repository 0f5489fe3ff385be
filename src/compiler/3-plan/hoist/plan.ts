// Decides which schemas move to the top of their files. verdict.ts has the rule.
import type { SiteCall } from '../../../model/facts.js';
import type { Hoisting, TakenBack, Throwing } from '../../../model/hoisting.js';
import type { Refusal } from '../../../model/refusals.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached } from '../../../program/cached.js';
import { withinStack } from '../../../program/parse.js';
import { findCandidates } from './candidates.js';
import { Constants } from './constants/index.js';
import { type Hoist, planFile } from './file-plan.js';
import { Placement } from './placement.js';
import { verdictOn } from './verdict.js';

export interface HoistOptions {
  throwing?: Throwing;
  takenBack?: TakenBack;
}

export function planHoisting(analysis: Analysis, sites: SiteCall[], options: HoistOptions = {}): Hoisting {
  return withinStack('A schema', () => plan(analysis, sites, options));
}

function plan(analysis: Analysis, sites: SiteCall[], { throwing = new Set(), takenBack }: HoistOptions): Hoisting {
  const { program } = analysis;
  const placement = new Placement(analysis);
  const constants = new Constants(analysis);
  const hoists = new Map<string, Hoist[]>();
  const staying: Hoisting['staying'] = [];
  for (const candidate of findCandidates(analysis, sites).sort((a, b) => a.node.pos - b.node.pos)) {
    const { node, owner } = candidate;
    const file = program.fileOf(node);
    const where = { location: program.locate(node), name: owner };
    const verdict = verdictOn(constants, node);
    if ('refusal' in verdict) {
      staying.push({ ...where, ...verdict });
      continue;
    }
    const position =
      whyThrowing(owner, throwing) ??
      takenBack?.get(file)?.get(node.getStart()) ??
      placement.of([node, ...verdict.locals]);
    if (typeof position === 'number') cached(hoists, file, () => []).push({ ...candidate, ...verdict, position });
    else staying.push({ ...where, refusal: position });
  }
  return { files: [...hoists].map(([file, all]) => planFile(file, all)), staying };
}

/** The server may never get to build it. At the top of the file it would stop the server from starting. */
function whyThrowing(owner: string | undefined, throwing: Throwing): Refusal | undefined {
  // A wrapper may add to the name that is written beside the schema.
  const mayBeIt = (name: string | undefined): boolean => owner === undefined || !!name?.includes(owner);
  return [...throwing].some(mayBeIt) ? { code: 'may-throw' } : undefined;
}
