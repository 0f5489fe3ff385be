// Runs a program again for each message. The program's own module is evaluated anew, and what it imports is kept.
import { pathToFileURL } from 'node:url';

let runs = 0;
process.stdout.setMaxListeners(0);

process.on('message', ({ script, args, cwd }) => {
  process.chdir(cwd);
  process.argv = [process.execPath, script, ...args];
  let isDone = false;
  void import(`${pathToFileURL(script).href}?${runs++}`).then(() => (isDone = true));

  // A command ends where a process of its own would: when nothing is left to wait for.
  process.channel.unref();
  process.once('beforeExit', () => {
    if (!isDone) throw new Error('The command waits for something that never comes.');
    process.channel.ref();
    process.send({ exitCode: process.exitCode ?? 0 });
    process.exitCode = undefined;
  });
});
process.on('disconnect', () => process.exit());
