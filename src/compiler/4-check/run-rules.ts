// Runs every rule that is on. It reads no file, so it can be tested with a catalog alone.
import { bytesOf } from '../../contract/sizes.js';
import type { Catalog, Registration } from '../../model/catalog.js';
import type { Severity } from '../../model/diagnostics.js';
import type { RunOptions } from '../../model/result.js';
import type { Config } from '../../project/config.js';
import type { Evidence } from './evidence/types.js';
import { cached } from '../../program/cached.js';
import type { FindingAmongMany, Rule } from './rule.js';
import { RULES } from './rules/index.js';
import { notCompiled } from './rules/not-compiled.js';
import { servedTool } from './served.js';
import { settingOf } from './settings.js';
import { Subject } from './subject.js';

/** A finding with its rule and severity, which has no place yet. */
export interface Report extends Omit<FindingAmongMany, 'about' | 'isDoubtful' | 'isMinor'> {
  rule: string;
  severity: Severity;
  about: Registration | string;
}

/** `evidence` is in the order of the catalog's registrations. */
export function runRules(catalog: Catalog, evidence: Evidence[], config: Config, { strict }: RunOptions): Report[] {
  const compiled = catalog.registrations.map(
    (found, index) => new Subject(found, evidence[index] ?? {}, servedTool(found, config), catalog.entryAdvice),
  );
  // What no server offers cannot hurt a client, but its schemas are still compiled.
  const subjects = compiled.filter(({ registration }) => registration.presence !== 'absent');
  const unexplained = compiled.filter(({ evidence: { missingCall } }) => !missingCall);
  const inFocus = (all: Subject[]): Subject[] => all.filter(subject => !subject.evidence.isOutOfFocus);
  const [wanted, wantedUnexplained] = [inFocus(subjects), inFocus(unexplained)];
  const servers = toolsOfEachServer(subjects);
  const variants = variantsOfEachTool(subjects);
  return RULES.flatMap((rule: Rule) => {
    const { level: configured, options } = settingOf(rule, config);
    const level = strict && rule === notCompiled ? 'error' : configured;
    if (level === 'off') return [];
    const context = { config, options, hasGaps: !!catalog.gaps?.length };
    const findings = [
      ...(rule === notCompiled ? wantedUnexplained : wanted).flatMap(
        about => rule.each?.(about, context).map(finding => ({ ...finding, about })) ?? [],
      ),
      ...servers.flatMap(tools => rule.server?.(tools, context) ?? []),
      ...(rule.project?.(subjects, context) ?? []),
    ];
    const judged = rule.level === 'error' && !rule.bindsEveryVariant ? doubtingVariants(findings, variants) : findings;
    return judged.map(({ about, isDoubtful, isMinor, ...finding }) => ({
      ...finding,
      rule: rule.name,
      severity: isMinor && !config.rules[rule.name] ? 'info' : isDoubtful && level === 'error' ? 'warning' : level,
      about: typeof about === 'string' ? about : about.registration,
    }));
  });
}

const toolKey = ({ registration: { site, name, location } }: Subject): string => JSON.stringify([site, name, location]);

function variantsOfEachTool(subjects: Subject[]): Map<string, Subject[]> {
  const variants = new Map<string, Subject[]>();
  for (const subject of subjects) cached(variants, toolKey(subject), () => []).push(subject);
  return variants;
}

/** The server may never take a form that the build only found possible, so a fault is sure only if all forms have it. */
function doubtingVariants(findings: FindingAmongMany[], variants: Map<string, Subject[]>): FindingAmongMany[] {
  const faulty = new Set(findings.map(({ about }) => about));
  return findings.map(finding => {
    const { about } = finding;
    if (typeof about === 'string' || !about.registration.isAlternative) return finding;
    const forms = variants.get(toolKey(about))!;
    return forms.length > 1 && forms.every(form => faulty.has(form)) ? finding : { ...finding, isDoubtful: true };
  });
}

function toolsOfEachServer(subjects: Subject[]): Subject[][] {
  const servers = new Map<string | undefined, Map<string | Subject, Subject>>();
  for (const subject of subjects.filter(({ served }) => served)) {
    for (const server of subject.evidence.servers ?? [undefined]) {
      const tools = cached(servers, server, () => new Map<string | Subject, Subject>());
      const key = subject.registration.name ?? subject;
      const other = tools.get(key);
      if (!other || bytesOf(other.served!) < bytesOf(subject.served!)) tools.set(key, subject);
    }
  }
  return [...servers.values()].map(tools => [...tools.values()]);
}
