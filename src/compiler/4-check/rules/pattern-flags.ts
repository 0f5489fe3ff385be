import { spellFlagsOut } from '../fixes/patterns.js';
import { withoutFlags } from '../fixes/respell.js';
import { atFields, quote, defineRule, type Finding } from '../rule.js';

export const patternFlags = defineRule({
  name: 'pattern-flags',
  level: 'warning',
  description: 'A regular expression has a flag that JSON Schema drops.',
  help: 'Clients check another pattern than the server does. Spell the flag out in the pattern.',
  each: ({ registration }) =>
    registration.schemas.flatMap(({ facts, role, converter }) =>
      (converter.includes('applyRegexFlags+') ? [] : (facts?.patterns ?? []))
        .filter(({ source, flags }) => /[ims]/.test(flags) && withoutFlags(source, flags) !== source)
        .map(({ path, source, flags }): Finding => ({
          trace: code => spellFlagsOut(code, source),
          role,
          at: atFields(path),
          message:
            `JSON Schema has no regex flags, so ${quote(flags.replace(/[^ims]/g, ''))} is dropped and clients may refuse values that the server accepts. ` +
            'Spell it out in the pattern, as in [a-zA-Z].',
        })),
    ),
});
