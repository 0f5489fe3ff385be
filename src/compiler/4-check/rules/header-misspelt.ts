import { distance } from 'fastest-levenshtein';
import { renameKeyword } from '../fixes/unsafe.js';
import { HEADER_KEY } from '../headers.js';
import { quote, defineRule, type Finding } from '../rule.js';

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
        .map((key): Finding => ({
          message: `${quote(key)} means nothing to clients, so no header will be sent. Write ${quote(HEADER_KEY)}.`,
          role: 'input',
          at: node,
          trace: code => renameKeyword(code, key, HEADER_KEY),
        })),
    ),
});
