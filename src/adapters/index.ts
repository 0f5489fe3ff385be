// Which import specifiers mean which library.
import type { SdkLine } from '../model/catalog.js';
import type { Replaced } from '../model/facts.js';
import type { Adapter, Form, StandIn } from './adapter.js';
import { claudeAgentSdk } from './claude-agent-sdk.js';
import { extApps } from './ext-apps.js';
import { fastMcpEdge } from './fastmcp-edge.js';
import { fastMcp } from './fastmcp.js';
import { lowLevel } from './low-level.js';
import { mastra } from './mastra.js';
import { mcpHandler } from './mcp-handler.js';
import { mcpServer } from './mcp-server.js';
import { mcpUse } from './mcp-use.js';
import { nest } from './nest.js';
import { sdkV1, sdkV1Converter } from './sdk-v1.js';
import { sdkV2 } from './sdk-v2.js';
import { xmcp } from './xmcp.js';
import { zodToJsonSchema } from './zod-to-json-schema.js';
import { zod } from './zod.js';

export const ADAPTERS: Adapter[] = [
  sdkV1,
  sdkV2,
  mcpServer,
  lowLevel,
  zod,
  zodToJsonSchema,
  sdkV1Converter,
  mcpHandler,
  extApps,
  fastMcp,
  fastMcpEdge,
  claudeAgentSdk,
  mastra,
  mcpUse,
  nest,
  xmcp,
];

/** A form, with an id that is the same in the parent process and in the child. */
export interface KnownForm {
  id: string;
  adapter: Adapter;
  form: Form;
}

export const FORMS: KnownForm[] = ADAPTERS.flatMap(adapter =>
  (adapter.forms ?? []).map((form, index) => ({ id: `${adapter.name}#${index}`, adapter, form })),
);

export function formOf(id: string): KnownForm {
  return FORMS.find(known => known.id === id)!;
}

const standIns = ADAPTERS.flatMap(({ standIn }) => standIn ?? []);

type ByStandIn<Value> = Record<SdkLine, Value> & Record<Replaced, Value>;

function byStandIn<Value>(read: (standIn: StandIn) => Value): ByStandIn<Value> {
  return Object.fromEntries(standIns.map(standIn => [standIn.id, read(standIn)])) as ByStandIn<Value>;
}

export const STAND_INS = byStandIn(standIn => standIn);

/** The modules that the generated folder can stand in for. */
export const REPLACED = byStandIn(({ specifier }) => specifier);

/** The exports of each that convert schemas. */
export const CONVERTING_EXPORTS = byStandIn(({ replacements }) => replacements.flatMap(({ uses }) => uses));

export const SDK_PACKAGES: Record<SdkLine, string> = { v1: sdkV1.packages[0]!, v2: sdkV2.packages[0]! };

/** The SDK line that a specifier belongs to. */
export function lineOfSpecifier(specifier: string): SdkLine | undefined {
  return (['v1', 'v2'] as const).find(line => SDK_PACKAGES[line] === packageName(specifier));
}

export function replacedBy(specifier: string): Replaced | undefined {
  return standIns.find(standIn => standIn.specifier === specifier || standIn.specifier === `${specifier}.js`)?.id;
}

export function packageName(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export function adaptersOf(specifier: string): Adapter[] {
  const name = packageName(specifier);
  const ofPackage = ADAPTERS.filter(({ packages }) => packages.includes(name));
  const ofSubpath = ofPackage.filter(({ subpath }) => subpath && specifier === `${name}/${subpath}`);
  return ofSubpath.length > 0 ? ofSubpath : ofPackage.filter(({ subpath }) => !subpath);
}

export function isZodSpecifier(specifier: string): boolean {
  return zod.packages.includes(packageName(specifier));
}

/** Whether the library has an export of this name that matters to us. */
export function isKnownExport(specifier: string, name: string): boolean {
  const replaced = replacedBy(specifier);
  if (replaced) return CONVERTING_EXPORTS[replaced]!.some(path => path.split('.')[0] === name);
  return isZodSpecifier(specifier) && name === 'z';
}

/** The exports that build a server and hand it to a callback. */
export const HANDLER_FACTORIES = ADAPTERS.flatMap(({ handlerFactory }) => handlerFactory ?? []);

/** Words of which a file that has to do with a server is likely to have one. */
export const SERVER_WORDS = [
  ...HANDLER_FACTORIES,
  ...ADAPTERS.flatMap(({ framework, serverClass, isLowLevel }) =>
    [framework ?? [], isLowLevel ? [] : (serverClass ?? [])].flat(),
  ),
  ...FORMS.flatMap(({ adapter, form }) =>
    form.kind === 'tool' && !adapter.framework && !form.isCommonName && !form.keys ? form.name : [],
  ),
  `${SDK_PACKAGES.v1}/server`,
  SDK_PACKAGES.v2,
  'ListToolsRequestSchema',
];
