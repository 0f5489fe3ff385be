// Reads the variables that a function has closed over. zod keeps a refinement, for one, nowhere else.
import { Session } from 'node:inspector';

interface Remote {
  objectId?: string;
  description?: string;
  value?: unknown;
}

interface Properties {
  result: { name: string; value?: Remote }[];
  internalProperties?: { name: string; value?: Remote }[];
}

const HANDOVER = '__mcpAotHandover';

let session: Session | undefined;

/** A session on the process's own thread opens no port, and answers at once. */
function ask<Answer>(method: string, params: object): Answer {
  if (!session) (session = new Session()).connect();
  let answer: unknown;
  session.post(method, params, (error, result) => (answer = error ?? result));
  if (answer instanceof Error) throw answer;
  return answer as Answer;
}

function propertiesOf(remote: Remote | undefined): Properties {
  return ask('Runtime.getProperties', { objectId: remote?.objectId, ownProperties: true });
}

function valueOf(remote: Remote | undefined): unknown {
  if (!remote?.objectId) return remote && ('value' in remote ? remote.value : remote.description);
  ask('Runtime.callFunctionOn', {
    objectId: remote.objectId,
    functionDeclaration: `function () { globalThis.${HANDOVER} = this; }`,
  });
  return Reflect.get(globalThis, HANDOVER);
}

/** The values of those of `names` that a function around `closure` declares. Those of a module are left out. */
export function capturedBy(closure: object, names: ReadonlySet<string>): Map<string, unknown> {
  Reflect.set(globalThis, HANDOVER, closure);
  const { result } = ask<{ result: Remote }>('Runtime.evaluate', { expression: HANDOVER });
  const scopes = propertiesOf(result).internalProperties?.find(({ name }) => name === '[[Scopes]]')?.value;
  const captured = new Map<string, unknown>();
  for (const { value: scope } of scopes ? propertiesOf(scopes).result : []) {
    if (!scope?.objectId || !/^(Closure|Block|Catch)/.test(scope.description ?? '')) continue;
    for (const { name, value } of propertiesOf(scope).result)
      if (names.has(name) && !captured.has(name)) captured.set(name, valueOf(value));
  }
  return captured;
}
