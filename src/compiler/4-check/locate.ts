// Gives each report its place in the sources, and drops those that a comment there turns off.
import { describeRegistration, type Registration } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Location } from '../../model/location.js';
import { placeInConfig } from '../../project/config-file.js';
import { findInText } from '../../project/text-search.js';
import type { Sites } from './evidence/sites.js';
import { locateField } from './locate-field.js';
import { quote } from './rule.js';
import type { Report } from './run-rules.js';
import { suppression } from './suppression.js';

type Definer = Pick<Registration, 'kind' | 'name' | 'location' | 'site'>;

export function locate(sites: Sites, reports: Report[]): Diagnostic[] {
  const { project } = sites.analysis.program;
  const isSuppressed = suppression(project);
  // Several configurations of one tool often share a fault.
  const distinct = new Map<string, Diagnostic>();
  for (const report of reports) {
    const { about, rule } = report;
    const owner: Definer =
      typeof about === 'string'
        ? { kind: 'tool', name: about, location: placeInConfig(project.root, quote(about)) }
        : about;
    const location =
      report.location ?? placeOfField(sites, owner, report) ?? sites.placeOfName(owner) ?? owner.location;
    if (isSuppressed(rule, owner.location) || isSuppressed(rule, location)) continue;
    const diagnostic = toDiagnostic(report, owner, location);
    distinct.set(JSON.stringify(diagnostic), diagnostic);
  }
  return [...distinct.values()].sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}

function placeOfField(sites: Sites, owner: Definer, { role, at }: Report): Location | undefined {
  if (!role || !at?.fields.length) return undefined;
  const site = sites.of(owner);
  if (site) return locateField(sites, site, role, owner.name, at.fields);
  return findInText(sites.analysis.program.project, [owner.name ?? '', ...at.fields]);
}

function toDiagnostic({ rule, severity, message, role, at }: Report, owner: Definer, location: Location): Diagnostic {
  const field = at?.fields.length ? `, field ${quote(at.fields.join('.'))}` : '';
  const segments = [...(role ? [`${role}Schema`] : []), ...(at?.pointer ?? [])];
  return {
    rule,
    severity,
    message: `${describeRegistration(owner)}${field}: ${message}`,
    ...location,
    tool: owner.name ?? null,
    pointer: segments.map(segment => `/${segment.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('') || null,
    cause: message,
  };
}
