// Turns contracts into what `list` shows.
import path from 'node:path';
import { bytesOf, largestForms, tokensOf } from '../../contract/sizes.js';
import type { ListedTool, Registration } from '../../model/catalog.js';
import { type Contract, type ContractItem, isComplete, unknownIn } from '../../model/contract.js';
import type { Inventory, InventoryTool, OtherRow, Row } from '../../model/inventory.js';
import { hidesTools } from '../../model/reasons.js';
import { relativePath } from '../../project/paths.js';
import { explainGap } from '../../report/reasons.js';
import { explainUnknown, someOf } from '../../report/summary.js';
import { argumentsOf } from './arguments.js';
import type { Status } from './code.js';

const HEAVIEST_FIELDS = 5;
const UNREGISTERED_SHOWN = 30;

export interface Listed {
  contract: Contract;
  /** The folder that its locations are relative to. */
  root: string;
  isInWorkspace?: boolean;
  statusOf?: (registration: Registration) => Status;
}

/** Paths become relative to `root`. */
export function inventoryOf(root: string, parts: Listed[]): Inventory {
  const rows = new Map(
    parts.flatMap(part => part.contract.tools.map(item => [item, toolRow(root, part, item)] as const)),
  );
  const counted = parts.flatMap(({ contract }) => largestForms(contract.tools)).map(item => rows.get(item)!);
  const sum = (key: 'tokens' | 'bytes'): number => counted.reduce((total, tool) => total + (tool[key] ?? 0), 0);
  const others = <Definition>(
    listOf: (contract: Contract) => ContractItem<Definition>[] | undefined,
  ): OtherRow<Definition>[] | undefined =>
    parts.some(({ contract }) => listOf(contract))
      ? parts.flatMap(part =>
          (listOf(part.contract) ?? []).map(item => ({
            ...rowOf(root, part, item),
            definition: item.definition ?? null,
          })),
        )
      : undefined;
  return {
    tools: distinct([...rows.values()]),
    prompts: others(contract => contract.prompts),
    resources: others(contract => contract.resources),
    resourceTemplates: others(contract => contract.resourceTemplates),
    instructions: others(contract => contract.instructions),
    totals: {
      tools: counted.length,
      unmeasured: counted.filter(({ tool }) => !tool).length,
      tokens: sum('tokens'),
      bytes: sum('bytes'),
      isTotalKnown: !parts.some(({ contract }) => contract.gaps.some(hidesTools)),
      isComplete: parts.every(({ contract }) => isComplete(contract)),
    },
    heaviestFields: heaviestFields(counted),
    notes: [...new Set(parts.flatMap(part => notesOf(root, part)))],
  };
}

/** A package that is built as ESM and as CommonJS defines each tool twice, and a client gets it once. */
function distinct(rows: InventoryTool[]): InventoryTool[] {
  const kept = new Map<unknown, InventoryTool>();
  for (const row of rows) {
    const { name, package: folder, tool, presence, status } = row;
    const identity = name === null ? row : JSON.stringify([folder, name, tool, presence, status]);
    if (!kept.has(identity)) kept.set(identity, row);
  }
  return [...kept.values()];
}

function rebased(root: string, part: Listed, file: string): string {
  return root === part.root ? file : relativePath(root, path.resolve(part.root, file));
}

function rowOf(
  root: string,
  part: Listed,
  { key, location, presence, conditions, unknownKeys }: ContractItem<unknown>,
): Row {
  return {
    name: key ?? null,
    package: part.isInWorkspace ? relativePath(root, part.root) || '.' : undefined,
    file: location ? rebased(root, part, location.file) : null,
    line: location?.line ?? null,
    column: location?.column ?? null,
    presence,
    conditions,
    unknownKeys,
  };
}

function toolRow(root: string, part: Listed, item: ContractItem<ListedTool>): InventoryTool {
  const { definition: tool, registration } = item;
  const { status = 'checked', reason, notCached } = (registration && part.statusOf?.(registration)) ?? {};
  return {
    ...rowOf(root, part, item),
    tokens: tool ? tokensOf(tool) : null,
    bytes: tool ? bytesOf(tool) : null,
    status,
    reason,
    notCached: notCached && { ...notCached, file: rebased(root, part, notCached.file) },
    arguments: argumentsOf(tool?.inputSchema),
    tool: tool ?? null,
  };
}

function notesOf(root: string, part: Listed): string[] {
  const { gaps, unregistered = [] } = part.contract;
  const names = unregistered.flatMap(({ name, location: { file, line } }) =>
    name === undefined ? [] : `${JSON.stringify(name)} (${rebased(root, part, file)}:${line})`,
  );
  return [
    ...gaps.map(gap => explainGap({ ...gap, at: rebased(root, part, gap.at) })),
    // A tool that is not known at all has a row that says so.
    ...explainUnknown(unknownIn(part.contract).filter(({ list, members }) => list !== 'tools' || members)),
    ...(names.length > 0
      ? [`Defined, but not offered to clients: ${someOf([...new Set(names)], UNREGISTERED_SHOWN)}.`]
      : []),
  ];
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
