import { defineRule, quote } from '../rule.js';

export const resourceUri = defineRule({
  name: 'resource-uri',
  level: 'warning',
  description: 'A resource has a URI that does not match the reads for which it is meant.',
  help: 'Reads fail with "not found". Register a URI with variables as a template, and one template for each form.',
  each({ registration: { offered, sdk }, evidence: { unmatchedUri } }) {
    const { uri, uriTemplate } = offered ?? {};
    if (typeof uri === 'string' && /\{[^{}]+\}/.test(uri)) {
      const advice = sdk
        ? 'Pass new ResourceTemplate(uri, { list: undefined }) in its place.'
        : 'Make it a resource template.';
      const message = `${quote(uri)} is a fixed URI, so its braces are no variable, and a read that fills them in does not match. ${advice}`;
      return [{ message, at: { pointer: ['uri'], fields: [] } }];
    }
    if (unmatchedUri === undefined) return [];
    const advice = String(uriTemplate).includes('?}')
      ? 'Remove the "?", which becomes part of the name, and register the shorter URI too.'
      : 'Register each form that clients may send, or move the variables into the path.';
    const message = `The SDK takes every variable of ${quote(uriTemplate)} as required, so a read of ${quote(unmatchedUri)} is not found. ${advice}`;
    return [{ message, at: { pointer: ['uriTemplate'], fields: [] } }];
  },
});
