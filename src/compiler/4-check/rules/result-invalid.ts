import type { Literal } from '../evidence/types.js';
import { defineRule, quote } from '../rule.js';

/** The members that each type of content block must have. All but `resource` are strings. */
const BLOCKS = new Map([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
  ['resource_link', ['uri', 'name']],
  ['resource', ['resource']],
]);
/** With one of these, a result says something without `content`. */
const STANDS_ALONE = ['content', 'structuredContent', 'resultType', 'task', 'toolResult'];
const REFUSED = 'so the call fails although the handler has done its work';
const AS_TEXT = "{ type: 'text', text: JSON.stringify(value) }";

export const resultInvalid = defineRule({
  name: 'result-invalid',
  level: 'warning',
  description: "A handler returns a result that the SDK's result schema refuses or empties.",
  help: 'The model never sees the answer. Return { content: [...] } with blocks of a known type.',
  each: ({ evidence: { results = [] } }) =>
    results.flatMap(({ written, value }) => {
      const message = faultOf(value);
      return message ? [{ location: written, message }] : [];
    }),
});

const isOtherThan = (wanted: Literal['type'], { type }: Literal): boolean =>
  type !== wanted && type !== 'unknown' && type !== 'undefined';

function faultOf(result: Literal): string | undefined {
  const advice = `Return { content: [${AS_TEXT}] }.`;
  if (isOtherThan('object', result)) return `This result is no object, ${REFUSED}. ${advice}`;
  const { members = new Map<string, Literal[]>(), isWhole } = result;
  const hasData = [...members.keys()].some(key => key !== '_meta' && key !== 'isError');
  if (isWhole && hasData && !STANDS_ALONE.some(key => members.has(key)))
    return `This result has no "content", so the model gets an empty answer. ${advice}`;
  const contents = members.get('content') ?? [];
  if (contents.some(content => isOtherThan('array', content))) return `"content" is no array, ${REFUSED}. ${advice}`;
  return contents.flatMap(({ items = [] }) => items.map(faultOfBlock)).find(Boolean);
}

function faultOfBlock(block: Literal): string | undefined {
  if (isOtherThan('object', block)) return `An item of "content" is no block, ${REFUSED}. Write ${AS_TEXT}.`;
  const { members, isWhole } = block;
  if (members && isWhole && !members.has('type')) return `A content block has no "type", ${REFUSED}. Write ${AS_TEXT}.`;
  const [type, ...others] = members?.get('type') ?? [];
  if (!members || type?.type !== 'string' || !type.isWhole || others.length > 0) return undefined;
  const needed = BLOCKS.get(type.value as string);
  if (!needed) return `MCP has no content block of the type ${quote(type.value)}, ${REFUSED}. Write ${AS_TEXT}.`;
  for (const key of needed) {
    const wanted = key === 'resource' ? 'object' : 'string';
    const forms = members.get(key);
    if (forms ? forms.some(form => isOtherThan(wanted, form)) : isWhole)
      return `A block of the type ${quote(type.value)} needs the ${wanted} ${quote(key)}, ${REFUSED}. Give it one.`;
  }
  const isDataUrl =
    needed.includes('data') && members.get('data')?.some(({ value }) => String(value).startsWith('data:'));
  return isDataUrl ? `"data" is a data URL, ${REFUSED}. Give only the base64 text after its comma.` : undefined;
}
