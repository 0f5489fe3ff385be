// Keeps hold of the latest McpServers, so that arguments can be validated with no request that would reach a handler.
import { messageOf } from '../../../model/errors.js';
import type { Verdict } from '../observation.js';

interface Server {
  _registeredTools?: Record<string, { enabled: boolean } | undefined>;
  _toolHandlersInitialized?: boolean;
  setToolRequestHandlers?(): void;
  validateToolInput(tool: object, args: unknown, name: string): Promise<unknown>;
}

const KEPT_SERVERS = 16;
const latest: Server[] = [];
export const built = { count: 0 };

/** It patches no method of registration, since the runtime would notice, and postpone nothing. */
export function watch({ prototype }: { prototype: object }): void {
  const methods = prototype as Server;
  // oxlint-disable-next-line typescript/unbound-method
  const { setToolRequestHandlers: install } = methods;
  if (!install || !('validateToolInput' in prototype)) return;
  methods.setToolRequestHandlers = function (this: Server) {
    if (!this._toolHandlersInitialized) {
      built.count++;
      latest.splice(KEPT_SERVERS);
      latest.unshift(this);
    }
    install.call(this);
  };
}

/** Does what the SDK does with a call before it runs the handler. Undefined if no server has the tool. */
export function validatorOf(name: string): ((args: unknown) => Promise<unknown>) | undefined {
  const server = latest.find(({ _registeredTools: tools }) => tools && Object.hasOwn(tools, name));
  return server && (args => server.validateToolInput(server._registeredTools![name]!, structuredClone(args), name));
}

export async function verdictsOn(name: string, values: unknown[]): Promise<Verdict[] | null> {
  const validate = validatorOf(name);
  if (!validate) return null;
  const verdicts: Verdict[] = [];
  for (const args of values) {
    try {
      verdicts.push({ accepted: shown(await validate(args), []) });
    } catch (error) {
      verdicts.push({ refused: messageOf(error) });
    }
  }
  return verdicts;
}

/** A parsed value as JSON that tells apart what JSON would not, such as a date from its text. */
function shown(value: unknown, above: object[]): unknown {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (typeof value === 'function') return '(function)';
  if (typeof value !== 'object') return `(${typeof value} ${String(value as bigint)})`;
  if (above.includes(value)) return '(cycle)';
  const inner = (child: unknown): unknown => shown(child, [...above, value]);
  if (Array.isArray(value)) return Array.from(value, inner);
  const members = Object.fromEntries(Object.entries(value).map(([key, child]) => [key, inner(child)]));
  const type = (Object.getPrototypeOf(value) as object | null)?.constructor.name ?? 'Object';
  if (type === 'Object') return members;
  if (value instanceof Set || value instanceof Map) return { [`(${type})`]: Array.from(value, inner) };
  const isText = value instanceof Date || value instanceof URL || value instanceof RegExp;
  return { [`(${type})`]: isText ? (value instanceof Date ? value.getTime() : String(value)) : members };
}
