import { atFields, defineRule, type Finding, quote } from '../rule.js';
import type { Subject } from '../subject.js';

const NEEDED =
  'This is listed as optional, but validation fails without it. Call .optional() last, or give it a default.';

export const requiredMismatch = defineRule({
  name: 'required-mismatch',
  level: 'warning',
  description: 'An input or a prompt argument is listed as required although it may be left out, or the reverse.',
  help: "Clients demand a value that is not needed, or omit one that is. Call .optional() last, and convert with io: 'input'.",
  each(subject) {
    const wrong = listedFields(subject).filter(
      ({ name, required }) => subject.fieldFacts(name)?.mayBeOmitted === required,
    );
    const demanded = wrong.filter(({ required }) => required).map(({ name }) => name);
    const needed = wrong.filter(({ required }) => !required).map(({ name }) => atField(name, NEEDED));
    return [...(demanded.length > 0 ? explainDemanded(subject, demanded) : []), ...needed];
  },
});

function atField(name: string, message: string): Finding {
  return { role: 'input', at: atFields([name]), message };
}

function listedFields(subject: Subject): { name: string; required: boolean }[] {
  if (!subject.json('input')) return subject.registration.inspection?.promptArguments ?? [];
  return subject.fields().map(([name]) => ({ name, required: subject.isRequired(name) }));
}

function explainDemanded({ registration: { kind, sdk, framework } }: Subject, names: string[]): Finding[] {
  const problem = 'listed as required, so clients demand a value that may be left out.';
  if (!sdk && !framework) {
    // The project calls the converter itself, and one option there mends every field.
    const advice = "Pass { io: 'input' } to the converter, or add .optional() at the end.";
    return [
      {
        role: 'input',
        message: `${names.map(quote).join(', ')} ${names.length > 1 ? 'are' : 'is'} ${problem} ${advice}`,
      },
    ];
  }
  const isV1Prompt = kind === 'prompt' && sdk === 'v1';
  const advice = isV1Prompt
    ? 'SDK v1 looks only for an outermost .optional(), so add one at the end.'
    : 'Add .optional() at the end.';
  return names.map(name => atField(name, `This is ${problem} ${advice}`));
}
