// Joins what a project's own `tools/list` handler returns with the converter calls and McpServer tools behind it.
import type { Registration, SchemaRecord } from '../../model/catalog.js';
import type { Facts } from '../../model/facts.js';
import { definitionOf } from '../../program/definitions.js';
import type { Project } from '../../project/project.js';
import type { SliceResult } from './job.js';

const isEntry = ({ kind, isLowLevel }: Registration): boolean => kind === 'tool' && !!isLowLevel;
const isOnServer = ({ kind, sdk, isUpdate }: Registration): boolean => kind === 'tool' && !!sdk && !isUpdate;

function isConverterCall({ kind, sdk, framework, isLowLevel, isPartOfTool }: Registration): boolean {
  return (kind === 'tool' || kind === 'conversion') && !sdk && !framework && !isLowLevel && !isPartOfTool;
}

export function withOwnLists(sliced: SliceResult, { sites, gaps }: Facts, project: Project): SliceResult {
  const handlers = new Set(sites.filter(({ isLowLevel }) => isLowLevel).map(({ id }) => id));
  if (handlers.size === 0) return sliced;
  // A handler returns all its entries at one line, which is a poor place for a finding.
  const placed = sliced.registrations.map((found): Registration => {
    if (!handlers.has(found.site!)) return found;
    const definition = found.name === undefined ? undefined : definitionOf(project, found.name);
    return { ...found, isLowLevel: true, location: definition ?? found.location };
  });
  return {
    ...sliced,
    registrations: joinLists(
      placed,
      gaps.some(({ code }) => code === 'list-replaced'),
    ),
  };
}

/** `isReplacing`: a gap already says that the handler replaces an McpServer's, whose list it may only edit. */
function joinLists(all: Registration[], isReplacing: boolean): Registration[] {
  const entries = all.filter(isEntry);
  if (entries.length === 0) return all;
  const serverNames = new Set(all.filter(isOnServer).map(({ name }) => name));
  const listed = new Map(entries.map(entry => [entry.name, entry]));
  const calls = new ConverterCalls(all.filter(isConverterCall));
  // An McpServer's tool keeps its own records, so the calls behind its entry must stay, to be compiled.
  const own = entries.filter(({ name }) => name === undefined || !serverNames.has(name));
  const joined = new Map(own.map(entry => [entry, calls.join(entry)]));
  const isWhole = !listed.has(undefined);

  return all.flatMap((found): Registration | Registration[] => {
    const { name } = found;
    const entry = name === undefined ? undefined : listed.get(name);
    if (isOnServer(found)) return entry?.listing ? { ...found, listing: entry.listing } : found;
    if (isEntry(found)) return (name === undefined ? isReplacing : serverNames.has(name)) ? [] : joined.get(found)!;
    if (!isConverterCall(found)) return found;
    if (calls.isTaken(found)) return [];
    // The handler has the last word on the list, but the call is still worth compiling.
    return isWhole || entry ? { ...found, kind: 'conversion', name: undefined, listing: undefined } : found;
  });
}

class ConverterCalls {
  private readonly byJson = new Map<string | undefined, Registration[]>();
  private readonly byName = new Map<string | undefined, Registration>();
  private readonly taken = new Set<string>();

  constructor(calls: Registration[]) {
    for (const call of calls) {
      const json = call.schemas[0]?.json;
      if (json !== undefined) this.byJson.set(json, [...(this.byJson.get(json) ?? []), call]);
      if (call.name !== undefined) this.byName.set(call.name, call);
    }
  }

  isTaken(call: Registration): boolean {
    return this.taken.has(identityOf(call));
  }

  /** The entry, with the record of each call whose result it lists as it is. */
  join(entry: Registration): Registration {
    const { presence, conditions } = entry;
    const named = entry.unreached && this.byName.get(entry.name);
    // A converter that throws ends the handler too, and the call's own record says which field is at fault.
    if (named) return { ...this.take(named), isLowLevel: true, presence, conditions };
    const calls = entry.schemas.map(record => this.callBehind(record, entry.name));
    const schemas = entry.schemas.map((record, index) =>
      calls[index] ? { ...calls[index].schemas[0]!, role: record.role } : { ...record, uncompiled: undefined },
    );
    const [input] = calls;
    const place = input?.kind === 'tool' && input.name === entry.name && { site: input.site, location: input.location };
    const unknownKeys = [
      ...(entry.unknownKeys ?? []),
      ...entry.schemas
        .filter((record, index) => !calls[index] && holdsSetting(record))
        .map(({ role }) => `${role}Schema`),
    ];
    return {
      ...entry,
      ...place,
      ...(unknownKeys.length > 0 && { unknownKeys }),
      schemas,
      unwired: calls.find(call => call?.unwired)?.unwired,
    };
  }

  private callBehind({ json }: SchemaRecord, name: string | undefined): Registration | undefined {
    const equal = this.byJson.get(json) ?? [];
    const unnamed = equal.filter(call => call.name === undefined);
    const call = equal.find(one => one.name === name) ?? unnamed.find(one => !this.isTaken(one)) ?? unnamed[0];
    return call && this.take(call);
  }

  private take(call: Registration): Registration {
    this.taken.add(identityOf(call));
    return call;
  }
}

/** One call may be met several times with the same schema. */
function identityOf({ site, name, schemas: [record] }: Registration): string {
  return JSON.stringify([site, name, record?.converter, record?.fingerprint, record?.json]);
}

/** The server's JSON may then differ from that which the build saw. */
function holdsSetting({ uncompiled }: SchemaRecord): boolean {
  return uncompiled?.code === 'reads-environment' || uncompiled?.code === 'assumes-default';
}
