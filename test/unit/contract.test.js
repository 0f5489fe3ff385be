import { describe, expect, test } from 'vitest';
import { contractOf } from '../../src/compiler/contract.js';
import { savedContract } from '../../src/contract/saved-contract.js';
import { tokensOf, totalTokens } from '../../src/contract/sizes.js';
import { resultOfTranscript } from '../../src/contract/transcript.js';
import { wireForm } from '../../src/contract/wire-form.js';
import { isComplete } from '../../src/model/contract.js';

const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } });
const registered = (name, more) => ({
  kind: 'tool',
  name,
  location: { file: 'server.js', line: 1, column: 1 },
  schemas: [],
  listing: tool(name),
  ...more,
});
const keys = items => items.map(({ key }) => key);

describe('the contract of a catalog', () => {
  test('holds what a server offers, and names apart what none does', () => {
    const contract = contractOf({
      registrations: [
        registered('find'),
        registered('find', { presence: 'absent' }),
        registered('admin', { presence: 'conditional', conditions: [{ text: 'isAdmin' }] }),
        registered('dead', { presence: 'absent' }),
        registered(undefined, { kind: 'conversion', listing: undefined }),
      ],
    });
    expect(contract.tools).toMatchObject([
      { key: 'find', presence: 'always' },
      { key: 'admin', presence: 'conditional', conditions: [{ text: 'isAdmin' }] },
    ]);
    expect(contract.unregistered.map(({ name }) => name)).toEqual(['dead']);
    expect(isComplete(contract)).toBe(true);
  });

  test.each([
    ['a tool that was not evaluated', { registrations: [registered('a', { unreached: { code: 'threw' } })] }],
    ['a member that was not evaluated', { registrations: [registered('a', { unknownKeys: ['description'] })] }],
    ['a gap', { registrations: [registered('a')], gaps: [{ code: 'uncounted', at: 'server.js:1' }] }],
  ])('is not complete with %s', (_, catalog) => {
    expect(isComplete(contractOf(catalog))).toBe(false);
  });

  test('costs as much as the largest form of each tool', () => {
    const long = tool('find', 'Finds a note by any of the words in it.');
    const { tools } = contractOf({ registrations: [registered('find'), registered('find', { listing: long })] });
    expect(totalTokens(tools)).toBe(tokensOf(long));
  });
});

describe('the contract of a saved list', () => {
  test.each([
    ['a result', { tools: [tool('find')] }, ['tools', 0]],
    ['a response', { jsonrpc: '2.0', id: 1, result: { tools: [tool('find')] } }, ['result', 'tools', 0]],
    ['an array', [tool('find')], [0]],
    ['a report', { tools: [{ name: 'find', tool: tool('find') }], totals: {} }, ['tools', 0, 'tool']],
  ])('is read from %s, which says nothing of prompts', (_, json, path) => {
    const { contract, paths } = savedContract(json, 'list.json');
    expect(contract).toEqual({
      source: 'file',
      tools: [{ key: 'find', definition: tool('find'), presence: 'always' }],
      gaps: [],
    });
    expect(paths.get(contract.tools[0])).toEqual(path);
  });

  test('keeps what a tools.json says that it does not know', () => {
    const unknown = { total: true, tools: ['late'], members: { find: ['description'] } };
    const { tools, gaps } = savedContract({ tools: [tool('find')], unknown }, 'tools.json').contract;
    expect(keys(tools)).toEqual(['find', 'late']);
    expect(tools.map(({ unknownKeys, definition }) => unknownKeys ?? definition)).toEqual([['description'], undefined]);
    expect(gaps).toEqual([{ code: 'saved-in-part', at: 'tools.json' }]);
  });
});

test('a contract is the same after it is saved and read, with all that is conditional or unknown', () => {
  const offered = (kind, entry, more) => registered(entry?.name, { kind, listing: undefined, offered: entry, ...more });
  const before = contractOf({
    registrations: [
      registered('find'),
      registered('__proto__', { presence: 'conditional', conditions: [{ text: 'env.ADMIN', settings: ['ADMIN'] }] }),
      registered('vague', { unknownKeys: ['description'] }),
      registered('late', { unreached: { code: 'threw' } }),
      offered('prompt', { name: 'greet' }, { unknownKeys: ['title'] }),
      offered('resource', { name: 'guide', uri: 'notes://guide' }),
      offered('resourceTemplate', undefined),
      offered('instructions', { instructions: 'Be brief.' }),
    ],
  });
  const after = savedContract(JSON.parse(JSON.stringify(wireForm([before]))), 'list.json').contract;
  for (const list of ['tools', 'prompts', 'resources', 'resourceTemplates', 'instructions'])
    expect(after[list]).toEqual(before[list].map(item => ({ ...item, location: undefined, registration: undefined })));
});

test('the forms of a saved tool are no duplicates, but the same name twice from a server is', () => {
  const tools = [tool('find'), tool('find', 'Finds more.')];
  const presences = json => savedContract(json, 'list.json').contract.tools.map(({ presence }) => presence);
  const fromCode = contractOf({ registrations: tools.map(listing => registered('find', { listing })) });
  expect(presences(wireForm([fromCode]))).toEqual(['always', 'conditional']);
  expect(presences(wireForm([savedContract({ tools }, 'list.json').contract]))).toEqual(['always', 'always']);
});

describe('a transcript', () => {
  const response = result => JSON.stringify({ jsonrpc: '2.0', id: 1, result });
  const pages = [response({ tools: [tool('a')], nextCursor: '2' }), response({ tools: [tool('b')] })];

  test.each([
    ['server-sent events', pages.map(page => `event: message\r\ndata: ${page}\r\n\r\n`).join('')],
    ['lines', ['Listening', response({ protocolVersion: '2025-11-25' }), ...pages].join('\n')],
    ['lines that give the list twice', [...pages, ...pages].join('\n')],
  ])('of %s gives one list', (_, text) => {
    expect(resultOfTranscript(text)).toEqual({ tools: [tool('a'), tool('b')] });
  });

  test('that lacks its last page says so, and one that was cut short is refused', () => {
    expect(resultOfTranscript(`data: ${pages[0]}`).nextCursor).toBe('2');
    expect(resultOfTranscript(pages.join('\n').slice(0, -5))).toBeUndefined();
  });
});
