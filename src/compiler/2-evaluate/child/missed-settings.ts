// Loaded after the preload while a program is tried out. It tells the parent what the program looks for and does not find.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const CHANNEL = 3;

if (isMainThread) {
  const reported = new Set<string>();
  process.env = new Proxy(process.env, {
    get(env, name) {
      const value: unknown = Reflect.get(env, name);
      if (value === undefined && typeof name === 'string' && !reported.has(name)) {
        reported.add(name);
        // The program may exit in its next statement.
        fs.writeSync(CHANNEL, `${name}\n`);
      }
      return value;
    },
    set: (env, name, value) => Reflect.set(env, name, value),
  });
  syncBuiltinESMExports();
}
