import { type Finding, quote, ROLES, type Rule, type Subject } from '../rule.js';

export const schemaInvalid: Rule = subject => [...untypedRoots(subject), ...badPatterns(subject)];

function untypedRoots(subject: Subject): Finding[] {
  const { sdk } = subject.registration;
  // v2 adds the type to an input itself, and allows any output. A low-level server may be on either line.
  const roles = sdk === 'v1' ? ROLES : sdk === undefined ? (['input'] as const) : [];
  return roles.flatMap(role => {
    const json = subject.json(role);
    if (!json || json.type === 'object') return [];
    const advice =
      json.$ref || json.allOf ? "Remove the `id` or name from the root's metadata." : 'Make the root an object schema.';
    return [
      {
        role,
        message: `The ${role} schema has no type "object" at its root, so the SDK's client refuses the whole list. ${advice}`,
      },
    ];
  });
}

function badPatterns(subject: Subject): Finding[] {
  return subject.nodes('output').flatMap(node => {
    const { pattern, patternProperties } = node.schema;
    const invalid = [pattern, ...Object.keys(patternProperties ?? {})].find(
      source => typeof source === 'string' && !compiles(source),
    );
    if (invalid === undefined) return [];
    const problem = `The pattern ${quote(invalid)} is invalid under the \`u\` flag, so the SDK's client throws when it compiles the output schema.`;
    return [
      {
        role: 'output' as const,
        at: node,
        message: `${problem} Add the flag, and remove the escapes that it refuses.`,
      },
    ];
  });
}

function compiles(source: string): boolean {
  try {
    return new RegExp(source, 'u').unicode;
  } catch {
    return false;
  }
}
