import path from 'node:path';
import {
  type Catalog,
  describeRegistration,
  type Location,
  type Registration,
  type SchemaRole,
} from '../../model/catalog.js';
import { CONFIG_FILE } from '../../project/config.js';
import { DEFAULT_LEVELS, type Diagnostic, type RuleName, type Severity } from '../../model/diagnostics.js';
import type { Project } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { type Finding, quote, type Rule, Subject } from './rule.js';
import { missingBatchTools } from './rules/batch-config.js';
import { RULES } from './rules/index.js';
import { suppression } from './suppression.js';

export { summarize } from './summary.js';

export interface CheckOptions {
  /** Makes `not-compiled` an error. */
  strict?: boolean;
  locateField(registration: Registration, role: SchemaRole, fields: string[]): Location | undefined;
}

export function check(project: Project, catalog: Catalog, options: CheckOptions): Diagnostic[] {
  const { config } = project;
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
    const subject = new Subject(registration);
    for (const [rule, run] of Object.entries(RULES) as [RuleName, Rule][]) {
      for (const finding of run(subject, config)) {
        const fields = finding.at?.fields ?? [];
        add(
          rule,
          finding,
          registration,
          finding.role && fields.length > 0 ? options.locateField(registration, finding.role, fields) : undefined,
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
