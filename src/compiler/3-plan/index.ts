// The phase that decides what to edit. The edits are data; rewrite/ applies them to text.
import type { Catalog, SchemaRecord, SchemaRole } from '../../model/catalog.js';
import type { Facts, Outline, SiteCall } from '../../model/facts.js';
import type { FilePlan, Plan, SharingEdits } from '../../model/plan.js';
import type { Refusal } from '../../model/refusals.js';
import type { RunOptions } from '../../model/result.js';
import type { Wiring } from '../../model/wiring.js';
import type { Analysis } from '../../program/analysis.js';
import { cached } from '../../program/cached.js';
import { withinStack } from '../../program/parse.js';
import { startOfCode } from '../../program/syntax.js';
import { isStdioOnly } from '../../program/transports.js';
import { ts } from '../../program/typescript.js';
import type { Project } from '../../project/project.js';
import { hashOfText } from '../../project/text-file.js';
import { CachePlanner, runsAgain } from './sharing/caches.js';
import { DeferralPlanner } from './sharing/deferral.js';
import { outcomesOf } from './sharing/outcomes.js';

/** Says which zod built the one JSON that a site's schema has. Undefined where that JSON is not known. */
type ZodOfJson = (site: SiteCall, role: SchemaRole, content: (zodVersion: string) => string) => string | undefined;

export function planEdits(analysis: Analysis, facts: Facts, catalog: Catalog, options: RunOptions): Plan {
  const { project } = analysis.program;
  const records = new Map<string, (SchemaRecord | undefined)[]>();
  for (const { site, schemas, isUnsent } of catalog.registrations)
    for (const role of ['input', 'output'])
      cached(records, `${site} ${role}`, () => []).push(
        isUnsent ? undefined : schemas.find(schema => schema.role === role),
      );
  const zodOfJson: ZodOfJson = ({ id }, role) => {
    const [first, ...others] = records.get(`${id} ${role}`) ?? [];
    const isKnown =
      first?.fingerprint !== undefined &&
      !first.uncompiled &&
      others.every(other => other?.json === first.json && !other?.uncompiled);
    // An entry records what reached the SDK, which a wrapper may have made of the argument.
    return isKnown && project.config.entries.length === 0 ? first.facts?.zodVersion : undefined;
  };
  const sites = options.defers && !facts.needs.isGuest ? facts.sites : [];
  const refusal = sites.length > 0 ? whyNothingIsShared(analysis) : undefined;
  const sharers = refusal || sites.length === 0 ? [] : filesOfServers(project, facts);
  return plan(analysis, facts.wiring, sites, sharers, zodOfJson, options, refusal);
}

function whyNothingIsShared({ program }: Analysis): Refusal | undefined {
  const { share } = program.project.config;
  if (share === undefined) return isStdioOnly(program) ? { code: 'stdio-only' } : undefined;
  return share ? undefined : { code: 'share-off' };
}

/** What runs in a server's process. A build's output also holds files that it only serves, such as a browser's scripts. */
function filesOfServers(project: Project, { wiring, sites }: Facts): string[] {
  const siteFiles = sites.map(({ file }) => file);
  const starts = new Set(wiring.serverFiles.length > 0 ? wiring.serverFiles : siteFiles);
  const importers = new Map<string, string[]>();
  for (const file of project.graph)
    for (const imported of project.imports(file, { withTypes: false }))
      cached(importers, imported, () => []).push(file);
  for (const file of starts) for (const importer of importers.get(file) ?? []) starts.add(importer);
  const loaded = project.loadedBy([...starts]);
  const loadsAnyPath = project.loadersOfAnyPath.some(file => loaded.has(file));
  return [...(loadsAnyPath ? project.loadedBy([...loaded, ...siteFiles]) : loaded)].filter(file =>
    project.isEditable(file),
  );
}

/** For a file whose text is not the one that was compiled. Its deferred schemas find their JSON by content. */
export function planFile(
  analysis: Analysis,
  { wiring, calls }: Outline,
  file: string,
  compiled: Plan,
  options: RunOptions,
): FilePlan | undefined {
  const contents = new Set(compiled.deferred.map(({ content }) => content));
  const versions = [...new Set(compiled.deferred.map(({ zodVersion }) => zodVersion))];
  const zodOfJson: ZodOfJson = (_site, _role, content) => versions.find(version => contents.has(content(version)));
  const shares = compiled.files.some(own => own.file === file && own.sharing);
  return plan(analysis, wiring, shares ? calls : [], shares ? [file] : [], zodOfJson, options).files.find(
    own => own.file === file,
  );
}

function plan(
  analysis: Analysis,
  wiring: Wiring,
  sites: SiteCall[],
  sharers: string[],
  zodOfJson: ZodOfJson,
  options: RunOptions,
  refusal?: Refusal,
): Plan {
  const { program } = analysis;
  const { project } = program;
  const deferral = new DeferralPlanner(analysis, options.lazyConstants);
  const mayShare = new Set(sharers);
  for (const site of sites.filter(({ file }) => mayShare.has(file)))
    deferral.add(site, (role, content) => zodOfJson(site, role, content));
  const caching = new CachePlanner(analysis);

  const sharings = new Map<string, SharingEdits>();
  for (const file of sharers.filter(own => deferral.files.has(own) || project.mentions(own, MAY_BUILD_SCHEMAS))) {
    const source = program.source(file);
    const { deferred = [], constants = [] } = deferral.files.get(file) ?? {};
    const edits = { deferred, constants, ...withinStack(project.relative(file), () => caching.plan(file, deferred)) };
    const usesRequire = !ts.isExternalModule(source) && project.format(file) === 'cjs';
    if (Object.values(edits).some(list => list.length > 0))
      sharings.set(file, { ...edits, startOfCode: startOfCode(source), endOfCode: source.statements.end, usesRequire });
  }

  const wirings = new Map(wiring.files.map(own => [own.file, own]));
  const files = [...new Set([...wirings.keys(), ...sharings.keys()])].sort().map(file => ({
    file,
    hash: hashOfText(project.read(file)),
    wiring: wirings.get(file),
    sharing: sharings.get(file),
  }));
  const refusalOf = (node: ts.Node): Refusal | undefined =>
    refusal ? (runsAgain(node) && analysis.grammar.ofCall(node) ? refusal : undefined) : caching.refusals.get(node);
  return { files, deferred: deferral.json, ...outcomesOf(analysis, sites, sharings, deferral.json, refusalOf) };
}

/** What a file must mention to get caches. Any other is left as it is, which is always safe. */
const MAY_BUILD_SCHEMAS = /\b(zod|z|fromJsonSchema|extend|safeExtend|merge|pick|omit|partial)\b/;
