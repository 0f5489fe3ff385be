// Refuses a top-level argument that the schema would drop in silence, and says which name may have been meant.
import { hasOwn, inlineRef, isJsonObject } from '../json.js';
import type { Context, Feature } from '../sdk/context.js';
import { jsonOrNothing } from '../sdk/pending.js';
import { nearest } from './nearest.js';
import { Refusal } from './refusal.js';
import { type Root, zodRoot } from './root.js';

/** The client chooses the names, so these bound both the work and the message. */
const MOST_NAMES = 10;
const LONGEST_NAME = 100;

const NO_SCHEMA: Root = { names: [], dropsOthers: true, showsDropped: false };

export const unknownArguments: Feature = core => {
  core.overrides.push((context, base) => ({
    async validateToolInput(tool, args, name) {
      const given = isJsonObject(args) ? Object.keys(args) : [];
      if (given.length === 0) return base.validateToolInput.call(this, tool, args, name);
      const schema = tool.inputSchema;
      const root = schema ? (zodRoot(schema) ?? listedRoot(context, schema)) : NO_SCHEMA;
      const undeclared = given.filter(key => !root.names.includes(key));
      // Before validation, which for a misspelt name would only say that a field is missing.
      if (root.dropsOthers) refuse(name, undeclared, root);
      const parsed = await base.validateToolInput.call(this, tool, args, name);
      if (root.showsDropped && isJsonObject(parsed)) {
        const dropped = (root.isUnion ? given : undeclared).filter(key => !hasOwn(parsed, key));
        refuse(name, dropped, root);
      }
      return parsed;
    },
  }));
};

/** Of another library's schema, only the JSON can be read, and only the result shows what it drops. */
function listedRoot(context: Context, schema: object): Root {
  const json = jsonOrNothing(context, schema, 'input') ?? {};
  const { properties } = inlineRef(json, json);
  return { names: Object.keys(properties ?? {}), dropsOthers: false, showsDropped: isJsonObject(properties) };
}

function refuse(tool: string, keys: string[], { names }: Root): void {
  if (keys.length === 0) return;
  let needsList = false;
  const sentences = keys.slice(0, MOST_NAMES).map(key => {
    const shown = key.slice(0, LONGEST_NAME);
    if (names.includes(key)) return `${quote(shown)} does not go with the other arguments.`;
    const meant = nearest(shown, names);
    needsList ||= meant === undefined;
    return `Unknown argument ${quote(shown)}.${meant === undefined ? '' : ` Did you mean ${quote(meant)}?`}`;
  });
  if (needsList) sentences.push(`The tool takes ${names.map(quote).join(', ') || 'no arguments'}.`);
  throw new Refusal(`Input validation error: Invalid arguments for tool ${tool}: ${sentences.join(' ')}`);
}

function quote(name: string): string {
  return JSON.stringify(name);
}
