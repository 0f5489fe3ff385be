import { distance } from 'fastest-levenshtein';
import { HEADER_KEY } from '../headers.js';
import { quote, defineRule } from '../rule.js';

function isNearMiss(key: string): boolean {
  const letters = key.toLowerCase().replace(/[^a-z]/g, '');
  return key !== HEADER_KEY && letters.length > 7 && distance(letters, 'xmcpheader') <= 2;
}

export const headerMisspelt = defineRule({
  name: 'header-misspelt',
  level: 'warning',
  description: 'A key is nearly x-mcp-header.',
  help: 'Clients ignore it, so no header is sent. Correct the spelling.',
  each: subject =>
    subject.nodes('input').flatMap(node =>
      Object.keys(node.schema)
        .filter(isNearMiss)
        .map(key => ({
          message: `${quote(key)} means nothing to clients, so no header will be sent. Write ${quote(HEADER_KEY)}.`,
          role: 'input' as const,
          at: node,
        })),
    ),
});
