import type { JsonObject } from '../../../model/json.js';
import { fieldSchema } from '../../../runtime/build-time.js';
import { takeString } from '../fixes/fields.js';
import { atFields, defineRule } from '../rule.js';
import { alternatives } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const HELP = 'Take a string and convert it, as z.coerce.number() and z.stringbool() do.';
const ADVICE = {
  zod: HELP,
  zod3: 'Take a string and convert it, as z.coerce.number() or a .transform() does.',
  json: 'Take a string, and convert it in the handler.',
};

export const promptArgument = defineRule({
  name: 'prompt-argument',
  level: 'warning',
  description: 'A prompt argument accepts no string.',
  help: `Clients send every prompt argument as a string, so it can never be given. ${HELP}`,
  each: subject =>
    (subject.registration.inspection?.promptArguments ?? [])
      .filter(({ name }) => refusesStrings(subject, name))
      .map(({ name }) => ({
        role: 'input',
        at: atFields([name]),
        trace: code => takeString(code, subject.facts('input')?.library === 'zod3'),
        message: `Clients send every prompt argument as a string, and this accepts none, so it can never be given. ${subject.advise('input', ADVICE)}`,
      })),
});

function refusesStrings(subject: Subject, name: string): boolean {
  // zod lists a coerced number as a number, so its JSON cannot tell.
  if (subject.facts('input')?.library !== 'other') return !!subject.fieldFacts(name)?.refusesStrings;
  const json = JSON.parse(subject.record('input')?.json ?? '{}') as JsonObject;
  const forms = alternatives(json, fieldSchema(json, name));
  return forms.length > 0 && forms.every(({ type }) => type !== undefined && type !== 'string');
}
