// What a tool costs: tokens for the model that reads it, and bytes for the client that fetches it.
import { estimateTokenCount } from 'tokenx';
import type { ListedTool } from '../model/catalog.js';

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
