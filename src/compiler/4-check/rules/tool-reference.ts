import { closest } from 'fastest-levenshtein';
import type { Range } from '../../../model/location.js';
import { ToolMentions } from '../mentions.js';
import { defineRule, type Finding, quote, ROLES } from '../rule.js';
import type { Subject } from '../subject.js';

interface Text extends Pick<Finding, 'role' | 'at' | 'trace'> {
  text: unknown;
  location?: Range;
}

export const toolReference = defineRule({
  name: 'tool-reference',
  level: 'warning',
  description: 'A description, a prompt or the instructions tell the model to use a tool that does not exist.',
  help: 'The model calls it and fails, or gives up. Write the name of a tool that the server has.',
  project(subjects, { hasGaps }) {
    const tools = subjects.filter(({ registration }) => registration.kind === 'tool' && !registration.isUpdate);
    const names = tools.flatMap(({ registration }) => (registration.isUncounted ? [] : (registration.name ?? [])));
    const mayBeMore = ({ evidence, registration }: Subject): unknown =>
      evidence.isPartOfServer || registration.isUpdate;
    if (hasGaps || names.length === 0 || names.length < tools.length || subjects.some(mayBeMore)) return [];
    const mentions = new ToolMentions(names);
    let others: Set<unknown> | undefined;
    return subjects.flatMap(about =>
      textsOf(about).flatMap(({ text, ...place }) =>
        (typeof text === 'string' ? mentions.missingIn(text) : [])
          .filter(name => !(others ??= otherNames(subjects)).has(name))
          .map(name => {
            const problem = `This tells the model to use ${quote(name)}, but the server has no such tool.`;
            return { about, ...place, message: `${problem} The nearest name is ${quote(closest(name, names))}.` };
          }),
      ),
    );
  },
});

function textsOf(subject: Subject): Text[] {
  const { listing, offered } = subject.registration;
  const member = (key: string): Text => ({
    text: (listing ?? offered)?.[key],
    at: { pointer: [key], fields: [] },
    trace: code => ({ cause: code.member(key), isPlace: true }),
  });
  return [
    member('description'),
    member('instructions'),
    ...subject.nodes('input').map(at => ({ text: at.schema.description, role: 'input' as const, at })),
    ...(subject.evidence.handler?.texts ?? []),
  ];
}

/** Fields, enum values, prompts and resources are named in the same style as tools. */
function otherNames(subjects: Subject[]): Set<unknown> {
  return new Set(
    subjects.flatMap(subject => [
      subject.registration.name,
      ...(subject.registration.inspection?.promptArguments ?? []).map(({ name }) => name),
      ...ROLES.flatMap(role => subject.nodes(role)).flatMap(({ fields, schema }) =>
        [fields.at(-1), schema.enum, schema.const, schema.default].flat(),
      ),
    ]),
  );
}
