import type { Findings } from '../../model/result.js';
import { countFixable, ruleUrl } from './fixes.js';

/** JSON leaves some control characters as they are, which a terminal would still obey. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function json({ diagnostics, summary }: Findings): string {
  return toJson({
    diagnostics: diagnostics.map(({ cause: _cause, ...diagnostic }) => ({
      ...diagnostic,
      url: ruleUrl(diagnostic.rule),
    })),
    summary: { ...summary, fixable: countFixable(diagnostics) },
  });
}
