// The contract of a server in any language, asked through the official client.
import path from 'node:path';
import { Client, type StandardSchemaV1 } from '@modelcontextprotocol/client';
import {
  CLIENT_CONDITION,
  CLIENT_INFO,
  type ClientKind,
  CLIENTS,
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
import { type Target, type Route, routesToCommand, routesToUrl } from './transports.js';

/** The client's own schemas would refuse a whole list for one bad tool, which is for the rules to report. */
const AS_SENT: StandardSchemaV1<JsonObject> = {
  '~standard': { version: 1, vendor: 'mcp-aot', validate: value => ({ value: value as JsonObject }) },
};

export async function askServer(root: string, flags: SourceFlags, { onProgress }: RunOptions): Promise<Reading> {
  const target =
    flags.url === undefined ? routesToCommand(flags.server!, root, flags.env) : routesToUrl(flags.url, flags.header);
  // A command such as `npx` may have to install the server first.
  const seconds = Math.ceil(loadConfig(root).evaluationSeconds * 3);
  onProgress?.(`Asking ${target.label}`);
  const listing = await firstListing(target.routes, 'capable', seconds).catch((error: unknown) => {
    throw new UserError(target.explain(error));
  });
  const { tools: failure } = listing.failures;
  if (failure !== undefined && listing.tools.length === 0)
    throw new UserError(target.explain(new Error(`its tools/list failed: ${failure}`)));
  const plain = await firstListing(target.routes, 'plain', seconds).catch(() => listing);
  const contract = contractOf(listing, plain, target);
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

/** The error is that of the first route, which most servers take. */
async function firstListing(routes: Route[], kind: ClientKind, seconds: number): Promise<Listing> {
  const signal = AbortSignal.timeout(seconds * 1000);
  const errors: unknown[] = [];
  for (const route of routes) {
    if (errors.length > 0 && !route.mayCure(errors[0])) continue;
    try {
      return await listingOver(route, kind, signal);
    } catch (error) {
      if (signal.aborted) throw new Error(`it gave no list within ${seconds} s`, { cause: error });
      errors.push(error);
    }
  }
  throw errors[0];
}

async function listingOver(route: Route, kind: ClientKind, signal: AbortSignal): Promise<Listing> {
  const transport = route.open();
  const client = new Client(CLIENT_INFO, { capabilities: CLIENTS[kind], versionNegotiation: { mode: route.era } });
  if (kind === 'capable') client.setRequestHandler('roots/list', () => ({ roots: [] }));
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

/** `plain` is what a client with no capabilities got. */
function contractOf(listing: Listing, plain: Listing, { label: at, redact }: Target): Contract {
  const item = <Definition>(key: unknown, definition: Definition): ContractItem<Definition> => ({
    key: key as string,
    definition,
    presence: 'always',
  });
  const lists = LISTS.map(list => {
    const itemsIn = (one: Listing): ContractItem<JsonObject>[] =>
      one[list].map(entry => item(entry[KEY_MEMBERS[list]], entry));
    const isComparable = listing.failures[list] === undefined && plain.failures[list] === undefined;
    return [list, isComparable ? joined(itemsIn(listing), itemsIn(plain)) : itemsIn(listing)];
  });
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

/** What only one of two clients got is conditional. */
function joined<Item extends ContractItem<unknown>>(first: Item[], second: Item[]): Item[] {
  const [inFirst, inSecond] = [first, second].map(items => new Set(items.map(({ key }) => key)));
  return [...first, ...second.filter(({ key }) => !inFirst!.has(key))].map(item =>
    inFirst!.has(item.key) && inSecond!.has(item.key)
      ? item
      : { ...item, presence: 'conditional', conditions: [CLIENT_CONDITION] },
  );
}
