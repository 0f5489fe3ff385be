// Bundles the runtime with only the parts that a project uses.
import { build } from 'esbuild';
import type { Catalog } from '../../model/catalog.js';
import type { Plan } from '../../model/plan.js';
import type { Needs } from '../../model/wiring.js';
import { cached } from '../../program/cached.js';
import { cappedFields, type Config } from '../../project/config.js';
import type { ModuleSpec } from '../../project/generated/module-text.js';
import { ownFile } from '../../project/paths.js';
import { rewritesOf } from '../portable.js';

/** Each part: the list that it joins, its file and export, and the settings that it is called with. */
const PARTS = {
  v1: { list: 'lines', file: 'sdk/v1', name: 'v1' },
  v2: { list: 'lines', file: 'sdk/v2', name: 'v2' },
  zod4: { list: 'libraries', file: 'fingerprint/zod4', name: 'zod4' },
  zod3: { list: 'libraries', file: 'fingerprint/zod3', name: 'zod3' },
  otherLibraries: { list: 'features', file: 'other-libraries/index', name: 'otherLibraries', takes: ['steady'] },
  // Each of these three wraps the validation of the one before it, so a repaired call meets the other two again.
  unknownArguments: { list: 'features', file: 'arguments/unknown', name: 'unknownArguments' },
  batchCaps: { list: 'features', file: 'batch/index', name: 'batchCaps', takes: ['batchLimit', 'batchTools'] },
  argumentRepair: { list: 'features', file: 'arguments/repair', name: 'argumentRepair' },
  portable: { list: 'features', file: 'portable-feature', name: 'portableLists', takes: ['portable'] },
  dropIns: { list: 'features', file: 'drop-in-feature', name: 'dropIns' },
  caches: { list: 'features', file: 'caches/index', name: 'siteCaches' },
  validators: { list: 'features', file: 'caches/validators', name: 'validatorCache' },
  deferral: { list: 'features', file: 'defer/index', name: 'deferral' },
} satisfies Record<string, Part>;

interface Part {
  list: 'lines' | 'libraries' | 'features';
  file: string;
  name: string;
  takes?: string[];
}

export type PartName = keyof typeof PARTS;

export function partsFor({ registrations }: Catalog, plan: Plan, needs: Needs, config: Config): PartName[] {
  const lines = new Set<string>([...needs.replaced, ...registrations.flatMap(({ sdk }) => sdk ?? [])]);
  if (needs.usesHelpers && registrations.length === 0) lines.add(needs.names.mainLine);
  const libraries = new Set(
    registrations.flatMap(({ schemas }) => schemas.flatMap(({ facts }) => facts?.library ?? [])),
  );
  const mayUseAny = !!needs.hasGuests || libraries.size === 0 || registrations.some(({ unreached }) => unreached);
  const dropIns =
    needs.usesHelpers || needs.usesElicitation || needs.replaced.some(name => name !== 'v1' && name !== 'v2');
  const sharings = plan.files.flatMap(({ sharing }) => sharing ?? []);
  const changesDefaults = registrations.some(({ schemas }) =>
    schemas.some(({ uncompiled }) => uncompiled?.code === 'converter-defaults'),
  );
  const isWanted: Record<PartName, boolean> = {
    v1: lines.has('v1'),
    v2: lines.has('v2'),
    zod4: libraries.has('zod4') || mayUseAny,
    // SDK v2 refuses zod 3.
    zod3: !changesDefaults && (libraries.has('zod3') || (mayUseAny && (lines.has('v1') || dropIns))),
    otherLibraries: libraries.has('other'),
    unknownArguments: config.arguments.unknown === 'refuse',
    batchCaps: cappedFields(config).length > 0,
    argumentRepair: config.arguments.repair,
    portable: rewritesOf(config) !== undefined,
    dropIns,
    // A bundler may hand over another text, in which more can be cached.
    caches: sharings.length > 0,
    validators: sharings.some(({ validators }) => validators.length > 0),
    deferral: plan.deferred.length > 0,
  };
  return (Object.keys(PARTS) as PartName[]).filter(name => isWanted[name]);
}

const bundles = new Map<string, Promise<string>>();

/** The bundle is plain JavaScript. Inside a function, none of it shows in the project's declaration files. */
export async function runtimeModule(parts: PartName[]): Promise<ModuleSpec> {
  const entry = entryOf(parts.map(name => PARTS[name]));
  const value = `(() => {\n'use strict';\nlet create;\n${await cached(bundles, entry, () => bundle(entry))}return create;\n})()`;
  return { constants: [{ name: 'createRuntime', type: 'any', value }] };
}

function entryOf(parts: Part[]): string {
  const use = ({ name, takes }: Part): string =>
    takes ? `${name}(${takes.map(key => `settings.${key}`).join()})` : name;
  const lists = ['lines', 'libraries', 'features'].map(
    list =>
      `${list}: [${parts
        .filter(part => part.list === list)
        .map(use)
        .join()}]`,
  );
  return [
    "import { createRuntime } from './index.js';",
    ...parts.map(({ file, name }) => `import { ${name} } from './${file}.js';`),
    `create = settings => createRuntime(settings, { ${lists.join()} });`,
  ].join('\n');
}

async function bundle(contents: string): Promise<string> {
  const folder = ownFile('dist/runtime');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: folder },
    absWorkingDir: folder,
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2020',
    minify: true,
    lineLimit: 120,
  });
  return outputFiles[0]!.text;
}
