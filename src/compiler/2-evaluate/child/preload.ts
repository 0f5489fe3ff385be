// Loaded before an entry, which then runs as the main module.
import Module from 'node:module';
import net from 'node:net';
import { isMainThread } from 'node:worker_threads';
import { isVersionAtLeast } from '../../../project/packages.js';
import { type EntryResult, type Overlay, RECORDER_KEY } from '../job.js';

/** From these versions on tsx hooks in on the main thread. Mixing the two kinds would hide `require` from us. */
const HOOKS_ON_MAIN_THREAD =
  isVersionAtLeast(process.versions.node, '24.11.1') && !process.versions.node.startsWith('25.0.');

async function addHooks(module: string, overlay: Overlay): Promise<void> {
  if (!HOOKS_ON_MAIN_THREAD) return Module.register(module, import.meta.url, { data: overlay });
  const { initialize, resolve, load } = (await import(module)) as typeof import('./esm-hooks.js');
  initialize(overlay);
  (Module as unknown as { registerHooks(hooks: object): void }).registerHooks({ resolve, load });
}

if (isMainThread) {
  const { job, observer, recorder, refuseThrown } = await import('./entry-state.js');
  const { finish } = await import('./io.js');
  // Processes that the application forks must not load this again.
  process.execArgv = [];
  Reflect.set(globalThis, Symbol.for(RECORDER_KEY), observer ?? recorder);
  (await import('./isolate.js')).isolate(job.isSecondRun);
  (await import('./project-files.js')).readFromProject(job.root);
  (await import('./cjs-hooks.js')).hookRequire(job.overlay);
  if (job.entry.export === undefined) (await import('./over-http.js')).askListeners();

  // The last hook registered runs first. Sources are swapped beneath tsx, and specifiers are resolved above it.
  await addHooks('./esm-hooks.js', job.overlay);
  if (job.needsTypeScript) {
    process.env.TSX_DISABLE_CACHE = '1';
    if (job.tsconfig) process.env.TSX_TSCONFIG_PATH = job.tsconfig;
    (await import('tsx/esm/api')).register({ tsconfig: job.tsconfig ?? false });
    (await import('tsx/cjs/api')).register();
    await addHooks('./esm-hooks.js?above', { ...job.overlay, sources: {} });
  }
  // Build output that an entry loads may hold an older generated folder.
  if (!observer) process.env.MCP_AOT = 'off';
  else if (job.entry.export === undefined) observer.overStdio().catch(refuseThrown);

  process.on('uncaughtExceptionMonitor', error => {
    if (process.listenerCount('uncaughtException') === 0) refuseThrown(error);
  });
  new net.Socket({ fd: 3 }).on('data', () => finish<EntryResult>({ recorded: recorder.report() })).unref();
}
