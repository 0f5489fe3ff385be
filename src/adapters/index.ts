// Which import specifiers mean which library.
import type { SdkLine } from '../model/catalog.js';
import type { Replaced } from '../model/facts.js';

/** The modules that the generated folder can stand in for. */
export const REPLACED = {
  v1: '@modelcontextprotocol/sdk/server/mcp.js',
  v2: '@modelcontextprotocol/server',
  'zod-to-json-schema': 'zod-to-json-schema',
  'json-schema-compat': '@modelcontextprotocol/sdk/server/zod-json-schema-compat.js',
} as const satisfies Record<Replaced, string>;

/** The exports of each that convert schemas. */
export const CONVERTING_EXPORTS: Record<Replaced, string[]> = {
  v1: ['McpServer'],
  v2: ['McpServer', 'inputRequired.elicit'],
  'zod-to-json-schema': ['zodToJsonSchema', 'default'],
  'json-schema-compat': ['toJsonSchemaCompat'],
};

export const SDK_PACKAGES: Record<SdkLine, string> = { v1: '@modelcontextprotocol/sdk', v2: REPLACED.v2 };

export function replacedBy(specifier: string): Replaced | undefined {
  const names = Object.keys(REPLACED) as Replaced[];
  return names.find(name => REPLACED[name] === specifier || REPLACED[name] === `${specifier}.js`);
}

export function packageName(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export function isZodSpecifier(specifier: string): boolean {
  return packageName(specifier) === 'zod';
}

/** Whether the library has an export of this name that matters to us. */
export function isKnownExport(specifier: string, name: string): boolean {
  const replaced = replacedBy(specifier);
  if (replaced) return CONVERTING_EXPORTS[replaced].some(path => path.split('.')[0] === name);
  return isZodSpecifier(specifier) && name === 'z';
}

/** Packages that build a server and hand it to a callback. */
export function isHandlerFramework(specifier: string): boolean {
  return ['mcp-handler', '@vercel/mcp-adapter'].includes(packageName(specifier));
}
