import { isJsonObject } from '../../../model/json.js';
import { defineRule, quote, words } from '../rule.js';

/** A tool that reads or creates has no stored value to lose. */
const STORES_NOTHING_OLD = /^(\w+ )?(get|list|search|find|query|read|fetch|create|add|new)\b/;

export const defaultInPartial = defineRule({
  name: 'default-in-partial',
  level: 'warning',
  description: 'An input is made with .partial() from fields that have a default.',
  help: 'zod 4 still fills the default in, so an update resets what it leaves out. Take the default off before .partial().',
  each({ evidence: { partials = [] }, registration: { name = '', listing } }) {
    const isReadOnly = isJsonObject(listing?.annotations) && listing.annotations.readOnlyHint === true;
    if (isReadOnly || STORES_NOTHING_OLD.test(words(name))) return [];
    return partials.map(({ location, fields }) => ({
      role: 'input',
      location,
      message:
        `.partial() keeps the default of ${fields.map(quote).join(', ')}, so a call that leaves it out resets it. ` +
        'Before .partial(), use .extend() to replace each such field by one with no default.',
    }));
  },
});
