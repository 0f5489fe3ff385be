import fs from 'node:fs';
import { GoogleGenAI } from '@google/genai';
import { afterEach, expect, test, vi } from 'vitest';
import { CLIENTS } from '../../src/compiler/4-check/clients/index.js';
import { schemaNodes } from '../../src/compiler/4-check/schema-nodes.js';

afterEach(() => vi.unstubAllGlobals());

/** The field as Gemini's own client would send it. The request goes no further than `fetch`. */
async function sent(field) {
  let body;
  vi.stubGlobal('fetch', async (_, request) => ((body = JSON.parse(request.body)), Response.json({})));
  const client = new GoogleGenAI({ apiKey: 'fake', httpOptions: { baseUrl: 'http://127.0.0.1:9' } });
  const functionDeclarations = [{ name: 't', parameters: { type: 'object', properties: { field } } }];
  await client.models.generateContent({ model: 'm', contents: 'Hi', config: { tools: [{ functionDeclarations }] } });
  return body.tools[0].functionDeclarations[0].parameters.properties.field;
}

const claimsOn = field =>
  CLIENTS.gemini.claims.filter(({ finds }) => schemaNodes({ properties: { field } }).some(node => finds(node, 't')));

test.each([
  [{ type: 'number', enum: [1, 2] }, 'enum'],
  [{ type: 'string', enum: [''] }, 'enum'],
  [{ type: 'object', propertyNames: { type: 'string' } }, 'propertyNames'],
])("Gemini's client does not mend %j", async (field, keyword) => {
  expect(claimsOn(field)).toHaveLength(1);
  expect((await sent(field))[keyword]).toEqual(field[keyword]);
});

test("Gemini's client throws on a type beside anyOf, and takes the form that is advised", async () => {
  const refused = { type: 'string', anyOf: [{ minLength: 5 }, { maxLength: 1 }] };
  const advised = { anyOf: refused.anyOf.map(branch => ({ type: 'string', ...branch })) };
  expect([claimsOn(refused).length, claimsOn(advised).length]).toEqual([1, 0]);
  await expect(sent(refused)).rejects.toThrow('type and anyOf');
  expect((await sent(advised)).anyOf).toHaveLength(2);
});

test('docs/clients.md has each claim with its cure, source and date', () => {
  const docs = fs.readFileSync(new URL('../../docs/clients.md', import.meta.url), 'utf8');
  const rows = docs.split('\n').map(line => line.split('|').map(cell => cell.trim().replaceAll('`', '')));
  const documented = rows.filter(row => /^\d{4}-/.test(row[5])).map(row => [row[1], ...row.slice(3, 6)]);
  const claims = Object.entries(CLIENTS).flatMap(([name, client]) =>
    client.claims.map(({ cure = '', source }) => [name, cure, source.at, source.date]),
  );
  expect(documented).toEqual(claims);
});
