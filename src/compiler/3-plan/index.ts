// The phase that decides what to edit. The edits are data; rewrite/ applies them to text.
import type { Catalog, SchemaRecord, SchemaRole } from '../../model/catalog.js';
import type { Facts, Outline, SiteCall } from '../../model/facts.js';
import type { DeferredJson, FilePlan, Plan, SharingEdits } from '../../model/plan.js';
import type { RunOptions } from '../../model/result.js';
import type { Wiring } from '../../model/wiring.js';
import type { Analysis } from '../../program/analysis.js';
import { cached } from '../../program/cached.js';
import { originsOf } from '../../program/origins.js';
import { withinStack } from '../../program/parse.js';
import { startOfCode } from '../../program/syntax.js';
import { isStdioOnly } from '../../program/transports.js';
import { ts } from '../../program/typescript.js';
import { hashOfText } from '../../project/text-file.js';
import { CachePlanner } from './sharing/caches.js';
import { DeferralPlanner } from './sharing/deferral.js';
import { Skeletons } from './sharing/skeleton.js';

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
  const isWanted = options.defers && facts.sites.length > 0 && !facts.needs.isGuest;
  const shares = isWanted && (project.config.share ?? !isStdioOnly(analysis.program));
  return plan(analysis, facts.wiring, shares ? facts.sites : [], shares ? project.editable : [], zodOfJson, options);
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
): Plan {
  const { program } = analysis;
  const { project } = program;
  const skeletons = new Skeletons(analysis);
  const deferral = new DeferralPlanner(analysis, skeletons, options.lazyConstants);
  for (const site of sites) deferral.add(site, (role, content) => zodOfJson(site, role, content));
  const caching = new CachePlanner(analysis, skeletons);

  const sharings = new Map<string, SharingEdits>();
  for (const file of sharers.filter(own => deferral.files.has(own) || MAY_BUILD_SCHEMAS.test(project.read(own)))) {
    const source = program.source(file);
    const edits = {
      deferred: [],
      constants: [],
      ...deferral.files.get(file),
      ...withinStack(project.relative(file), () => caching.plan(file)),
    };
    const usesRequire = !ts.isExternalModule(source) && project.format(file) === 'cjs';
    if (Object.values(edits).some(list => list.length > 0))
      sharings.set(file, { ...edits, startOfCode: startOfCode(source), usesRequire });
  }

  const wirings = new Map(wiring.files.map(own => [own.file, own]));
  const files = [...new Set([...wirings.keys(), ...sharings.keys()])].sort().map(file => ({
    file,
    hash: hashOfText(project.read(file)),
    wiring: wirings.get(file),
    sharing: sharings.get(file),
  }));
  return {
    files,
    deferred: deferral.json,
    sharing: sharingBySite(analysis, sites, sharings, deferral.json),
    unshared: {},
  };
}

/** Text that a file must have to be worth parsing for caches. */
const MAY_BUILD_SCHEMAS = /\bzod\b|\bz\s*\.|fromJsonSchema|\.(extend|safeExtend|merge|pick|omit|partial)\(/;

function sharingBySite(
  analysis: Analysis,
  sites: SiteCall[],
  sharings: Map<string, SharingEdits>,
  deferred: DeferredJson[],
): Plan['sharing'] {
  const { program } = analysis;
  const hasCache = (node: ts.Node): boolean =>
    !!sharings
      .get(program.fileOf(node))
      ?.caches.some(({ expression }) => node.pos <= expression.start && expression.end <= node.end);
  const isCached = ({ file, schemas }: SiteCall): boolean =>
    schemas.some(
      ({ argument, key, role }) =>
        role === 'input' && originsOf(analysis, program.expressionAt(file, argument), key).some(hasCache),
    );
  const isDeferred = new Set(deferred.filter(({ role }) => role === 'input').map(({ site }) => site));
  const sharing: Plan['sharing'] = {};
  for (const site of sites)
    if (isDeferred.has(site.id) || isCached(site)) sharing[site.id] = isDeferred.has(site.id) ? 'deferred' : 'cached';
  return sharing;
}
