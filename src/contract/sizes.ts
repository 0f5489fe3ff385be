// What a tool costs: tokens for the model that reads it, and bytes for the client that fetches it.
import { estimateTokenCount } from 'tokenx';
import type { ListedTool } from '../model/catalog.js';
import { type ContractItem, formsOfEach } from '../model/contract.js';

/** An estimate for the name, the description and the input schema, which are all that a client hands to a model. */
export function tokensOf({ name, description, inputSchema }: ListedTool): number {
  return tokensOfJson({ name, description, inputSchema });
}

export function tokensOfJson(value: object): number {
  return estimateTokenCount(JSON.stringify(value));
}

/** The length of a tool's entry in `tools/list`, or of a part of it, as compact JSON in UTF-8. */
export function bytesOf(value: object): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** One item for each tool. Of a tool's forms, the most costly stands for it. */
export function largestForms<Item extends ContractItem<ListedTool>>(tools: Item[]): Item[] {
  const cost = ({ definition }: Item): number => (definition ? tokensOf(definition) : -1);
  return formsOfEach(tools).map(forms =>
    forms.reduce((largest, form) => (cost(form) > cost(largest) ? form : largest)),
  );
}

/** What a server's tools cost a model together. Every command reports this figure. */
export function totalTokens(tools: ContractItem<ListedTool>[]): number {
  return largestForms(tools).reduce((sum, { definition }) => sum + (definition ? tokensOf(definition) : 0), 0);
}
