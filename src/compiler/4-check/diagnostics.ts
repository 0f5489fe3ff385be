// Turns reports that have their places into diagnostics.
import { describeRegistration } from '../../model/catalog.js';
import type { Diagnostic, Fix } from '../../model/diagnostics.js';
import type { Location } from '../../model/location.js';
import { toPointer } from '../../model/pointer.js';
import { quote } from './rule.js';
import type { Report } from './run-rules.js';

/** The way from a tool's entry to what a report is about. */
export function segmentsOf({ role, at }: Report): string[] {
  return [...(role ? [`${role}Schema`] : []), ...(at?.pointer ?? [])];
}

export function toDiagnostic(report: Report, place: Location, fix?: Fix): Diagnostic {
  const { rule, severity, message, at, about } = report;
  const owner = typeof about === 'string' ? ({ kind: 'tool', name: about } as const) : about;
  const field = at?.fields.length ? `, field ${quote(at.fields.join('.'))}` : '';
  return {
    rule,
    severity,
    message: `${describeRegistration(owner)}${field}: ${message}`,
    ...place,
    tool: owner.name ?? null,
    pointer: toPointer(segmentsOf(report)) || null,
    cause: message,
    ...(fix && { fix }),
  };
}

/** Several configurations of one tool often share a fault, which is kept once. */
export function inOrder(diagnostics: Diagnostic[]): Diagnostic[] {
  const distinct = new Map(diagnostics.map(diagnostic => [JSON.stringify(diagnostic), diagnostic]));
  return [...distinct.values()].sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}
