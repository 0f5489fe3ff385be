// Loaded before an entry, which then runs as the main module.
import { register } from 'node:module';
import net from 'node:net';
import { isMainThread } from 'node:worker_threads';
import { type EntryResult, RECORDER_KEY } from '../job.js';

if (isMainThread) {
  const { job, recorder, refuseThrown } = await import('./entry-state.js');
  const { finish } = await import('./io.js');
  // Processes that the application forks must not load this again.
  process.execArgv = [];
  Reflect.set(globalThis, Symbol.for(RECORDER_KEY), recorder);
  (await import('./isolate.js')).isolate(job.isSecondRun);
  (await import('./cjs-hooks.js')).hookRequire(job.overlay);

  // The last hook registered runs first. Sources are swapped beneath tsx, and specifiers are resolved above it.
  register('./esm-hooks.js', import.meta.url, { data: job.overlay });
  if (job.needsTypeScript) {
    process.env.TSX_DISABLE_CACHE = '1';
    if (job.tsconfig) process.env.TSX_TSCONFIG_PATH = job.tsconfig;
    (await import('tsx/esm/api')).register({ tsconfig: job.tsconfig ?? false });
    (await import('tsx/cjs/api')).register();
    register('./esm-hooks.js?above', import.meta.url, { data: { ...job.overlay, sources: {} } });
  }
  // Build output that an entry loads may hold an older generated folder.
  process.env.MCP_AOT = 'off';

  process.on('uncaughtExceptionMonitor', error => {
    if (process.listenerCount('uncaughtException') === 0) refuseThrown(error);
  });
  new net.Socket({ fd: 3 }).on('data', () => finish<EntryResult>({ recorded: recorder.report() })).unref();
}
