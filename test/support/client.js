// Talks to servers through the SDK's real client, and keeps what came over the wire.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as z from 'zod';

/** Sends each `[method, params]`, and gives the text of every message that the server sent. */
export async function converse(transport, requests, { mayFailToList } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: { form: {} } } });
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { confirm: true } }));
  await client.connect(transport);
  const received = [];
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    received.push(JSON.stringify(message));
    deliver(message, extra);
  };
  for (const [method, params] of requests) {
    const before = received.length;
    await client.request({ method, params }, z.unknown()).catch(error => {
      // An error that the server sent is an answer to compare. Any other would let two broken servers agree.
      const answer = received
        .slice(before)
        .map(text => JSON.parse(text))
        .findLast(message => !message.method);
      if (!answer?.error) throw error;
      if (method === 'tools/list' && !mayFailToList) throw error;
    });
  }
  await client.close();
  return received;
}

export async function converseInMemory(server, requests, options) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  return converse(near, requests, options);
}

/** The very objects that the server sent as its tools. */
export async function listTools(server) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  const response = await new Promise(resolve => {
    near.onmessage = resolve;
    void near.send({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  });
  await server.close();
  if (response.error) throw new Error(response.error.message);
  return response.result.tools;
}

export async function callTool(server, name, args) {
  const messages = await converseInMemory(server, [['tools/call', { name, arguments: args }]]);
  return JSON.parse(messages.at(-1)).result;
}

/** Runs a stdio server. Conversions are counted from V8's coverage, which the code under test cannot influence. */
export async function serve(project, file, requests, env = {}) {
  const countFile = project.path(`../conversions-${randomUUID()}`);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: ['--require', fileURLToPath(new URL('count-conversions.cjs', import.meta.url)), file],
    cwd: project.root,
    env: { ...env, CONVERSIONS_FILE: countFile },
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', data => (stderr += data));
  const answers = await converse(transport, requests).catch(error => {
    throw new Error(`${error.message}\n${stderr}`);
  });
  return { answers, stderr, conversions: Number(fs.readFileSync(countFile, 'utf8')) };
}

export const LIST = ['tools/list', {}];
export const call = (name, args) => ['tools/call', { name, arguments: args }];
