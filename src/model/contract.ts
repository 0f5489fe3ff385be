// What a client gets from a server. Every source makes one, and `check`, `list`, `diff` and `docs` read nothing else.
import type { ListedTool, Registration } from './catalog.js';
import type { PromptArgument } from './inspection.js';
import type { JsonObject } from './json.js';
import type { Location } from './location.js';
import type { Gap } from './reasons.js';

export type Presence = 'always' | 'conditional';

/** Something that must hold for a server to offer an item. */
export interface Condition {
  /** A short excerpt of the test, such as `process.env.ADMIN === '1'`, or a few words where the code has none. */
  text: string;
  /** The environment variables that it reads. */
  settings?: string[];
  /** Set where it is known not to hold while no variable is set. */
  isOffByDefault?: true;
  /** Which test it is, and the value that it needs. A contract leaves this out. */
  answer?: { question: string; value: boolean };
}

export interface ListedPrompt extends JsonObject {
  name: string;
  description?: string;
  arguments?: PromptArgument[];
}

export interface ListedResource extends JsonObject {
  name: string;
  uri: string;
}

export interface ListedTemplate extends JsonObject {
  name: string;
  uriTemplate: string;
}

/** One thing that a server offers. What differs between configurations has one item for each form. */
export interface ContractItem<Definition> {
  /** What clients ask for it by: a name, a URI or a URI template. Absent if only the running server knows it. */
  key?: string;
  /** As on the wire, with batch caps and `portable` applied. Absent if it could not be evaluated. */
  definition?: Definition;
  /** The members of `definition` that the server sets, but that could not be evaluated. */
  unknownKeys?: string[];
  /** Where it is defined. Absent for a server that was only asked. */
  location?: Location;
  presence: Presence;
  conditions?: Condition[];
  /** What the code says of it, where the code was read. */
  registration?: Registration;
}

/** A list is absent where the source says nothing of it, as a saved `tools/list` result says nothing of prompts. */
export interface Contract {
  source: 'code' | 'server' | 'file';
  tools: ContractItem<ListedTool>[];
  prompts?: ContractItem<ListedPrompt>[];
  resources?: ContractItem<ListedResource>[];
  resourceTemplates?: ContractItem<ListedTemplate>[];
  /** Empty where the server has none. */
  instructions?: ContractItem<string>[];
  /** Why the server may offer more, or otherwise. */
  gaps: Gap[];
  /** What the code defines, and no server offers. */
  unregistered?: Registration[];
}

/** The lists of a contract, by their names on the wire. */
export const LISTS = ['tools', 'prompts', 'resources', 'resourceTemplates'] as const;
export type ListName = (typeof LISTS)[number];

/** The member of an entry by which clients ask for it. */
export const KEY_MEMBERS = {
  tools: 'name',
  prompts: 'name',
  resources: 'uri',
  resourceTemplates: 'uriTemplate',
} as const satisfies Record<ListName, string>;

export const NOUNS = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resource template',
  instructions: 'instructions',
} as const;

/** Something that is offered, and of which all or some members could not be evaluated. */
export interface Unknown {
  list: keyof typeof NOUNS;
  key?: string;
  /** Absent if nothing of it is known. */
  members?: string[];
}

export function unknownIn(contract: Contract): Unknown[] {
  return [...LISTS, 'instructions' as const].flatMap(list =>
    formsOfEach<ContractItem<unknown>>(contract[list] ?? []).flatMap(forms => {
      const open = forms.filter(form => !isKnown(form));
      if (open.length === 0) return [];
      const members = open.every(({ definition }) => definition !== undefined)
        ? [
            ...new Set(
              open.flatMap(({ key, unknownKeys = [] }) => (key === undefined ? ['name', ...unknownKeys] : unknownKeys)),
            ),
          ]
        : undefined;
      return [{ list, key: open[0]!.key, members }];
    }),
  );
}

export function itemsOf(contract: Contract): ContractItem<unknown>[] {
  return [...LISTS, 'instructions' as const].flatMap((list): ContractItem<unknown>[] => contract[list] ?? []);
}

export function isKnown({ key, definition, unknownKeys = [] }: ContractItem<unknown>): boolean {
  return key !== undefined && definition !== undefined && unknownKeys.length === 0;
}

export function isComplete(contract: Contract): boolean {
  return contract.gaps.length === 0 && itemsOf(contract).every(isKnown);
}

/** The forms of each thing that is offered, so that a tool with several counts once. */
export function formsOfEach<Item extends ContractItem<unknown>>(items: Item[]): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const { key, location, registration } = item;
    const identity = key === undefined ? (registration?.isAlternative ? JSON.stringify(location) : item) : `:${key}`;
    if (!groups.get(identity)?.push(item)) groups.set(identity, [item]);
  }
  return [...groups.values()];
}
