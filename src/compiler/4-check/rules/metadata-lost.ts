import { describeLast } from '../fixes/fields.js';
import { atFields, defineRule, type Finding } from '../rule.js';
import type { Subject } from '../subject.js';

export const metadataLost = defineRule({
  name: 'metadata-lost',
  level: 'warning',
  description: 'A description or an annotation does not reach clients.',
  help: 'Install one copy of zod, 4.1.13 or later. In a prompt on SDK v1, call .describe() last.',
  each: subject => [...ofAnotherCopy(subject), ...hiddenByWrapper(subject)],
});

function ofAnotherCopy({ registration }: Subject): Finding[] {
  return registration.schemas.flatMap(({ facts, role }) => {
    if (!facts?.lostMetadata || registration.kind !== 'tool') return [];
    const { path, version } = facts.lostMetadata;
    const problem = `This field was built with a copy of zod ${version} whose metadata the converter cannot see, so clients get no descriptions or annotations.`;
    return [
      { role, at: atFields(path), message: `${problem} Install one copy of zod, 4.1.13 or later.`, isOfLibrary: true },
    ];
  });
}

function hiddenByWrapper(subject: Subject): Finding[] {
  const { sdk, inspection } = subject.registration;
  const message =
    'SDK v1 reads the description of a prompt argument only from its outermost schema, so clients get none. ' +
    'Call .describe() last, after .optional() or .default().';
  return (sdk === 'v1' ? (inspection?.promptArguments ?? []) : [])
    .filter(({ name, description }) => description === undefined && subject.fieldFacts(name)?.isDescribed)
    .map(({ name }) => ({ role: 'input', at: atFields([name]), message, trace: describeLast }));
}
