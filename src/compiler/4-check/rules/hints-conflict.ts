import { isJsonObject } from '../../../model/json.js';
import { defineRule } from '../rule.js';

const MESSAGE =
  'This tool is marked both read-only and destructive. Clients go by "readOnlyHint", and may run it without asking. ' +
  'Set the one that is untrue to false.';

export const hintsConflict = defineRule({
  name: 'hints-conflict',
  level: 'warning',
  description: 'A tool is marked both read-only and destructive.',
  help: 'Clients may run a destructive tool without asking. Set the hint that is untrue to false.',
  each({ registration: { listing } }) {
    const hints = isJsonObject(listing?.annotations) ? listing.annotations : {};
    if (hints.readOnlyHint !== true || hints.destructiveHint !== true) return [];
    const at = { pointer: ['annotations'], fields: [] };
    return [{ message: MESSAGE, at, trace: code => ({ cause: code.member('annotations'), isPlace: true }) }];
  },
});
