// Spells out the options and the code that a schema holds, so that two versions of a project can be compared.
import { parseSync } from 'oxc-parser';
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { capturedBy } from './captured.js';
import type { Environment } from './environment.js';
import type { Machine } from './machine.js';
import { childrenOf, definitionOf, isZod } from './zod-tree.js';

/** Wording, caches, and the members of a definition that lead to other schemas. */
const IGNORED_KEYS = new Set(
  'error errorMap message description params path abort when typeName shape getter optionsMap _cachedInner'.split(' '),
);
/** What a formatter or a compiler may change in a syntax tree. */
const LAYOUT_KEYS = new Set(['type', 'start', 'end', 'raw', 'shorthand', 'expression']);
const MOST_PARTS = 2000;
const MOST_LEVELS = 30;
const ENVIRONMENT = /^__s\d*$/;

/** The schemas inside a definition are left out, since they are visited by themselves. */
export function spell(value: unknown, machine: Machine): string {
  return new Speller(machine).value(value, false, 0);
}

/** Undefined for native code. A method is no expression by itself. */
function treeOf(code: string): unknown {
  for (const text of [`(${code}\n)`, `({${code}\n})`]) {
    const { errors, program } = parseSync('code.js', text, { preserveParens: false });
    if (errors.length === 0) return program.body;
  }
  return undefined;
}

const isEnvironment = (node: unknown): boolean => isJsonObject(node) && ENVIRONMENT.test(String(node.name));

class Speller {
  private readonly machine: Machine;
  /** The functions and cells that were met, numbered afresh. */
  private readonly known = new Map<unknown, number>();
  private parts = 0;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** `isUsers` is set for what the user's code names, of which no part is ignored. */
  value(value: unknown, isUsers: boolean, level: number): string {
    if (typeof value === 'string') return JSON.stringify(value);
    if (Object(value) !== value || value instanceof RegExp) return String(value);
    if (level > MOST_LEVELS || this.parts++ > MOST_PARTS) return '…';
    if (typeof value === 'function') return this.once(value, () => this.closure(value, level + 1));
    const inner = (part: unknown): string => this.value(part, isUsers, level + 1);
    if (isZod(value)) return isUsers ? this.once(value, () => this.schema(value, level + 1)) : '_';
    if (Array.isArray(value) || value instanceof Set || value instanceof Map)
      return `[${[...value].map(inner).join()}]`;
    if (value instanceof Date) return String(value.getTime());
    const members = Object.entries(Object.getOwnPropertyDescriptors(value)).flatMap(([key, { value: part }]) =>
      !isUsers && (IGNORED_KEYS.has(key) || (part ?? false) === false) ? [] : `${key}:${inner(part)}`,
    );
    return members.length > 0 ? `{${members.sort().join()}}` : '';
  }

  private once(identity: unknown, write: () => string): string {
    if (this.known.has(identity)) return `$${this.known.get(identity)}`;
    this.known.set(identity, this.known.size);
    return `<${write()}>`;
  }

  /** One that the user's code parses with. */
  private schema(schema: object, level: number): string {
    const children = childrenOf(schema).map(child => `${child.key ?? ''}${this.value(child.schema, true, level)}`);
    const { checks } = definitionOf(schema);
    const opened = Array.isArray(checks) ? checks.map((one: object) => (isZod(one) ? definitionOf(one) : one)) : [];
    return this.value([definitionOf(schema), opened], false, level) + children.join();
  }

  private closure(closure: object, level: number): string {
    const code = Function.prototype.toString.call(closure);
    const tree = treeOf(code);
    if (!tree) return code;
    const captured = [...capturedBy(closure, new Names(tree).used)];
    const environment = captured.find(([name]) => ENVIRONMENT.test(name))?.[1] as Environment | undefined;
    const values = captured.flatMap(([name, value]) =>
      ENVIRONMENT.test(name) ? [] : `${name}=${this.value(value, true, level)}`,
    );
    return [this.code(tree, environment, level), ...values.sort()].join();
  }

  private code(tree: unknown, environment: Environment | undefined, level: number): string {
    const names = new Names(tree);
    const write = (node: unknown, isName = false): string => {
      if (Array.isArray(node)) return `[${node.map(item => write(item)).join()}]`;
      if (!isJsonObject(node)) return String(node);
      const { type, object, property, callee, regex, value } = node;
      if (type === 'Literal')
        return isJsonObject(regex)
          ? `/${String(regex.pattern)}/${String(regex.flags)}`
          : this.value(value, true, level);
      // A compiler writes `undefined` as `void 0`.
      if (node.operator === 'void' && (node.argument as JsonObject).type === 'Literal') return 'undefined';
      if (type === 'TemplateElement') return JSON.stringify((value as JsonObject).cooked);
      if (type === 'Identifier' || type === 'PrivateIdentifier') return names.spell(String(node.name), isName);
      if (type === 'ExpressionStatement' || type === 'ChainExpression') return write(node.expression);
      const cell = isEnvironment(object) && /^c(\d+)$/.exec(String((property as JsonObject).name))?.[1];
      if (cell) return this.once(cell, () => this.cell(Number(cell), environment, level + 1));
      // What the slicer's own calls get as data are places and numbers, which change with any edit above them.
      if (isJsonObject(callee) && isEnvironment(callee.object))
        return write(callee.property, true) + write((node.arguments as JsonObject[]).filter(isCode(callee)));
      const members = Object.entries(node).filter(([key, part]) => !LAYOUT_KEYS.has(key) && part);
      return `${String(type)}(${members.map(([key, part]) => `${key}:${write(part, isKey(node, key))}`).join()})`;
    };
    return write(tree);
  }

  /** A module's variable is told by its code, which need not run. A function's depends on the caller. */
  private cell(id: number, environment: Environment | undefined, level: number): string {
    const { machine } = this;
    const cell = machine.job.cells[id];
    if (!cell || level > MOST_LEVELS || this.parts++ > MOST_PARTS) return '…';
    const read = cell.isLocal ? machine.attempt(() => Reflect.get(environment!, `c${id}`) as unknown, true) : undefined;
    if (read && !read.failure) return this.value(read.value, true, level);
    return this.code(treeOf(String(machine.fragments[cell.fragment])), environment, level);
  }
}

/** The slicer passes the user's own values to these. To all others, a literal or an object is data of its own. */
const TAKES_VALUES = new Set(['use', 'force', 'unsure', 'effect', 'resolved', 'put', 'outside']);

function isCode({ property }: JsonObject): (argument: JsonObject, index: number) => boolean {
  const method = String((property as JsonObject).name);
  const isOperator = (index: number): boolean => method === 'or' && index === 0;
  return ({ type }, index) =>
    TAKES_VALUES.has(method) || isOperator(index) || (type !== 'Literal' && type !== 'ObjectExpression');
}

function isKey({ computed }: JsonObject, key: string): boolean {
  return !computed && (key === 'property' || key === 'key');
}

/** The names in a piece of code. Its parameters and variables are numbered, so that renaming one changes nothing. */
class Names {
  readonly used = new Set<string>();
  private readonly declared: string[] = [];

  constructor(tree: unknown) {
    this.collect(tree);
  }

  spell(name: string, isMember: boolean): string {
    const index = isMember ? -1 : this.declared.indexOf(name);
    // The slicer puts a position into the names that it makes up.
    return index === -1 ? name.replace(/^(__[a-z]+)\d+$/, '$1') : `$${index}`;
  }

  private collect(node: unknown): void {
    if (typeof node !== 'object' || node === null) return;
    const { type, name, params = [], id } = node as JsonObject;
    if (type === 'Identifier') this.used.add(String(name));
    for (const one of [...(params as JsonObject[]), id])
      if (isJsonObject(one) && one.type === 'Identifier' && !isEnvironment(one)) this.declared.push(String(one.name));
    for (const child of Object.values(node)) this.collect(child);
  }
}
