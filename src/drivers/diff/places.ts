// Finds where a change is written: in the head, or in the base for what is gone.
import path from 'node:path';
import type { Difference, Match, Side } from '../../contract/changes.js';
import type { Place } from '../../contract/report.js';
import type { ContractItem } from '../../model/contract.js';
import { fromPointer } from '../../model/pointer.js';
import { isFile, relativePath } from '../../project/paths.js';
import type { Part, Reading } from '../sources/index.js';
import type { CodeSearch } from './code-search.js';
import type { PartOf } from './compare-readings.js';

export interface Places {
  of(difference: Difference, match: Match): Place | undefined;
  /** Whether something in the part may give a registration this name. */
  mayName(part: Part, name: string): boolean;
}

export async function openPlaces(readings: Record<Side, Reading>, partOf: PartOf): Promise<Places> {
  const searches = new Map<Part, CodeSearch>();
  // Only a side with code loads TypeScript.
  for (const part of [...readings.base.parts, ...readings.head.parts])
    if (part.code) searches.set(part, new (await import('./code-search.js')).CodeSearch(part.code));

  function placeOf(side: Side, item: ContractItem<unknown> | undefined, pointer: string[]): Place | undefined {
    const part = partOf(item);
    if (!item || !part) return undefined;
    const inCode = item.registration && searches.get(part)?.locate(item.registration, pointer);
    const location = inCode ?? part.locate?.(item, pointer) ?? item.location;
    if (!location) return undefined;
    const file = path.resolve(part.root, location.file);
    const source = isFile(file) ? part.code?.project.read(file) : undefined;
    return {
      file: relativePath(readings[side].root, file),
      line: location.line,
      column: location.column,
      side,
      source,
    };
  }

  return {
    of({ pointer = '', path: steps = [] }, { subject, before, after }) {
      const [name] = steps;
      const isArgument = subject === 'prompt' && typeof name === 'string' && after?.registration;
      const member = isArgument ? ['arguments', 'properties', name] : fromPointer(pointer);
      return placeOf('head', after, member) ?? placeOf('base', before, member);
    },
    mayName: (part, name) => searches.get(part)?.mentions(name) ?? true,
  };
}
