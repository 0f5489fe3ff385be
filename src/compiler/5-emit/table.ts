// The `schemas` module: the JSON of every schema, and the settings of the runtime.
import { REPLACED } from '../../adapters/index.js';
import type { Catalog, Registration, SchemaRecord } from '../../model/catalog.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import type { Plan } from '../../model/plan.js';
import type { Needs } from '../../model/wiring.js';
import { cappedFields, type Config } from '../../project/config.js';
import { literal, type ModuleSpec } from '../../project/generated/module-text.js';
import { MODULES } from '../../project/generated/names.js';
import type { Project } from '../../project/project.js';
import { digest, GUEST_TABLES, portable, portableId, rowKey } from '../../runtime/build-time.js';
import { rewritesOf } from '../portable.js';
import type { PartName } from './runtime.js';

/** JSON text by key. Null where the build saw one key with two results, so that neither can be trusted. */
export type Entries = Map<string, string | null>;

export function tableEntries({ registrations }: Catalog, plan: Plan, config: Config): Entries {
  const entries: Entries = new Map();
  const contents = new Map(plan.deferred.map(({ site, role, content }) => [`${site} ${role}`, content]));
  for (const registration of registrations.filter(({ isUnsent }) => !isUnsent)) {
    for (const record of registration.schemas) {
      const { fingerprint, varies, uncompiled } = record;
      const listed = fingerprint === undefined || varies ? undefined : asListed(registration, record, config);
      if (!listed) continue;
      const content = contents.get(`${registration.site} ${record.role}`);
      for (const key of [fingerprint!, ...(content ? [content] : [])].map(text => rowKey(listed.converter, text))) {
        const isAmbiguous = uncompiled?.code === 'ambiguous' || (entries.has(key) && entries.get(key) !== listed.json);
        entries.set(key, isAmbiguous ? null : listed.json);
      }
    }
  }
  return entries;
}

/** The converter and the JSON that the runtime will ask for, which for a tool include the portable rewrites. */
function asListed(
  { kind, sdk }: Registration,
  { converter, json, role }: SchemaRecord,
  config: Config,
): { converter: string; json: string } | undefined {
  const rewrites = kind === 'tool' && sdk ? rewritesOf(config) : undefined;
  if (json === undefined || !rewrites) return json === undefined ? undefined : { converter, json };
  const schema = JSON.parse(json) as JsonObject | null;
  return {
    converter: converter + portableId(rewrites),
    json: JSON.stringify(schema && portable(schema, role, rewrites)),
  };
}

/** One row for each JSON, in an order that does not depend on the sources. */
function rowsOf(entries: Entries): string {
  const keysByJson = new Map<string | null, string[]>();
  for (const key of [...entries.keys()].sort()) {
    const json = entries.get(key)!;
    keysByJson.set(json, [...(keysByJson.get(json) ?? []), key]);
  }
  const rows = [...keysByJson].map(([json, keys]) => {
    const build = json === null ? 'null' : `() => (${objectLiteral(JSON.parse(json))})`;
    return `    [${build}, ${keys.map(literal).join(', ')}],\n`;
  });
  return rows.length > 0 ? `[\n${rows.join('')}  ]` : '[]';
}

/** An engine copies a literal much faster than it parses JSON. */
function objectLiteral(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(objectLiteral).join()}]`;
  if (typeof value === 'string') return literal(value);
  if (!isJsonObject(value)) return String(value);
  const members = Object.entries(value).map(([key, child]) => {
    // Written plainly, `__proto__` would set the prototype.
    const name = key === '__proto__' ? `[${literal(key)}]` : /^[A-Za-z_$][\w$]*$/.test(key) ? key : literal(key);
    return `${name}:${objectLiteral(child)}`;
  });
  return `{${members.join()}}`;
}

/** The digests of the JSON that only Valibot schemas without a function to call have given. */
function steadyDigests({ registrations }: Catalog, config: Config): string[] {
  const isSteady = new Map<string, boolean>();
  for (const registration of registrations) {
    for (const record of registration.schemas.filter(({ facts }) => facts?.library === 'other')) {
      const json = asListed(registration, record, config)?.json;
      if (json) isSteady.set(json, isSteady.get(json) !== false && !!record.hasConstantDefaults && !record.varies);
    }
  }
  return [...isSteady].flatMap(([json, holds]) => (holds ? [digest(json)] : [])).sort();
}

const REMEDIES: Record<Project['kind'], string> = {
  repository: 'Run "mcp-aot generate", which says why.',
  output: 'Run "mcp-aot apply" after each build. It says why.',
  bundle: 'Run "mcp-aot check", which says why.',
};

export function schemasModule(
  entries: Entries,
  catalog: Catalog,
  needs: Needs,
  parts: PartName[],
  { config, kind }: Pick<Project, 'config' | 'kind'>,
): ModuleSpec {
  const settings = [
    `onMiss: ${literal(config.onMiss)}`,
    `remedy: ${literal(REMEDIES[kind])}`,
    'batchLimit: MAX_BATCH_OPERATIONS',
    parts.includes('batchCaps') && `batchTools: ${objectLiteral(cappedFields(config))}`,
    parts.includes('portable') && `portable: ${objectLiteral(rewritesOf(config))}`,
    parts.includes('otherLibraries') && `steady: ${objectLiteral(steadyDigests(catalog, config))}`,
    needs.hasGuests && 'hasGuests: true',
    needs.lendsTable && 'lendsTable: true',
    `schemas: ${rowsOf(entries)}`,
  ].filter(Boolean);
  // A framework builds its servers from the SDK's own class, whose lists must be watched from the start.
  const expected = needs.usesHelpers ? [...new Set(catalog.registrations.flatMap(({ sdk }) => sdk ?? []))].sort() : [];
  const expectations = expected.filter(line => !needs.replaced.includes(line));
  if (expectations.length > 0) settings.unshift(`expected: [${expectations.join(', ')}]`);
  return {
    imports: [
      ...expectations.map(line => ({ name: 'McpServer', local: line, from: REPLACED[line] })),
      { name: 'MAX_BATCH_OPERATIONS', from: `./${MODULES.limits}` },
      { name: 'createRuntime', from: `./${MODULES.runtime}` },
    ],
    constants: [
      { name: 'aot', type: 'any', value: `createRuntime({\n${settings.map(line => `  ${line},\n`).join('')}})` },
    ],
  };
}

/** For a package whose servers another package builds. Importing it hands its table to that package's runtime. */
export function guestModule(entries: Entries): ModuleSpec {
  const tables = `globalThis[Symbol.for(${literal(GUEST_TABLES)})]`;
  return {
    constants: [
      { name: 'tableCount', type: 'number', value: `(${tables} = ${tables} || []).push(${rowsOf(entries)})` },
    ],
  };
}
