import { atFields, quote, type Rule } from '../rule.js';

export const patternFlags: Rule = ({ registration }) =>
  registration.schemas.flatMap(({ facts, role, converter }) =>
    (converter.includes('applyRegexFlags+') ? [] : (facts?.droppedRegexFlags ?? [])).map(({ path, flags }) => ({
      role,
      at: atFields(path),
      message:
        `JSON Schema has no regex flags, so ${quote(flags)} is dropped and clients may refuse values that the server accepts. ` +
        'Spell it out in the pattern, as in [a-zA-Z].',
    })),
  );
