import { atFields, defineRule } from '../rule.js';
import type { Subject } from '../subject.js';

const NEEDED =
  'This is listed as optional, but validation fails without it. Call .optional() last, or give it a default.';

export const requiredMismatch = defineRule({
  name: 'required-mismatch',
  level: 'warning',
  description: 'An input or a prompt argument is listed as required although it may be left out, or the reverse.',
  help: "Clients demand a value that is not needed, or omit one that is. Call .optional() last, and convert with io: 'input'.",
  each: subject =>
    listedFields(subject).flatMap(({ name, required }) => {
      if (subject.fieldFacts(name)?.mayBeOmitted !== required) return [];
      const message = required
        ? `This may be left out, but it is listed as required, so clients demand a value. ${adviceFor(subject)}`
        : NEEDED;
      return [{ role: 'input', at: atFields([name]), message }];
    }),
});

function listedFields(subject: Subject): { name: string; required: boolean }[] {
  if (!subject.json('input')) return subject.registration.inspection?.promptArguments ?? [];
  return subject.fields().map(([name]) => ({ name, required: subject.isRequired(name) }));
}

function adviceFor({ registration: { kind, sdk, framework } }: Subject): string {
  if (kind === 'prompt' && sdk === 'v1')
    return 'SDK v1 looks only for an outermost .optional(), so add one at the end.';
  return sdk || framework
    ? 'Add .optional() at the end.'
    : "Pass { io: 'input' } to the converter, or add .optional() at the end.";
}
