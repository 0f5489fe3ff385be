import { defineRule } from '../rule.js';

const LISTED_TWICE =
  'This name is listed twice, so a call can reach only one of the two. Rename or remove one of them.';

export const toolDuplicate = defineRule({
  name: 'tool-duplicate',
  level: 'error',
  description: 'A tool or a prompt is registered twice on one server.',
  help: 'The SDK throws at the second registration, so the server does not start. Rename or remove one.',
  each({ evidence: { duplicateOf, isListedTwice } }) {
    if (isListedTwice) return [{ message: LISTED_TWICE, isDoubtful: true }];
    if (duplicateOf === undefined) return [];
    const problem = `This name is already registered on the same server, by the call at ${duplicateOf}.`;
    return [{ message: `${problem} The SDK throws here, so the server does not start. Rename or remove one of them.` }];
  },
});
