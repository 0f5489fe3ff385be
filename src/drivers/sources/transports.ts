// The ways to reach the server of `--server` or `--url`, and the words for failing to.
import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse as shellWords } from 'shell-quote';
import { STATELESS_REVISION } from '../../compiler/2-evaluate/conversation.js';
import { messageOf, UserError } from '../../model/errors.js';
import { MEGABYTE } from '../../model/limits.js';
import { IS_WINDOWS } from '../../project/platform.js';

export interface Way {
  era: VersionNegotiationMode;
  open(): Transport;
  /** Whether it is worth trying after the first way has failed with this error. */
  mayCure(error: unknown): boolean;
}

export interface Target {
  /** Names the server in output, without what may be secret. */
  label: string;
  ways: Way[];
  redact: (text: string) => string;
  explain(error: unknown): string;
}

const STDERR_CHARACTERS = 20_000;
const STDERR_LINES = 20;
const MESSAGE_CHARACTERS = 600;
const MODERN = { pin: STATELESS_REVISION };

/** The command gets the user's whole environment, as it would in a shell. */
export function waysToCommand(line: string, cwd: string, variables: Record<string, string> = {}): Target {
  const env = { ...(process.env as Record<string, string>), ...variables };
  const [command, ...args] = wordsOf(line, env);
  if (!command) throw new UserError('--server is empty. Give it the command that starts the server.');
  let stderr = '';
  const open = (): Transport => {
    const transport = new StdioClientTransport({
      command,
      args,
      env,
      cwd,
      stderr: 'pipe',
      maxBufferSize: 256 * MEGABYTE,
    });
    stderr = '';
    transport.stderr!.on('data', (data: Buffer) => (stderr = (stderr + data.toString()).slice(-STDERR_CHARACTERS)));
    return transport;
  };
  const isAnswer = (error: unknown): boolean => typeof (error as { code?: unknown }).code === 'number';
  return {
    label: 'the server',
    // A server of the earlier era may ignore a request that comes before `initialize`, or stop at it.
    ways: [
      { era: 'legacy', open, mayCure: () => true },
      { era: MODERN, open, mayCure: isAnswer },
    ],
    redact: text => text,
    explain(error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT')
        return `--server: the program "${command}" was not found.`;
      const lines = stderr.split(/\r?\n/).filter(text => /\S/.test(text) && !/^\s+at /.test(text));
      const last = lines.slice(-STDERR_LINES).map(text => `  ${text.slice(0, MESSAGE_CHARACTERS)}`);
      return [`--server: ${sentenceOf(error)}`, ...(last.length > 0 ? ['Its stderr ends with:', ...last] : [])].join(
        '\n',
      );
    },
  };
}

/** A line with a pipe, a pattern or a variable of its own goes to the shell. On Windows each does, for its `\`. */
function wordsOf(line: string, env: Record<string, string>): string[] {
  if (IS_WINDOWS) return shellWords(line, env, { escape: '^' }).map(String);
  const words = shellWords(line, env);
  const isPlain = words.every(word => typeof word === 'string' && !word.startsWith('~')) && !/^\s*\w+=|`/.test(line);
  return isPlain ? (words as string[]) : ['/bin/sh', '-c', line];
}

export function waysToUrl(address: string, headerLines: string[] = []): Target {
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
    ways: [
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
  const { code, cause } = error as { code?: unknown; cause?: unknown };
  if (code === 'CONNECTION_CLOSED') return 'the server ended before it listed its tools.';
  // fetch keeps the reason in the cause.
  const message = error instanceof TypeError && cause ? `${error.message}: ${messageOf(cause)}` : messageOf(error);
  return redact(message).replace(/\s+/g, ' ').trim().slice(0, MESSAGE_CHARACTERS).replace(/\.?$/, '.');
}
