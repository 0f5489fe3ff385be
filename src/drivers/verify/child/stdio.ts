// Talks to a stdio program from inside its own process, where its servers and its CPU time can be seen too.
import { channel, type Send } from '../../../compiler/2-evaluate/conversation.js';

export function overOwnStdio(): Send {
  const connection = channel(message => setImmediate(() => process.stdin.push(`${JSON.stringify(message)}\n`)));
  let unfinished = '';
  process.stdout.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const lines = (unfinished + (typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString())).split('\n');
    unfinished = lines.pop()!;
    for (const line of lines) {
      try {
        connection.receive(JSON.parse(line));
      } catch {
        // A log line on the wrong stream.
      }
    }
    const done = rest.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
  return connection.send;
}
