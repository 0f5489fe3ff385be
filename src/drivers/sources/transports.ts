// The routes to reach the server of `--server` or `--url`, and the words for failing to.
import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import { STATELESS_REVISION } from '../../compiler/2-evaluate/conversation.js';
import { messageOf, UserError } from '../../model/errors.js';
import { CommandTransport } from './command-transport.js';

export interface Route {
  era: VersionNegotiationMode;
  open(): Transport;
  /** Whether it is worth trying after the first route has failed with this error. */
  mayCure(error: unknown): boolean;
}

export interface Target {
  /** Names the server in output, without what may be secret. */
  label: string;
  routes: Route[];
  redact: (text: string) => string;
  explain(error: unknown): string;
}

const STDERR_LINES = 20;
const MESSAGE_CHARACTERS = 600;
const MODERN = { pin: STATELESS_REVISION };

/** The command gets the user's whole environment, as it would in a shell. */
export function routesToCommand(line: string, cwd: string, variables: Record<string, string> = {}): Target {
  if (line.trim() === '') throw new UserError('--server is empty. Give it the command that starts the server.');
  let first: CommandTransport | undefined;
  const open = (): Transport => {
    const transport = new CommandTransport(line, cwd, { ...process.env, ...variables });
    first ??= transport;
    return transport;
  };
  return {
    label: 'the server',
    // A server of the earlier era may ignore a request that comes before `initialize`, or stop at it.
    routes: [
      { era: 'legacy', open, mayCure: () => true },
      { era: MODERN, open, mayCure: error => typeof (error as { code?: unknown }).code === 'number' },
    ],
    redact: text => text,
    explain(error) {
      const { stderr = '', ending } = first ?? {};
      const cause = ending ? `the command ${ending} before it listed its tools.` : sentenceOf(error);
      const lines = stderr.split(/\r?\n/).filter(text => /\S/.test(text) && !/^\s+at /.test(text));
      const last = lines.slice(-STDERR_LINES).map(text => `  ${text.slice(0, MESSAGE_CHARACTERS)}`);
      return [`--server: ${cause}`, ...(last.length > 0 ? ['Its stderr ends with:', ...last] : [])].join('\n');
    },
  };
}

export function routesToUrl(address: string, headerLines: string[] = []): Target {
  const url = URL.parse(address);
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new UserError('--url must be an address that starts with http:// or https://.');
  if (url.username || url.password) throw new UserError('--url cannot hold a login. Send it with --header.');
  const headers = headersOf(headerLines);
  const secrets = [...headers.values(), ...url.searchParams.values()]
    // A server may quote a token without its scheme.
    .flatMap(value => [value, value.slice(value.indexOf(' ') + 1)])
    .filter(value => value.length > 3);
  const redact = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, '…'), text);
  const options = { requestInit: { headers } };
  const statusOf = (error: unknown): unknown => (error as { status?: unknown }).status;
  const label = url.origin + url.pathname;
  const open = (): Transport => new StreamableHTTPClientTransport(url, options);
  return {
    label,
    routes: [
      { era: 'legacy', open, mayCure: () => true },
      { era: MODERN, open, mayCure: error => ![401, 403].includes(statusOf(error) as number) },
      {
        era: 'legacy',
        // oxlint-disable-next-line typescript/no-deprecated
        open: () => new SSEClientTransport(url, options),
        mayCure: error => [400, 404, 405].includes(statusOf(error) as number),
      },
    ],
    redact,
    explain(error) {
      const status = statusOf(error);
      const advice =
        status === 401 || status === 403 ? ' Send credentials with --header "Authorization: Bearer …".' : '';
      return `${label}: ${typeof status === 'number' ? `HTTP ${status}: ` : ''}${sentenceOf(error, redact)}${advice}`;
    },
  };
}

/** No error here may quote a line, which holds the value. */
function headersOf(lines: string[]): Headers {
  const headers = new Headers();
  lines.forEach((line, index) => {
    const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? [];
    try {
      headers.append(name.trim(), value.trim());
    } catch {
      throw new UserError(`--header number ${index + 1} is no valid header. Write it as "Name: value".`);
    }
  });
  return headers;
}

function sentenceOf(error: unknown, redact = (text: string): string => text): string {
  const { cause } = error as Error;
  // fetch keeps the reason in the cause.
  const message = error instanceof TypeError && cause ? `${error.message}: ${messageOf(cause)}` : messageOf(error);
  return redact(message).replace(/\s+/g, ' ').trim().slice(0, MESSAGE_CHARACTERS).replace(/\.?$/, '.');
}
