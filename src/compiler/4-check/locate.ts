// Gives each report its range and its fix, drops those that a comment turns off, and joins those with one cause.
import type { Registration } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Location } from '../../model/location.js';
import { cached } from '../../program/cached.js';
import { accessedName, isAccess, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { placeInConfig } from '../../project/config-file.js';
import { plural } from '../../report/terminal.js';
import { toDiagnostic } from './diagnostics.js';
import type { Sites } from './evidence/sites.js';
import { quote } from './rule.js';
import type { Report } from './run-rules.js';
import { Code } from './source/code.js';
import type { Directives } from './suppression.js';
import { rangeOf } from './source/ranges.js';

interface Placed {
  diagnostic: Diagnostic;
  /** Where the code to change is, if that is known. */
  cause?: Location;
}

export function locate(
  sites: Sites,
  reports: Report[],
  directives: Directives,
  onCause?: (finding: Location, cause: Location) => unknown,
): Diagnostic[] {
  const { root } = sites.analysis.program.project;
  const groups = new Map<string | Placed, Placed[]>();
  for (const report of reports) {
    const { about, rule, severity, message } = report;
    const placed =
      typeof about === 'string'
        ? { diagnostic: toDiagnostic(report, placeInConfig(root, quote(about))) }
        : place(sites, about, report);
    const places = [placed.diagnostic, placed.cause, typeof about === 'string' ? undefined : about.location];
    // Every comment that covers the finding counts as used.
    if (places.filter(one => one && directives.silences(rule, one)).length > 0) continue;
    if (placed.cause) onCause?.(placed.diagnostic, placed.cause);
    const cause = report.isOfLibrary ? placed.diagnostic.file : placed.cause;
    const key = cause ? JSON.stringify([rule, severity, message, cause]) : placed;
    cached(groups, key, () => []).push(placed);
  }
  return [...groups.values()].map(joined);
}

function place(sites: Sites, registration: Registration, report: Report): Placed {
  const { program } = sites.analysis;
  const code = new Code(sites, registration, report);
  const traced = report.trace?.(code);
  const { member, isExact } = code.found;
  const causeNode = traced?.cause ?? (isExact && member ? (constantOf(sites, code.value) ?? member) : undefined);
  const cause = report.isOfLibrary ? undefined : (report.location ?? (causeNode && rangeOf(program, causeNode)));
  const node = (traced?.isPlace ? traced.cause : undefined) ?? member ?? sites.markOf(registration);
  const range = report.location ?? (node ? rangeOf(program, node) : registration.location);
  return { diagnostic: toDiagnostic(report, range, traced?.fix), cause };
}

/** What builds a field that only names a constant, with a description of its own at most. */
function constantOf(sites: Sites, value: ts.Expression | undefined): ts.Node | undefined {
  const node = value && unwrap(value);
  if (node && ts.isCallExpression(node)) {
    const callee = unwrap(node.expression);
    return isAccess(callee) && accessedName(callee) === 'describe' ? constantOf(sites, callee.expression) : undefined;
  }
  const origins = node ? sites.origins(node) : [];
  return origins.length === 1 && origins[0] !== node ? origins[0] : undefined;
}

function joined(group: Placed[]): Diagnostic {
  const uses = new Map(group.map(({ diagnostic }) => [`${diagnostic.tool} ${diagnostic.pointer}`, diagnostic]));
  const [first, ...others] = [...uses.values()] as [Diagnostic, ...Diagnostic[]];
  if (others.length === 0) return first;
  const alsoIn = others.map(({ tool, pointer }) => ({ tool, pointer }));
  const message = `${first.message} It has the same cause in ${plural(others.length, 'more place')}.`;
  return { ...first, ...group[0]!.cause, message, alsoIn };
}
