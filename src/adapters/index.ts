// Which import specifiers mean which library.
import type { SdkLine } from '../model/catalog.js';
import type { Replaced } from '../model/facts.js';
import type { Adapter, StandIn } from './adapter.js';
import { claudeAgentSdk } from './claude-agent-sdk.js';
import { extApps } from './ext-apps.js';
import { fastMcp } from './fastmcp.js';
import { mcpHandler } from './mcp-handler.js';
import { sdkV1, sdkV1Converter } from './sdk-v1.js';
import { sdkV2 } from './sdk-v2.js';
import { zodToJsonSchema } from './zod-to-json-schema.js';
import { zod } from './zod.js';

export const ADAPTERS: Adapter[] = [
  sdkV1,
  sdkV2,
  zod,
  zodToJsonSchema,
  sdkV1Converter,
  mcpHandler,
  extApps,
  fastMcp,
  claudeAgentSdk,
];

const standIns = ADAPTERS.flatMap(({ standIn }) => standIn ?? []);

function byStandIn<Value>(read: (standIn: StandIn) => Value): Record<Replaced, Value> {
  return Object.fromEntries(standIns.map(standIn => [standIn.id, read(standIn)])) as Record<Replaced, Value>;
}

export const STAND_INS = byStandIn(standIn => standIn);

/** The modules that the generated folder can stand in for. */
export const REPLACED = byStandIn(({ specifier }) => specifier);

/** The exports of each that convert schemas. */
export const CONVERTING_EXPORTS = byStandIn(({ replacements }) => replacements.flatMap(({ uses }) => uses));

export const SDK_PACKAGES: Record<SdkLine, string> = { v1: sdkV1.packages[0]!, v2: sdkV2.packages[0]! };

export function replacedBy(specifier: string): Replaced | undefined {
  return standIns.find(standIn => standIn.specifier === specifier || standIn.specifier === `${specifier}.js`)?.id;
}

export function packageName(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export function adaptersOf(specifier: string): Adapter[] {
  const name = packageName(specifier);
  return ADAPTERS.filter(({ packages }) => packages.includes(name));
}

export function isZodSpecifier(specifier: string): boolean {
  return zod.packages.includes(packageName(specifier));
}

/** Whether the library has an export of this name that matters to us. */
export function isKnownExport(specifier: string, name: string): boolean {
  const replaced = replacedBy(specifier);
  if (replaced) return CONVERTING_EXPORTS[replaced].some(path => path.split('.')[0] === name);
  return isZodSpecifier(specifier) && name === 'z';
}
