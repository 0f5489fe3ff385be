// What a client gets, as far as the catalog shows it. The catalog also holds schemas that are only worth compiling.
import type { Catalog, ListedTool, Registration, RegistrationKind } from '../model/catalog.js';
import { eitherOf, forReaders } from '../model/conditions.js';
import type { Contract, ContractItem, ListedPrompt, ListedResource, ListedTemplate } from '../model/contract.js';
import { cached } from '../program/cached.js';
import type { Config } from '../project/config.js';
import { servedTool } from './4-check/served.js';

const OFFERED_KINDS: RegistrationKind[] = ['tool', 'prompt', 'resource', 'resourceTemplate', 'instructions'];

/** Without a config, no batch cap is applied. */
export function contractOf({ registrations, gaps = [] }: Catalog, config?: Config): Contract {
  const defined = registrations.filter(({ kind, isUpdate }) => OFFERED_KINDS.includes(kind) && !isUpdate);
  const present = defined.filter(({ presence }) => presence !== 'absent');
  const offeredNames = new Set(present.map(nameOf));
  const items = <Definition>(
    kind: RegistrationKind,
    describe: (registration: Registration) => [key: unknown, definition: Definition | undefined],
  ): ContractItem<Definition>[] =>
    distinct(present.filter(one => one.kind === kind).map(one => itemOf(one, ...describe(one)))).map(item => ({
      ...item,
      conditions: item.conditions && forReaders(item.conditions),
    }));
  return {
    source: 'code',
    tools: items<ListedTool>('tool', one => [one.name, config ? servedTool(one, config) : one.listing]),
    prompts: items('prompt', one => [one.name, promptOf(one)]),
    resources: items('resource', ({ offered }) => [offered?.uri, offered as ListedResource | undefined]),
    resourceTemplates: items('resourceTemplate', ({ offered }) => [
      offered?.uriTemplate,
      offered as ListedTemplate | undefined,
    ]),
    instructions: items('instructions', ({ offered }) => ['instructions', offered?.instructions as string | undefined]),
    gaps,
    unregistered: defined.filter(one => one.presence === 'absent' && !(one.name && offeredNames.has(nameOf(one)))),
  };
}

function nameOf({ kind, name }: Registration): string {
  return `${kind} ${name}`;
}

function promptOf({ name, offered, inspection }: Registration): ListedPrompt | undefined {
  if (offered) return offered as ListedPrompt;
  return name !== undefined && inspection?.promptArguments
    ? { name, arguments: inspection.promptArguments }
    : undefined;
}

function itemOf<Definition>(
  registration: Registration,
  key: unknown,
  definition: Definition | undefined,
): ContractItem<Definition> {
  const { location, presence, conditions, unknownKeys, schemas, unreached } = registration;
  return {
    key: typeof key === 'string' ? key : undefined,
    definition: unreached || schemas.some(({ failure }) => failure) ? undefined : definition,
    unknownKeys: unknownKeys?.length ? unknownKeys : undefined,
    location,
    presence: presence === 'conditional' ? 'conditional' : 'always',
    conditions,
    registration,
  };
}

/** One definition may be reached in several ways. It is there if any of them says so. */
function distinct<Definition>(items: ContractItem<Definition>[]): ContractItem<Definition>[] {
  const groups = new Map<unknown, ContractItem<Definition>[]>();
  for (const item of items) {
    const { key, definition, location } = item;
    cached(groups, key === undefined ? item : JSON.stringify([key, definition, location]), () => []).push(item);
  }
  return Array.from(groups.values(), group => {
    const sure = group.find(({ presence }) => presence === 'always');
    if (sure || group.some(({ conditions }) => !conditions?.length)) return sure ?? group[0]!;
    const conditions = eitherOf(group.map(item => item.conditions!));
    return {
      ...group[0]!,
      ...(conditions.length > 0 ? { conditions } : { presence: 'always', conditions: undefined }),
    };
  });
}
