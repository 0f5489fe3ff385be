import { atFields, type Rule } from '../rule.js';

export const metadataLost: Rule = ({ registration }) =>
  registration.schemas.flatMap(({ facts, role }) => {
    if (!facts?.lostMetadata || registration.kind !== 'tool') return [];
    const { path, version } = facts.lostMetadata;
    const problem = `This field was built with a copy of zod ${version} whose metadata the converter cannot see, so clients get no descriptions or annotations.`;
    return [{ role, at: atFields(path), message: `${problem} Install one copy of zod, 4.1.13 or later.` }];
  });
