import type { Claim, Client } from '../clients/client.js';
import { CLIENTS } from '../clients/index.js';
import { defineRule, type Finding } from '../rule.js';
import type { SchemaNode } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

export const clientRefuses = defineRule({
  name: 'client-refuses',
  level: 'warning',
  description: 'A client that "clients" in the config names is known to refuse a tool.',
  help: 'Its users cannot call the tool, or often any tool. The message names what to change, or a rewrite that cures it.',
  each: (subject, { config }) =>
    [...new Set(config.clients)].flatMap(name =>
      CLIENTS[name].claims.flatMap(claim => checkClaim(subject, CLIENTS[name], claim)),
    ),
});

function checkClaim(subject: Subject, { title }: Client, claim: Claim): Finding[] {
  const { role, what, advice, cure, source } = claim;
  const isRefused = (node: SchemaNode): boolean => claim.finds(node, subject.registration.name ?? '');
  // The branches of a union are one field.
  const fields = new Map(
    subject
      .nodes(role)
      .filter(isRefused)
      .map(node => [node.fields.join(), node]),
  );
  return [...fields.values()].map(at => {
    const remedy = subject.advise(role, advice) + (cure ? subject.cure([cure], role, at, isRefused) : '');
    const message = `${title} refuses ${what} (${source.at}, ${source.date}). ${remedy}`;
    return claim.isOfName ? { message, at: { pointer: ['name'], fields: [] } } : { message, role, at };
  });
}
