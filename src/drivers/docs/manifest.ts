// Keeps the `tools` of an MCP bundle's manifest.json current.
import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import type { ReferenceSection } from '../../model/reference.js';
import { lineEnding } from '../../project/text-file.js';
import { summaryOf } from '../../report/reference.js';
import { appendMember, nodeAt, splice } from '../../rewrite/json-edits.js';

/** Browser extensions and web apps have a file of the same name. */
export function isBundleManifest({ manifest_version, dxt_version, server }: JsonObject): boolean {
  return typeof (manifest_version ?? dxt_version) === 'string' && isJsonObject(server);
}

export function withTools(text: string, manifest: JsonObject, sections: ReferenceSection[]): string {
  const stored = Array.isArray(manifest.tools) ? manifest.tools.filter(isJsonObject) : [];
  const tools = sections
    .flatMap(section => section.tools)
    .map(tool => {
      const entry = stored.find(({ name }) => name === tool.name);
      // A manifest that holds whole descriptions is as true as one with their first sentences.
      const isWhole = entry?.description !== undefined && entry.description === tool.definition?.description;
      const description = isWhole ? entry.description : summaryOf(tool) || entry?.description;
      return { ...entry, name: tool.name, ...(description !== undefined && { description }) };
    });
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(manifest.tools ?? null)), tools)) return text;
  const node = nodeAt(text, ['tools']);
  if (!node) return appendMember(text, [], 'tools', tools);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '';
  const json = JSON.stringify(tools, undefined, unit).replaceAll('\n', lineEnding(text) + unit);
  return splice(text, node.offset, node.offset + node.length, json);
}
