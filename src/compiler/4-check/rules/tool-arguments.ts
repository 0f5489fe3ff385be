import { isJsonObject } from '../../../model/json.js';
import { defineRule, type Finding, quote } from '../rule.js';
import type { Subject } from '../subject.js';

const ANNOTATIONS = new Set(['title', 'readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint']);
const LOST_HANDLER =
  'tool() takes one of these arguments for the handler, so every call fails. ' +
  'Pass the description, the fields and the annotations in that order, and leave out any that is undefined, or annotations that are {}.';

export const toolArguments = defineRule({
  name: 'tool-arguments',
  level: 'warning',
  description: 'A handler does not get the arguments that it expects.',
  help: 'Give the tool an input schema, and pass tool() only real annotations. registerTool() names each part.',
  each(subject) {
    const misplaced = misplacedArguments(subject);
    return misplaced.length > 0 ? misplaced : missingSchema(subject);
  },
});

function misplacedArguments(subject: Subject): Finding[] {
  const { inspection, listing } = subject.registration;
  if (inspection?.hasLostHandler) return [{ message: LOST_HANDLER }];
  if (subject.evidence.method !== 'tool' || !isJsonObject(listing?.annotations)) return [];
  const unknown = Object.keys(listing.annotations).filter(key => !ANNOTATIONS.has(key));
  if (unknown.length === 0) return [];
  const advice = subject.record('input')
    ? `The annotations are ${[...ANNOTATIONS].join(', ')}.`
    : 'The tool has no input either: if these are its fields, write each as a zod schema.';
  const message = `tool() takes this object for annotations, among which clients ignore ${unknown.map(quote).join(', ')}. ${advice}`;
  return [{ message, at: { pointer: ['annotations'], fields: [] } }];
}

function missingSchema(subject: Subject): Finding[] {
  const { handler, shapes = [] } = subject.evidence;
  const { schemas, isAlternative } = subject.registration;
  const hasInput = subject.facts('input') ?? schemas.find(({ role, failure }) => role === 'input' || failure);
  if (!handler?.expectsArguments || hasInput || isAlternative || shapes.some(({ role }) => role === 'input')) return [];
  const problem =
    'The handler expects arguments, but there is no schema for them, so the SDK passes the context in their place and nothing after it.';
  return [
    { location: handler.location, message: `${problem} Add the schema, or take the context as the only parameter.` },
  ];
}
