// Compares what two versions of a server offer, and judges each change by what it does to a client of the older one.
import type { ListedTool } from '../model/catalog.js';
import type { Contract, ContractItem, ListedPrompt } from '../model/contract.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { hidesTools } from '../model/reasons.js';
import type { Difference, Match, Side, Subject } from './changes.js';
import {
  argumentsSchema,
  compareInstructions,
  comparePrompts,
  compareResources,
  compareTools,
} from './compare-entries.js';
import type { CompareOptions } from './compare-schemas.js';
import { comparePresence } from './presence.js';
import { type Named, pairRenames } from './renames.js';
import { canonical } from './schema/parse.js';

type Item = ContractItem<unknown>;
type Sides<Value> = Record<Side, Value>;

export interface ContractOptions extends CompareOptions {
  /** Whether a side's code could give this name to a registration that was not evaluated. The default is yes. */
  mayHide?(side: Side, name: string): boolean;
}

interface List {
  subject: Subject;
  name: 'tools' | 'prompts' | 'resources' | 'resourceTemplates' | 'instructions';
  compare(before: never, after: never, options: CompareOptions): Difference[];
  /** What tells a renamed one. */
  describe?(definition: never): Omit<Named, 'name'>;
}

const describeResource = ({ name }: JsonObject): Omit<Named, 'name'> => ({ identity: name });

const LISTS: List[] = [
  {
    subject: 'tool',
    name: 'tools',
    compare: compareTools,
    describe: ({ description, inputSchema, annotations }: ListedTool) => ({
      description,
      shape: fieldNames(inputSchema),
      nature: isJsonObject(annotations) ? annotations.readOnlyHint : undefined,
    }),
  },
  {
    subject: 'prompt',
    name: 'prompts',
    compare: comparePrompts,
    describe: (prompt: ListedPrompt) => ({
      description: prompt.description,
      shape: fieldNames(argumentsSchema(prompt)),
    }),
  },
  { subject: 'resource', name: 'resources', compare: compareResources, describe: describeResource },
  { subject: 'template', name: 'resourceTemplates', compare: compareResources, describe: describeResource },
  { subject: 'instructions', name: 'instructions', compare: compareInstructions },
];
const SIDES: Side[] = ['base', 'head'];

function fieldNames(schema: JsonObject | undefined): string | undefined {
  const names = isJsonObject(schema?.properties) ? Object.keys(schema.properties) : [];
  return names.length > 0 ? JSON.stringify(names.sort()) : undefined;
}

/** One match for each pair of definitions, even without differences, since live schemas may yet show some. */
export function compareContracts(base: Contract, head: Contract, options: ContractOptions): Match[] {
  return LISTS.flatMap(list =>
    base[list.name] && head[list.name] ? new ListComparison(list, { base, head }, options).matches() : [],
  );
}

function isEvaluated({ definition, unknownKeys = [] }: Item): boolean {
  return definition !== undefined && !unknownKeys.some(key => key === 'inputSchema' || key === 'outputSchema');
}

class ListComparison {
  private readonly list: List;
  private readonly contracts: Sides<Contract>;
  private readonly options: ContractOptions;
  private readonly forms: Sides<Map<string, Item[]>> = { base: new Map(), head: new Map() };
  private readonly unnamed: Sides<Item[]> = { base: [], head: [] };

  constructor(list: List, contracts: Sides<Contract>, options: ContractOptions) {
    this.list = list;
    this.contracts = contracts;
    this.options = options;
    for (const side of SIDES)
      for (const item of contracts[side][list.name]!) {
        if (item.key === undefined) this.unnamed[side].push(item);
        else if (!this.forms[side].get(item.key)?.push(item)) this.forms[side].set(item.key, [item]);
      }
  }

  matches(): Match[] {
    const { subject } = this.list;
    const { base, head } = this.forms;
    const names = [...new Set([...base.keys(), ...head.keys()])];
    const [gone, come] = (['head', 'base'] as const).map(side => new Set(names.filter(name => this.lacks(side, name))));
    const renames = pairRenames(this.described('base', gone!), this.described('head', come!));
    const newNames = new Set(renames.values());
    const matchesOf = (name: string): Omit<Match, 'subject'>[] => {
      const [old = [], now = []] = [base.get(name), head.get(renames.get(name) ?? name)];
      const whole = (...differences: Difference[]): Omit<Match, 'subject'>[] =>
        differences.length > 0 ? [{ before: old[0], after: now[0], differences, isWhole: true }] : [];
      const to = renames.get(name);
      if (to !== undefined)
        return [...whole({ kind: `${subject}-renamed`, level: 'breaking', to }), ...this.compareForms(old, now)];
      if (gone!.has(name)) return whole(this.removal(name));
      if (come!.has(name)) return newNames.has(name) ? [] : whole({ kind: `${subject}-added`, level: 'safe' });
      const sides = SIDES.filter(
        (_, index) => [old, now][index]!.length === 0 || ![old, now][index]!.every(isEvaluated),
      );
      const unknown: Difference[] = sides.length > 0 ? [{ kind: `${subject}-unknown`, level: 'risky', sides }] : [];
      return [...whole(...unknown, ...comparePresence(old, now, this.contracts)), ...this.compareForms(old, now)];
    };
    const named = names.flatMap(name => matchesOf(name).map(match => ({ ...match, subject, name })));
    return [...named, ...this.unnamedMatches()];
  }

  /** Whether the side surely does not offer it. */
  private lacks(side: Side, name: string): boolean {
    if (this.forms[side].has(name)) return false;
    const other = side === 'base' ? 'head' : 'base';
    // A server that was only asked shows one configuration.
    const isUnseen = this.forms[other].get(name)!.every(({ presence }) => presence === 'conditional');
    if (this.contracts[side].source === 'server' && isUnseen) return false;
    const [blind, otherBlind] = [this.blindSpots(side), this.blindSpots(other)];
    if (blind === 0) return true;
    // A blind spot that both sides have does not explain a name that has vanished from the code.
    return blind <= otherBlind && (this.isUnregistered(side, name) || this.options.mayHide?.(side, name) === false);
  }

  private blindSpots(side: Side): number {
    const gaps = this.contracts[side].gaps.filter(gap =>
      'list' in gap ? gap.list === this.list.name : hidesTools(gap) && this.list.subject === 'tool',
    );
    return this.unnamed[side].length + gaps.length;
  }

  private isUnregistered(side: Side, name: string): boolean {
    return !!this.contracts[side].unregistered?.some(one => one.kind === this.list.subject && one.name === name);
  }

  private removal(name: string): Difference {
    const { subject } = this.list;
    const level = subject === 'instructions' ? 'risky' : 'breaking';
    return { kind: `${subject}-removed`, level, ...(this.isUnregistered('head', name) && { isDefined: true }) };
  }

  private described(side: Side, names: Set<string>): Named[] {
    return [...names].map(name => {
      const { definition } = this.forms[side].get(name)![0]!;
      return { name, ...(definition === undefined ? {} : this.list.describe?.(definition as never)) };
    });
  }

  /** Which configuration a definition belongs to is not known, so each is held against the one that is most like it. */
  private compareForms(allOld: Item[], allNow: Item[]): Omit<Match, 'subject'>[] {
    const [old, now] = [allOld.filter(isEvaluated), allNow.filter(isEvaluated)];
    if (old.length === 0 || now.length === 0) return [];
    if (old.length === 1 && now.length === 1) return [this.compare(old[0]!, now[0]!)];
    const twinIn = (others: Item[], item: Item): Item | undefined =>
      others.find(other => canonical(other.definition) === canonical(item.definition));
    const [gone, come] = [old.filter(item => !twinIn(now, item)), now.filter(item => !twinIn(old, item))];
    const pairs = old.map((item): [Item, Item] => [
      item,
      twinIn(now, item) ?? nearest(item, come.length > 0 ? come : now),
    ]);
    for (const item of come)
      if (!pairs.some(pair => pair[1] === item)) pairs.push([nearest(item, gone.length > 0 ? gone : old), item]);
    const differences: Difference[] = [{ kind: 'variants-changed', level: 'risky' }];
    // Where one side has a single form, each configuration has been compared.
    const isSure = gone.length === come.length || old.length === 1 || now.length === 1;
    const count = isSure ? [] : [{ before: old[0], after: now[0], differences, isWhole: true }];
    return [...pairs.map(pair => this.compare(...pair)), ...count];
  }

  /** What either side could not evaluate is left out. */
  private compare(before: Item, after: Item): Omit<Match, 'subject'> {
    const keys = [before, after].flatMap(({ unknownKeys = [] }) => unknownKeys);
    const blanks = Object.fromEntries(keys.map(key => [key, undefined]));
    const [old, now] = [before, after].map(({ definition }) =>
      isJsonObject(definition) ? { ...definition, ...blanks } : definition,
    );
    return { before, after, differences: this.list.compare(old as never, now as never, this.options) };
  }

  /** A registration whose name is unknown is told once, although both sides may have it. */
  private unnamedMatches(): Match[] {
    const { subject } = this.list;
    const left = [...this.unnamed.base];
    const unknown = (before: Item | undefined, after: Item | undefined): Match => {
      const sides = SIDES.filter((_, index) => [before, after][index]);
      return {
        subject,
        before,
        after,
        isWhole: true,
        differences: [{ kind: `${subject}-unknown`, level: 'risky', sides }],
      };
    };
    const inHead = this.unnamed.head.map(item => {
      const twin = left.findIndex(({ location }) => location?.file === item.location?.file);
      return unknown(twin === -1 ? undefined : left.splice(twin, 1)[0], item);
    });
    return [...inHead, ...left.map(item => unknown(item, undefined))];
  }
}

/** The one whose JSON differs in the fewest members. */
function nearest(item: Item, others: Item[]): Item {
  const membersOf = ({ definition }: Item): Set<string> => new Set(canonical(definition).split(/[,{}]/));
  const own = membersOf(item);
  const distances = others.map(membersOf).map(members => 2 * new Set([...own, ...members]).size - members.size);
  return others[distances.indexOf(Math.min(...distances))]!;
}
