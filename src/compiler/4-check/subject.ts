import type { ListedTool, Registration, SchemaRecord, SchemaRole } from '../../model/catalog.js';
import type { FieldFacts, SchemaFacts } from '../../model/inspection.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import type { EntryAdvice, Reason } from '../../model/reasons.js';
import { cached } from '../../program/cached.js';
import type { Config } from '../../project/config.js';
import { explain, type Explanation } from '../../report/reasons.js';
import { fieldSchema, inlineRef, portable, type Rewrites } from '../../runtime/build-time.js';
import type { Evidence } from './evidence/types.js';
import { quote } from './rule.js';
import { type SchemaNode, schemaNodes } from './schema-nodes.js';

export type Rewrite = keyof Exclude<Config['portable'], boolean>;

/** A registration as the rules see it. Only a tool has listed JSON. */
export class Subject {
  readonly registration: Registration;
  readonly evidence: Evidence;
  /** The tool's entry as clients get it, with its batch caps. */
  readonly served: ListedTool | undefined;
  private readonly entryAdvice: EntryAdvice | undefined;
  private readonly walked = new Map<string, SchemaNode[]>();

  constructor(registration: Registration, evidence: Evidence, served?: ListedTool, entryAdvice?: EntryAdvice) {
    this.registration = registration;
    this.evidence = evidence;
    this.served = served;
    this.entryAdvice = entryAdvice;
  }

  /** Whether one of the project's own McpServers lists it, so that batch caps and `portable` apply. */
  get isOnMcpServer(): boolean {
    return !!this.registration.sdk && !this.registration.framework;
  }

  /** Whether it is a listed tool of which the build knows this member of the entry. */
  knows(member: string): boolean {
    return !!this.served && !this.registration.unknownKeys?.includes(member);
  }

  /** Whether the build may have seen other values than the server will. */
  get dependsOnEnvironment(): boolean {
    const { schemas, isAlternative } = this.registration;
    return !!isAlternative || schemas.some(({ uncompiled }) => uncompiled?.code === 'reads-environment');
  }

  explain(reason: Reason): Explanation {
    return explain(reason, this.entryAdvice);
  }

  /** The advice that fits how the schema is written. Other libraries, and a list with no code, get that for JSON. */
  advise(role: SchemaRole, advice: { zod: string; zod3?: string; json: string }): string {
    const library = this.facts(role)?.library;
    return library === 'zod3' ? (advice.zod3 ?? advice.zod) : library === 'zod4' ? advice.zod : advice.json;
  }

  /** A sentence to put after a rule's own advice, if one of the rewrites does take the fault away from the field. */
  cure(rewrites: Rewrite[], role: SchemaRole, at: SchemaNode, isFaulty: (node: SchemaNode) => unknown): string {
    const isLeft = (node: SchemaNode): unknown => node.fields.join() === at.fields.join() && isFaulty(node);
    const cure = this.isOnMcpServer ? rewrites.find(name => !this.rewritten(name, role).some(isLeft)) : undefined;
    return cure ? ` Or set "portable": { ${quote(cure)}: true } in the config.` : '';
  }

  private rewritten(rewrite: Rewrite, role: SchemaRole): SchemaNode[] {
    return cached(this.walked, `${role} ${rewrite}`, () =>
      schemaNodes(portable(this.json(role)!, role, { [rewrite]: true } as unknown as Rewrites)),
    );
  }

  json(role: SchemaRole): JsonObject | undefined {
    const json: unknown = this.registration.listing?.[`${role}Schema`];
    return isJsonObject(json) && !this.record(role)?.failure ? json : undefined;
  }

  record(role: SchemaRole): SchemaRecord | undefined {
    return this.registration.schemas.find(schema => schema.role === role);
  }

  facts(role: SchemaRole): SchemaFacts | undefined {
    return this.record(role)?.facts ?? (role === 'input' ? this.registration.inspection?.argumentFacts : undefined);
  }

  /** What the live input schema says of a top-level field. Undefined if the branches of a union each have one. */
  fieldFacts(name: string): FieldFacts | undefined {
    const found = this.facts('input')?.fields.filter(field => field.name === name);
    return found?.length === 1 ? found[0] : undefined;
  }

  /** The top-level input fields, with references followed. */
  fields(): [name: string, schema: JsonObject | undefined][] {
    const json = this.json('input') ?? {};
    const { properties } = inlineRef(json, json);
    return Object.keys(isJsonObject(properties) ? properties : {}).map(name => [name, fieldSchema(json, name)]);
  }

  isRequired(field: string): boolean {
    const json = this.json('input') ?? {};
    return [inlineRef(json, json).required].flat().includes(field);
  }

  nodes(role: SchemaRole): SchemaNode[] {
    return cached(this.walked, role, () => schemaNodes(this.json(role)));
  }
}
