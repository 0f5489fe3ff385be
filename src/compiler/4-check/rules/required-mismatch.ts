import { defaultAfterCatch } from '../fixes/fields.js';
import { setConverterOption } from '../fixes/json-schema.js';
import { atFields, defineRule, type Finding, quote } from '../rule.js';
import type { Subject } from '../subject.js';

const DEMANDED = 'listed as required, so clients demand a value that may be left out.';
const NEEDED =
  'This is listed as optional, but validation fails without it. Call .optional() last, or give it a default.';

export const requiredMismatch = defineRule({
  name: 'required-mismatch',
  level: 'warning',
  description: 'An input or a prompt argument is listed as required although it may be left out, or the reverse.',
  help: "Clients demand a value that is not needed, or omit one that is. Put .default() after .catch(), and convert with io: 'input'.",
  each(subject) {
    const wrong = listedFields(subject).filter(
      ({ name, required }) => subject.fieldFacts(name)?.mayBeOmitted === required,
    );
    const demanded = wrong.filter(({ required }) => required).map(({ name }) => name);
    const needed = wrong.filter(({ required }) => !required).map(({ name }) => atField(name, NEEDED));
    return [...explainDemanded(subject, demanded), ...needed];
  },
});

function atField(name: string, message: string): Finding {
  return { role: 'input', at: atFields([name]), message };
}

function listedFields(subject: Subject): { name: string; required: boolean }[] {
  if (!subject.json('input')) return subject.registration.inspection?.promptArguments ?? [];
  // `flattenRoot` lists the fields of a union's branches together, and requires only what all of them do.
  const fields = subject.facts('input')?.hasBranches ? [] : subject.fields();
  return fields.map(([name]) => ({ name, required: subject.isRequired(name) }));
}

function explainDemanded(subject: Subject, names: string[]): Finding[] {
  const { kind, sdk, framework } = subject.registration;
  const isCaught = (name: string): boolean => !!subject.fieldFacts(name)?.isCaught;
  const isV1Prompt = kind === 'prompt' && sdk === 'v1';
  const last = isV1Prompt ? ' SDK v1 looks only for an outermost .optional(), so add one at the end.' : '';
  // .optional() alone would take the value of .catch() from the handler.
  const caught = names.filter(isCaught).map(name => ({
    ...atField(name, `This is ${DEMANDED} After .catch(value), add .default(value).${last}`),
    trace: isV1Prompt ? undefined : defaultAfterCatch,
  }));
  const others = names.filter(name => !isCaught(name));
  if (sdk || framework || others.length === 0)
    return [
      ...caught,
      ...others.map(name => atField(name, `This is ${DEMANDED}${last || ' Add .optional() at the end.'}`)),
    ];
  // The project calls the converter itself, and one option there mends every field.
  const problem = `${others.map(quote).join(', ')} ${others.length > 1 ? 'are' : 'is'} ${DEMANDED}`;
  return [
    ...caught,
    {
      role: 'input',
      message: `${problem} Pass { io: 'input' } to the converter.`,
      trace: code => setConverterOption(code, 'io', 'input'),
    },
  ];
}
