import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { inlineRef } from '../../../runtime/build-time.js';
import { defineRule, quote } from '../rule.js';

const NO_STRUCTURE =
  'The tool has an output schema, but this result has no "structuredContent", so the SDK turns it into an error. ' +
  'Return "structuredContent" too, or set "isError" if the call has failed.';

export const outputMismatch = defineRule({
  name: 'output-mismatch',
  level: 'warning',
  description: "A handler returns a result that does not fit the tool's output schema.",
  help: 'The call fails although the handler has done its work. Return "structuredContent" with the listed keys only.',
  each(subject) {
    const json = subject.json('output');
    if (!json) return [];
    return (subject.evidence.handler?.results ?? []).flatMap(({ location, hasContent, structuredKeys }) => {
      if (!structuredKeys) return hasContent ? [{ role: 'output' as const, location, message: NO_STRUCTURE }] : [];
      const extra = structuredKeys.filter(key => forbids(inlineRef(json, json), key));
      const message =
        `This result has ${extra.map(quote).join(', ')}, which the output schema does not allow, so clients refuse it. ` +
        `Add that to the schema, or leave it out.${subject.cure('openOutputs')}`;
      return extra.length > 0 ? [{ role: 'output' as const, location, message }] : [];
    });
  },
});

function forbids({ additionalProperties, patternProperties, properties }: JsonObject, key: string): boolean {
  const isListed = isJsonObject(properties) && Object.hasOwn(properties, key);
  return additionalProperties === false && patternProperties === undefined && !isListed;
}
