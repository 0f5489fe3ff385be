// The contract of a server in any language, asked through the official client.
import path from 'node:path';
import { Client, type StandardSchemaV1, type Transport } from '@modelcontextprotocol/client';
import {
  CLIENT_CAPABILITIES,
  CLIENT_INFO,
  type Listing,
  readLists,
  type Request,
} from '../../compiler/2-evaluate/conversation.js';
import { type Contract, type ContractItem, itemsOf, KEY_MEMBERS, LISTS } from '../../model/contract.js';
import { messageOf, UserError } from '../../model/errors.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import type { RunOptions } from '../../model/result.js';
import { loadConfig } from '../../project/config.js';
import { isFile } from '../../project/paths.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import type { Part, Reading } from './reading.js';
import { type Way, waysToCommand, waysToUrl } from './transports.js';

/** The client's own schemas would refuse a whole list for one bad tool, which is for the rules to report. */
const AS_SENT: StandardSchemaV1<JsonObject> = {
  '~standard': { version: 1, vendor: 'mcp-aot', validate: value => ({ value: value as JsonObject }) },
};

export async function askServer(root: string, flags: SourceFlags, { onProgress }: RunOptions): Promise<Reading> {
  const target =
    flags.url === undefined ? waysToCommand(flags.server!, root, flags.env) : waysToUrl(flags.url, flags.header);
  // A command such as `npx` may have to install the server first.
  const seconds = Math.ceil(loadConfig(root).evaluationSeconds * 3);
  onProgress?.(`Asking ${target.label}`);
  const listing = await firstListing(target.ways, seconds).catch((error: unknown) => {
    throw new UserError(target.explain(error));
  });
  const { tools: failure } = listing.failures;
  if (failure !== undefined && listing.tools.length === 0)
    throw new UserError(target.explain(new Error(`its tools/list failed: ${failure}`)));
  const contract = contractOf(listing, target.label, target.redact);
  const locate = isFile(path.join(root, 'package.json')) ? await locatorIn(root, contract) : undefined;
  return { root, parts: [{ contract, root, locate, label: target.label }] };
}

/** Gives the items the places where the folder's sources define their names. None of that code is run. */
async function locatorIn(root: string, contract: Contract): Promise<Part['locate']> {
  const [{ Project }, { definitionOf }] = await Promise.all([
    import('../../project/project.js'),
    import('../../program/definitions.js'),
  ]);
  try {
    const project = new Project({ root });
    const locate: Part['locate'] = ({ definition }, pointer) => {
      const fields = pointer.filter((_, index) => pointer[index - 1] === 'properties');
      return isJsonObject(definition) ? definitionOf(project, String(definition.name), fields) : undefined;
    };
    for (const item of itemsOf(contract)) item.location = locate(item, []);
    return locate;
  } catch (error) {
    // The list stands, whatever is wrong with the sources.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The error is that of the first way, which most servers take. */
async function firstListing(ways: Way[], seconds: number): Promise<Listing> {
  const signal = AbortSignal.timeout(seconds * 1000);
  const errors: unknown[] = [];
  for (const way of ways) {
    if (errors.length > 0 && !way.mayCure(errors[0])) continue;
    try {
      return await listingOver(way.open(), way, signal);
    } catch (error) {
      if (signal.aborted) throw new Error(`it gave no list within ${seconds} s`, { cause: error });
      errors.push(error);
    }
  }
  throw errors[0];
}

async function listingOver(transport: Transport, { era }: Way, signal: AbortSignal): Promise<Listing> {
  const client = new Client(CLIENT_INFO, { capabilities: CLIENT_CAPABILITIES, versionNegotiation: { mode: era } });
  client.setRequestHandler('roots/list', () => ({ roots: [] }));
  // The signal is the one time limit.
  const options = { signal, timeout: 2 ** 31 - 1 };
  const request: Request = (method, params) =>
    client.request({ method, params }, AS_SENT, options).then(
      result => ({ result }),
      (error: Error & { code?: unknown }) => {
        if (signal.aborted) throw error;
        return { error: { code: error.code, message: messageOf(error) } };
      },
    );
  try {
    const timedOut = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    await Promise.race([client.connect(transport, options), timedOut]);
    return await readLists(request, {
      capabilities: client.getServerCapabilities(),
      instructions: client.getInstructions(),
    });
  } finally {
    await client.close();
    await transport.close();
  }
}

function contractOf(listing: Listing, at: string, redact: (text: string) => string): Contract {
  const item = <Definition>(key: unknown, definition: Definition): ContractItem<Definition> => ({
    key: key as string,
    definition,
    presence: 'always',
  });
  const lists = LISTS.map(list => [list, listing[list].map(entry => item(entry[KEY_MEMBERS[list]], entry))]);
  return {
    source: 'server',
    ...(Object.fromEntries(lists) as Pick<Contract, 'tools'>),
    instructions: listing.instructions === undefined ? [] : [item('instructions', listing.instructions)],
    gaps: LISTS.flatMap(list => {
      const message = listing.failures[list];
      return message === undefined ? [] : [{ code: 'list-failed', list, message: redact(message), at } as const];
    }),
  };
}
