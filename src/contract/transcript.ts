// Reads what a server sent, as `curl` or a pipe saves it: a JSON-RPC message on each line, or in each server-sent event.
import { LISTS } from '../model/contract.js';
import { isJsonObject, type JsonObject } from '../model/json.js';

/** The lists of all its responses as one result. Undefined if it holds no list, or a line that was cut short. */
export function resultOfTranscript(text: string): JsonObject | undefined {
  const lines = text.split(/\r\n?|\n/).map(line => line.replace(/^data: ?/, ''));
  let results: JsonObject[];
  try {
    const messages = lines.filter(line => line.startsWith('{')).map(line => JSON.parse(line) as JsonObject);
    results = messages.map(({ result }) => result).filter(isJsonObject);
  } catch {
    return undefined;
  }
  const whole: JsonObject = {};
  for (const list of LISTS) {
    const pages = results.filter(result => Array.isArray(result[list]));
    if (pages.length === 0) continue;
    // A page that follows a last page starts the list anew.
    const start = pages.findLastIndex((page, index) => index < pages.length - 1 && !page.nextCursor) + 1;
    whole[list] = pages.slice(start).flatMap(page => page[list]);
    whole.nextCursor ||= pages.at(-1)!.nextCursor;
  }
  const { instructions } = results.find(result => 'instructions' in result) ?? {};
  return Object.keys(whole).length > 0 ? { ...whole, instructions } : undefined;
}
