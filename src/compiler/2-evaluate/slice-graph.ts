// The slices as a graph whose nodes are named by their content, with positions kept apart. Two graphs can then be
// compared, however an edit has moved the code or renumbered the tables.
import type { SiteInfo } from '../../model/facts.js';
import { isJsonObject } from '../../model/json.js';
import type { Location } from '../../model/location.js';
import type { SliceSource } from '../../model/slices.js';

/** A location, or the `file:line` of a message. */
export type Place = Location | string;

export interface SliceNode {
  /** Unique in its graph. */
  name: string;
  /** All that evaluation can read of it, with no position and no index. */
  content: string;
  links: SliceNode[];
  readers: SliceNode[];
  places: Place[];
  fragments: number[];
  table: Table;
  runsCode: boolean;
  /** Set where it holds a number that is not known here, and so may link to anything. */
  isOpaque: boolean;
}

type Table = Exclude<keyof SliceSource, 'fragments' | 'mayVary'>;

/** What the numbers under each key of the tables and operands point into. Null is for those that are only numbers. */
const INDEXES: Record<string, string | null> = {
  fragment: 'fragments',
  args: 'fragments',
  spread: 'fragments',
  collection: 'fragments',
  guard: 'fragments',
  subject: 'fragments',
  name: 'fragments',
  description: 'fragments',
  test: 'fragments',
  gate: 'gates',
  all: 'gates',
  any: 'gates',
  cell: 'cells',
  owner: 'owners',
  site: 'sites',
  list: 'shapeMatches',
  edge: null,
  argument: null,
};

export class SliceGraph {
  readonly infos: SiteInfo[];
  /** In the order of `infos`. */
  readonly sites: SliceNode[];
  readonly byName = new Map<string, SliceNode>();
  private readonly slices: SliceSource;
  private readonly siteIds: Set<string>;
  private readonly byIndex = new Map<string, SliceNode>();
  private readonly unread: [SliceNode, Table, number][] = [];

  constructor(infos: SiteInfo[], slices: SliceSource) {
    this.infos = infos;
    this.slices = slices;
    this.siteIds = new Set(infos.map(({ id }) => id));
    const counts = new Map<string, number>();
    this.sites = infos.map(({ location }, site) => {
      const root = this.node('sites', site);
      for (let next = this.unread.pop(); next; next = this.unread.pop()) {
        const [node, table, index] = next;
        node.content = this.print(node, this.entry(table, index), '');
        // Equal nodes are counted within a file, so that an edit in one file renames none in another.
        const stem = `${location.file} ${table} ${node.content}`;
        counts.set(stem, (counts.get(stem) ?? 0) + 1);
        node.name = `${counts.get(stem)} ${stem}`;
        this.byName.set(node.name, node);
      }
      return root;
    });
  }

  /** The nodes that pass a test, and all that read them. */
  reaching(test: (node: SliceNode) => boolean): Set<SliceNode> {
    const found = new Set([...this.byName.values()].filter(test));
    for (const node of found) for (const reader of node.readers) found.add(reader);
    return found;
  }

  /** The fragments that evaluating these sites can run. Undefined stands for all. */
  fragmentsOf(sites: number[]): Set<number> | undefined {
    const nodes = new Set(sites.map(site => this.sites[site]!));
    for (const node of nodes) for (const link of node.links) nodes.add(link);
    const all = [...nodes];
    return all.some(({ isOpaque }) => isOpaque) ? undefined : new Set(all.flatMap(({ fragments }) => fragments));
  }

  private entry(table: Table, index: number): unknown {
    const entry = this.slices[table][index];
    return table === 'sites' ? [entry, { ...this.infos[index], id: undefined }] : entry;
  }

  private node(table: Table, index: number): SliceNode {
    let node = this.byIndex.get(`${table} ${index}`);
    if (node) return node;
    const runsCode = table === 'cells' && !!this.slices.cells[index]?.runsCode;
    node = {
      name: '',
      content: '',
      links: [],
      readers: [],
      places: [],
      fragments: [],
      table,
      runsCode,
      isOpaque: false,
    };
    this.byIndex.set(`${table} ${index}`, node);
    this.unread.push([node, table, index]);
    return node;
  }

  private link(reader: SliceNode, table: Table, index: number): string {
    const node = this.node(table, index);
    reader.links.push(node);
    node.readers.push(reader);
    return '#';
  }

  /** `key` is the one under which the value, or the list that holds it, was found. */
  private print(node: SliceNode, value: unknown, key: string): string {
    if (typeof value === 'number') return this.printNumber(node, value, key);
    if (key === 'at' && typeof value === 'string') return (node.places.push(value), '@');
    if (Array.isArray(value)) return `[${value.map(item => this.print(node, item, key)).join()}]`;
    if (!isJsonObject(value)) return String(JSON.stringify(value));
    if (key === 'location') return this.printLocation(node, value as unknown as Location);
    // Evaluation reads no span.
    if ('start' in value && 'end' in value) return '';
    let text = '{';
    for (const name in value)
      if (value[name] !== undefined) text += `${name}:${this.print(node, value[name], key === 'args' ? key : name)},`;
    return `${text}}`;
  }

  private printLocation(node: SliceNode, location: Location): string {
    const { file, line, column } = location;
    node.places.push(location);
    return JSON.stringify([file, this.siteIds.has(`${file}:${line}:${column}`)]);
  }

  private printNumber(node: SliceNode, value: number, key: string): string {
    const table = INDEXES[key];
    if (table === undefined) node.isOpaque = true;
    if (!table) return String(value);
    if (table !== 'fragments') return this.link(node, table as Table, value);
    node.fragments.push(value);
    return this.print(node, this.slices.fragments[value], '');
  }
}
