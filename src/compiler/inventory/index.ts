// Turns compiled packages into what `list` shows.
import path from 'node:path';
import { bytesOf, tokensOf } from '../../contract/sizes.js';
import { type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { Inventory, InventoryTool } from '../../model/inventory.js';
import type { Plan } from '../../model/plan.js';
import type { Summary } from '../../model/summary.js';
import { relativePath } from '../../project/paths.js';
import { explain, explainGap } from '../../report/reasons.js';
import { servedTool } from '../4-check/served.js';
import { planOf } from '../index.js';
import { type AnalyzedPackage, ownRegistrations } from '../workspace.js';
import { argumentsOf } from './arguments.js';

const HEAVIEST_FIELDS = 5;

/** Paths become relative to `root`. `summary` is that of all the packages together. */
export function inventoryOf(
  root: string,
  packages: AnalyzedPackage[],
  { isTotalKnown = true, gaps = [] }: Summary,
): Inventory {
  const described = packages.flatMap(item => {
    const { sharing } = planOf(item.project, item.result, { defers: true });
    return ownRegistrations(item, packages)
      .filter(({ kind, isUpdate }) => kind === 'tool' && !isUpdate)
      .map(registration => describe(root, item, registration, sharing));
  });
  const tools = [...new Map(described.map(tool => [JSON.stringify(tool), tool])).values()];
  const counted = largestVariants(tools);
  const sum = (key: 'tokens' | 'bytes'): number => counted.reduce((total, tool) => total + (tool[key] ?? 0), 0);
  const unmeasured = counted.filter(({ tool }) => !tool).length;
  const isComplete = isTotalKnown && unmeasured === 0 && counted.every(({ unknownKeys }) => !unknownKeys);
  return {
    tools,
    totals: { tools: counted.length, unmeasured, tokens: sum('tokens'), bytes: sum('bytes'), isComplete },
    heaviestFields: heaviestFields(counted),
    notes: gaps.map(explainGap),
  };
}

function describe(
  root: string,
  { project, result }: AnalyzedPackage,
  registration: Registration,
  sharing: Plan['sharing'],
): InventoryTool {
  const { name, site, location, schemas, unknownKeys } = registration;
  const failure = schemas.find(schema => schema.failure)?.failure;
  const tool = failure ? undefined : servedTool(registration, project.config);
  const why = whyNotCompiled(registration);
  const reason = failure
    ? { code: 'unconvertible', message: 'its schema cannot be converted; "mcp-aot check" says why' }
    : why && { code: why.code, message: explain(why, result.catalog.entryAdvice).cause };
  return {
    name: name ?? null,
    package: project.workspace && (relativePath(root, project.root) || '.'),
    ...location,
    file: relativePath(root, path.resolve(project.root, location.file)),
    tokens: tool ? tokensOf(tool) : null,
    bytes: tool ? bytesOf(tool) : null,
    status: reason ? 'not-compiled' : (sharing[site ?? ''] ?? 'compiled'),
    reason,
    unknownKeys: unknownKeys?.length ? unknownKeys : undefined,
    arguments: argumentsOf(tool?.inputSchema),
    tool: tool ?? null,
  };
}

function largestVariants(tools: InventoryTool[]): InventoryTool[] {
  const largest = new Map<string | InventoryTool, InventoryTool>();
  for (const tool of tools) {
    const key = tool.name === null ? tool : JSON.stringify([tool.package, tool.name]);
    if ((largest.get(key)?.tokens ?? -1) < (tool.tokens ?? 0)) largest.set(key, tool);
  }
  return [...largest.values()];
}

function heaviestFields(tools: InventoryTool[]): Inventory['heaviestFields'] {
  const fields = new Map<string, Inventory['heaviestFields'][number]>();
  for (const tool of tools) {
    for (const { name, type, description, tokens } of tool.arguments.filter(({ isNested }) => !isNested)) {
      const key = JSON.stringify([name, type, description, tokens]);
      const field = fields.get(key) ?? { field: name, tools: [], tokens: 0 };
      field.tools.push(tool.name ?? `${tool.file}:${tool.line}`);
      field.tokens += tokens;
      fields.set(key, field);
    }
  }
  return [...fields.values()].sort((a, b) => b.tokens - a.tokens).slice(0, HEAVIEST_FIELDS);
}
