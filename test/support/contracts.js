// What mcp-aot reads from a project's code, in the form in which a running server gives it.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const LISTS = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
};
/** Lets a result through as it is. */
const AS_SENT = { '~standard': { version: 1, vendor: 'test', validate: value => ({ value }) } };

const byName = entries => entries.toSorted((a, b) => String(a.name).localeCompare(b.name));

/** What a program lists over stdio. A list that it does not answer is empty. */
export async function servedBy(root, args, env = {}, mode = 'legacy') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root, env, stderr: 'ignore' }));
  try {
    const served = { instructions: client.getInstructions() || undefined };
    for (const [key, method] of Object.entries(LISTS))
      served[key] = byName((await client.request({ method, params: {} }, AS_SENT).catch(() => ({})))[key] ?? []);
    return served;
  } finally {
    await client.close();
  }
}

/** The same from registrations. */
export function offeredBy(registrations) {
  const of = kind => registrations.filter(found => found.kind === kind && found.presence !== 'absent');
  const entries = kind => byName(of(kind).map(found => found.listing ?? found.offered ?? { name: '?', ...found }));
  return {
    instructions: of('instructions')[0]?.offered?.instructions,
    ...Object.fromEntries(Object.keys(LISTS).map(key => [key, entries(key.slice(0, -1))])),
  };
}
