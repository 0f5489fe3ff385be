import { defineRule } from '../rule.js';

export const registerLate = defineRule({
  name: 'register-late',
  level: 'error',
  description: 'The first tool, prompt or resource of a server is registered after connect().',
  help: 'The SDK throws, since it can no longer declare the capability. Register it before connect().',
  each({ evidence: { late } }) {
    if (!late) return [];
    const problem = `This is the first of its kind, and the server is already connected, at ${late.connectedAt}.`;
    const message = `${problem} The SDK throws "Cannot register capabilities after connecting". Register it before connect().`;
    return [{ message, isDoubtful: !late.isSure }];
  },
});
