// Spells out the options and the code that a schema holds, so that two versions of a project can be compared.
import { capturedBy } from './captured.js';
import type { Environment } from './environment.js';
import type { Machine } from './machine.js';
import { childrenOf, definitionOf, isZod } from './zod-tree.js';

/** Wording, caches, and the members of a definition that lead to other schemas. */
const IGNORED_KEYS = new Set(
  'error errorMap message description params path abort when typeName shape getter optionsMap _cachedInner'.split(' '),
);
const MOST_PARTS = 2000;
const MOST_LEVELS = 30;

const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const CELL = /\b__s\d*\.c(\d+)\b/g;
/** What the slicer writes into code and changes with any edit above it: the places and numbers that its calls get. */
const SLICER_CALL = /\b__s\d*\.(\w+)\(\s*(?:\d+|"(?:\\.|[^"\\])*"|\{[^{}]*\})?/g;
const SLICER_NAME = /\b(__[a-z]+)\d+\b/g;

/** The schemas inside a definition are left out, since they are visited by themselves. */
export function spell(value: unknown, machine: Machine): string {
  return new Speller(machine).value(value, false, 0);
}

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
    const text = Function.prototype.toString.call(closure);
    const captured = capturedBy(closure, new Set(text.match(NAME)));
    const isSlicers = (name: string): boolean => /^__s\d*$/.test(name);
    const environment = [...captured].find(([name]) => isSlicers(name))?.[1] as Environment | undefined;
    const values = [...captured].flatMap(([name, value]) =>
      isSlicers(name) ? [] : `,${name}=${this.value(value, true, level)}`,
    );
    return this.code(text, environment, level) + values.join('');
  }

  private code(text: string, environment: Environment | undefined, level: number): string {
    return text
      .replace(SLICER_CALL, '$$$1(')
      .replace(SLICER_NAME, '$1')
      .replace(/\s*\n\s*/g, ' ')
      .replace(/([[(]) | ([\])])/g, '$1$2')
      .replace(CELL, (_, id: string) => this.once(id, () => this.cell(Number(id), environment, level + 1)));
  }

  /** A module's variable is told by its code, which need not run. A function's depends on the caller. */
  private cell(id: number, environment: Environment | undefined, level: number): string {
    const { machine } = this;
    const cell = machine.job.cells[id];
    if (!cell || level > MOST_LEVELS || this.parts++ > MOST_PARTS) return '…';
    const read = cell.isLocal ? machine.attempt(() => Reflect.get(environment!, `c${id}`) as unknown, true) : undefined;
    if (read && !read.failure) return this.value(read.value, true, level);
    return this.code(String(machine.fragments[cell.fragment]), environment, level);
  }
}
