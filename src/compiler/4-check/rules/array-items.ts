import type { Rule } from '../rule.js';

export const arrayItems: Rule = subject =>
  subject.nodes('input').flatMap(node => {
    const { type, items, prefixItems } = node.schema;
    if (![type].flat().includes('array') || (items !== undefined && items !== false && !Array.isArray(items)))
      return [];
    const message =
      Array.isArray(items) || prefixItems
        ? 'This tuple has no single "items" schema, which VS Code or a 2020-12 validator refuses. Write an object, or an array with .length().'
        : 'This array has no "items" schema, which VS Code refuses. Give the items a type, if only z.unknown().';
    return [{ message, role: 'input' as const, at: node }];
  });
