import path from 'node:path';
import { type Catalog, describeRegistration, type Registration, type SchemaRole } from '../../model/catalog.js';
import { DEFAULT_LEVELS, type Diagnostic, type RuleName, type Severity } from '../../model/diagnostics.js';
import { UserError } from '../../model/errors.js';
import type { Facts } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import type { RunOptions } from '../../model/result.js';
import type { Analysis } from '../../program/analysis.js';
import { type Config, CONFIG_FILE, explainUnknownKey } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { findInText } from '../../project/text-search.js';
import { locateField } from './locate-field.js';
import { type Finding, quote, type Rule, Subject } from './rule.js';
import { missingBatchTools } from './rules/batch-config.js';
import { RULES } from './rules/index.js';
import { suppression } from './suppression.js';

export { summarize } from './summary.js';

/** Throws if the config sets the level of a rule that does not exist. */
export function refuseUnknownRules({ rules }: Config): void {
  const known = Object.keys(RULES);
  const unknown = Object.keys(rules).filter(name => !known.includes(name));
  if (unknown.length > 0)
    throw new UserError(`${CONFIG_FILE}: ${unknown.map(name => explainUnknownKey(name, known, 'rules')).join(' ')}`);
}

export function check(analysis: Analysis, facts: Facts, catalog: Catalog, options: RunOptions): Diagnostic[] {
  const { project } = analysis.program;
  const { config } = project;
  const sites = new Map(facts.sites.map(site => [site.id, site]));
  const locate = ({ site, name }: Registration, role: SchemaRole, fields: string[]): Location | undefined =>
    site === undefined
      ? findInText(project, [name ?? '', ...fields])
      : locateField(analysis, sites.get(site)!, role, name, fields);
  const isSuppressed = suppression(project);
  const diagnostics = new Map<string, Diagnostic>();

  function add(
    rule: RuleName,
    finding: Finding,
    { kind, name, location }: Pick<Registration, 'kind' | 'name' | 'location'>,
    field?: Location,
  ): void {
    const level = options.strict && rule === 'not-compiled' ? 'error' : (config.rules[rule] ?? DEFAULT_LEVELS[rule]);
    if (level === 'off' || isSuppressed(rule, location) || (field && isSuppressed(rule, field))) return;
    const severity: Severity = finding.isDoubtful && level === 'error' ? 'warning' : level;
    const { role, at } = finding;
    const owner =
      describeRegistration({ kind, name }) + (at?.fields.length ? `, field ${quote(at.fields.join('.'))}` : '');
    const pointer = role ? toPointer([`${role}Schema`, ...(at?.pointer ?? [])]) : null;
    const diagnostic = {
      rule,
      severity,
      message: `${owner}: ${finding.message}`,
      ...(field ?? location),
      tool: name ?? null,
      pointer,
    };
    // Several configurations of one tool often share a fault.
    diagnostics.set(JSON.stringify(diagnostic), diagnostic);
  }

  for (const registration of catalog.registrations) {
    const subject = new Subject(registration, catalog.entryAdvice);
    for (const [rule, run] of Object.entries(RULES) as [RuleName, Rule][]) {
      for (const finding of run(subject, config)) {
        const fields = finding.at?.fields ?? [];
        add(
          rule,
          finding,
          registration,
          finding.role && fields.length > 0 ? locate(registration, finding.role, fields) : undefined,
        );
      }
    }
  }
  for (const [name, finding] of missingBatchTools(catalog.registrations, config)) {
    add('batch-config', finding, { kind: 'tool', name, location: inConfig(project, quote(name)) });
  }
  return [...diagnostics.values()].sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}

function toPointer(segments: string[]): string {
  return segments.map(segment => `/${segment.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

function inConfig({ root }: Project, text: string): Location {
  const source = readTextFile(path.join(root, CONFIG_FILE))?.text ?? '';
  const lines = source.slice(0, Math.max(0, source.indexOf(text))).split('\n');
  return { file: CONFIG_FILE, line: lines.length, column: lines.at(-1)!.length + 1 };
}
