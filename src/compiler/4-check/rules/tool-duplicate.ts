import { defineRule } from '../rule.js';

export const toolDuplicate = defineRule({
  name: 'tool-duplicate',
  level: 'error',
  description: 'A tool or a prompt is registered twice on one server.',
  help: 'The SDK throws at the second registration, so the server does not start. Rename or remove one.',
  each({ evidence: { duplicateOf } }) {
    if (duplicateOf === undefined) return [];
    const problem = `This name is already registered on the same server, by the call at ${duplicateOf}.`;
    return [{ message: `${problem} The SDK throws here, so the server does not start. Rename or remove one of them.` }];
  },
});
