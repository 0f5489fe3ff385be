// What every format says about fixes and rules.
import { pathToFileURL } from 'node:url';
import type { Diagnostic } from '../../model/diagnostics.js';
import { ownFile } from '../../project/paths.js';
import { plural } from '../terminal.js';

let rulesPage: string | undefined;

/** The rule's section in the copy of docs/rules.md that the package ships. */
export function ruleUrl(rule: string): string {
  rulesPage ??= pathToFileURL(ownFile('docs/rules.md')).href;
  return `${rulesPage}#${rule}`;
}

/** Undefined where no finding has a fix. */
export function countFixable(diagnostics: Diagnostic[]): { safe: number; unsafe: number } | undefined {
  const fixes = diagnostics.flatMap(({ fix }) => fix ?? []);
  const safe = fixes.filter(({ isSafe }) => isSafe).length;
  return fixes.length > 0 ? { safe, unsafe: fixes.length - safe } : undefined;
}

/** One sentence, or none. */
export function fixableLine(diagnostics: Diagnostic[]): string[] {
  const { safe = 0, unsafe = 0 } = countFixable(diagnostics) ?? {};
  if (safe === 0) return unsafe > 0 ? [`"check --fix-unsafe" can fix ${plural(unsafe, 'finding')}.`] : [];
  return [
    `"check --fix" can fix ${plural(safe, 'finding')}${unsafe > 0 ? `, and "--fix-unsafe" ${unsafe} more` : ''}.`,
  ];
}
