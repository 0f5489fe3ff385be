import { testRule } from '../support/rules.js';

testRule('header-range', {
  reported: [
    "fromJsonSchema({ type: 'object', properties: { a: { type: 'integer', minimum: 0, maximum: 1e18, 'x-mcp-header': 'A' } } })",
  ],
  accepted: [
    "fromJsonSchema({ type: 'object', properties: { a: { type: 'integer', enum: [1, 2], 'x-mcp-header': 'A' } } })",
  ],
});
