import { defineRule } from '../rule.js';

/** It judges what the other rules have left, so ../directives.ts runs it after them. */
export const disableComment = defineRule({
  name: 'disable-comment',
  level: 'warning',
  description: 'A disable comment names an unknown rule, or silences nothing.',
  help: 'It does not do what its reader thinks. Correct the name, or remove the comment.',
});
