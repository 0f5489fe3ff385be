// Finds the code behind a part of a tool's entry, for a report other than a finding.
import type { Catalog, Registration } from '../../model/catalog.js';
import type { Facts } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import type { Analysis } from '../../program/analysis.js';
import { Sites } from './evidence/sites.js';
import { ROLES } from './rule.js';
import { Code } from './source/code.js';
import { rangeOf } from './source/ranges.js';

/** The pointer starts at the entry, as in `['inputSchema', 'properties', 'limit']`. */
export function placer(
  analysis: Analysis,
  { facts, catalog }: { facts: Facts; catalog: Catalog },
): (registration: Registration, pointer: string[]) => Location {
  const sites = new Sites(analysis, facts, catalog);
  return (registration, [member, ...pointer]) => {
    const role = member === 'arguments' ? 'input' : ROLES.find(one => member === `${one}Schema`);
    const fields: string[] = [];
    for (let index = 0; index < pointer.length - 1; index++)
      if (pointer[index] === 'properties') fields.push(pointer[++index]!);
    const node = new Code(sites, registration, { role, at: { pointer, fields } }).found.member;
    const mark = node ?? sites.markOf(registration);
    return mark ? rangeOf(analysis.program, mark) : registration.location;
  };
}
