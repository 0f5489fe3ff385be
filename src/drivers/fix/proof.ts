// Judges an edited project against the one before: the findings are gone, none is new, and the schemas behave alike.
import { trySchemas } from '../../compiler/trials.js';
import type { AnalyzedPackage } from '../../compiler/workspace.js';
import { canonical } from '../../contract/schema/parse.js';
import { sampleValues } from '../../contract/values.js';
import { describeRegistration, type Registration, type SchemaRecord, type SchemaRole } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { isJsonObject } from '../../model/json.js';
import type { Trial, TrialResult, Verdict } from '../../model/trials.js';
import { cached } from '../../program/cached.js';
import { type Draft, identityOf, type Proposal } from './draft.js';

type TrialPair = [before: Trial, after: Trial];

export interface Objection {
  why: string;
  /** The tool or prompt in which it showed. */
  tool?: string | null;
}

const ROLES = ['input', 'output'] as const;

/** Why the fixes cannot stand, or undefined if they can. */
export async function objectionTo(proposals: Proposal[], before: Draft, after: Draft): Promise<Objection | undefined> {
  for (const [index, old] of before.packages.entries()) {
    const edited = after.packages[index]!;
    if (edited === old) continue;
    const cured = proposals.filter(({ project }) => project.root === old.project.root).flatMap(one => one.findings);
    const isSafe = proposals.every(({ fix }) => fix.isSafe);
    const objection =
      compareFindings(cured, old, edited) ?? (isSafe ? await compareSchemas(cured, old, edited) : undefined);
    if (objection) return objection;
  }
  return undefined;
}

function countBy(findings: Diagnostic[], keyOf: (finding: Diagnostic) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const finding of findings)
    counts.set(keyOf(finding), (counts.get(keyOf(finding)) ?? 0) + 1 + (finding.alsoIn?.length ?? 0));
  return counts;
}

function compareFindings(
  cured: Diagnostic[],
  { result: before }: AnalyzedPackage,
  { result: after }: AnalyzedPackage,
): Objection | undefined {
  if (after.summary.tools.checked < before.summary.tools.checked) return { why: 'a tool could then not be checked' };
  const [was, is] = [countBy(before.diagnostics, identityOf), countBy(after.diagnostics, identityOf)];
  const left = cured.find(finding => (is.get(identityOf(finding)) ?? 0) >= was.get(identityOf(finding))!);
  if (left) return { why: 'the finding would remain', tool: left.tool };
  // An error may have hidden the other faults of its tool.
  const errors = before.diagnostics.filter(({ severity }) => severity === 'error');
  const broken = new Set(errors.flatMap(error => [error, ...(error.alsoIn ?? [])]).map(({ tool }) => tool));
  const byRule = (findings: Diagnostic[]): Map<string, number> =>
    countBy(
      findings.filter(({ severity, tool }) => severity !== 'info' && !broken.has(tool)),
      ({ rule }) => rule,
    );
  const earlier = byRule(before.diagnostics);
  const [rule] = [...byRule(after.diagnostics)].find(([name, count]) => count > (earlier.get(name) ?? 0)) ?? [];
  return rule === undefined ? undefined : { why: `it would bring a finding of ${rule}` };
}

/** The forms of each named tool and prompt. */
function formsByName({ result }: AnalyzedPackage): Map<string, Registration[]> {
  const forms = new Map<string, Registration[]>();
  for (const one of result.catalog.registrations)
    if (one.name !== undefined && (one.kind === 'tool' || one.kind === 'prompt'))
      cached(forms, describeRegistration(one), () => []).push(one);
  return forms;
}

function textOf(forms: Registration[], role: SchemaRole): string {
  return JSON.stringify(
    forms.map(({ schemas, listing, inspection }) => {
      const record = schemas.find(schema => schema.role === role);
      return [
        record?.json,
        record?.fingerprint,
        record?.facts,
        listing?.[`${role}Schema`],
        role === 'input' && inspection,
      ];
    }),
  );
}

/** Every use of an edited schema is tried, and not only the one that had the finding. */
async function compareSchemas(
  cured: Diagnostic[],
  before: AnalyzedPackage,
  after: AnalyzedPackage,
): Promise<Objection | undefined> {
  const targets = cured.flatMap(finding =>
    [finding, ...(finding.alsoIn ?? [])].map(use => ({ ...use, rule: finding.rule })),
  );
  const edited = formsByName(after);
  const pairs: TrialPair[] = [];
  for (const [label, forms] of formsByName(before)) {
    const { kind, name } = forms[0] as Pick<Trial, 'kind' | 'name'>;
    const couldNotWork = forms.some(
      one => one.unreached || one.schemas.some(({ failure, facts }) => failure ?? facts?.mistake),
    );
    // No client could give such a prompt its argument.
    if (
      couldNotWork ||
      targets.some(({ tool, rule }) => tool === name && kind === 'prompt' && rule === 'prompt-argument')
    )
      continue;
    for (const role of ROLES.filter(one => textOf(forms, one) !== textOf(edited.get(label) ?? [], one))) {
      const [old, next] = [forms, edited.get(label) ?? []].map(all => all[0]?.schemas.find(one => one.role === role));
      const isZod = !!old?.facts && old.facts.library !== 'other';
      const isMeant = targets.some(({ tool, pointer }) => tool === name && pointer?.startsWith(`/${role}Schema`));
      if (role === 'output' && !isMeant && (!isZod || old.converter !== next?.converter))
        return { why: `it would also change the output schema of ${label}`, tool: name };
      // A low-level server's schema is known only as what a converter was given.
      const trialOf = ({ json, fingerprint }: Partial<SchemaRecord> = {}): Trial => ({
        kind,
        name,
        role,
        converted: forms[0]!.isLowLevel && { json, fingerprint },
      });
      if (isZod) pairs.push([trialOf(old), trialOf(next)]);
    }
  }
  return compareVerdicts(pairs, before, after);
}

async function compareVerdicts(
  pairs: TrialPair[],
  before: AnalyzedPackage,
  after: AnalyzedPackage,
): Promise<Objection | undefined> {
  const tryBoth = (lists?: unknown[][]): Promise<TrialResult[][][]> =>
    Promise.all(
      [before, after].map(({ project, result }, side) => {
        const trials = pairs.map((pair, index) => ({ ...pair[side]!, values: lists?.[index] }));
        return trySchemas(project, result.facts, trials);
      }),
    );
  const parsings = await tryBoth();
  const lists = pairs.map((_, index) => valuesFor(parsings.flatMap(side => side[index]!)));
  const sides = await tryBoth(lists);
  for (const [index, [{ role, ...owner }]] of pairs.entries()) {
    const values = lists[index]!;
    const [was, is] = sides.map(results => results[index]!.flatMap(({ verdicts = [] }) => verdicts)) as [
      Verdict[],
      Verdict[],
    ];
    const label = describeRegistration(owner);
    if (was.length !== is.length || was.every(verdict => verdict.is === 'unknown'))
      return { why: `the schema of ${label} could not be tried`, tool: owner.name };
    const differing = was.findIndex((verdict, at) => outcomeOf(verdict, role) !== outcomeOf(is[at]!, role));
    if (differing === -1) continue;
    const value = canonical(values[differing % values.length]).slice(0, 80);
    return { why: `${label} would treat ${value} otherwise`, tool: owner.name };
  }
  return undefined;
}

function valuesFor(results: TrialResult[]): unknown[] {
  const values = results.flatMap(({ json = 'null', fields }) => {
    const schema: unknown = JSON.parse(json);
    return isJsonObject(schema) ? sampleValues(schema, { fields }).map(({ value }) => value) : [];
  });
  return [...new Map([{}, ...values].map(value => [canonical(value), value])).values()];
}

/** A refusal counts with the fields that it blames, so that a field is judged even if another refuses every value. */
function outcomeOf(verdict: Verdict, role: SchemaRole): string {
  if (verdict.is === 'refused')
    return `refused ${[...new Set(verdict.issues.map(({ path }) => String(path[0])))].sort().join()}`;
  // The SDK sends a result as the handler returned it.
  return verdict.is === 'accepted' && role === 'input' ? canonical(verdict.received) : verdict.is;
}
