// The plugin for Rollup, and for the bundlers that take Rollup's plugins: Rolldown, tsdown and Vite.
import fs from 'node:fs';
import path from 'node:path';
import type { BundlerAnswer } from '../../project/bundler-answers.js';
import { isFile, isSourceFile, relativePath } from '../../project/paths.js';
import { plain } from '../../report/terminal.js';
import type { PluginBuild, VirtualModule } from './build.js';
import type { Options } from './options.js';
import { MAY_BE_OURS, type Message, PLUGIN_NAME, Session } from './session.js';

export type { Options };

/** The part of the plugin API that is used here, so that the types need none of these bundlers installed. */
interface Context {
  resolve(
    specifier: string,
    importer?: string,
    options?: { isEntry?: boolean },
  ): Promise<{ id: string; external?: unknown } | null>;
  addWatchFile(file: string): void;
  warn(message: string): void;
  error(message: string): never;
}

interface InputOptions {
  input?: string | string[] | Record<string, string>;
  cwd?: string;
  plugins?: unknown;
}

interface CachedModule {
  id: string;
  meta: Record<string, unknown>;
  resolvedSources: Record<string, unknown>;
}

/** Its hooks are left out of the type, since each bundler declares them in its own way. */
export interface RollupPlugin {
  name: string;
}

export default function mcpAot(options: Options = {}): RollupPlugin {
  const sessions = new Map<string, Session>();
  function sessionFor({ input, cwd }: InputOptions): Session {
    const key = JSON.stringify([input, cwd]);
    if (!sessions.has(key)) sessions.set(key, new Session(options));
    return sessions.get(key)!;
  }
  const shared = {
    ...pluginForOneBuild(sessionFor),
    // Several builds may run through one plugin object at once, and no later hook says which of them is calling.
    options: async (given: InputOptions): Promise<InputOptions> => ({
      ...given,
      plugins: await replacing(given.plugins, shared, () => pluginForOneBuild(sessionFor)),
    }),
  };
  return shared;
}

/** A list of plugins may hold further lists, and promises of either. */
async function replacing(plugins: unknown, plugin: object, replacement: () => object): Promise<unknown> {
  const given: unknown = await plugins;
  if (given === plugin) return replacement();
  return Array.isArray(given) ? Promise.all(given.map(item => replacing(item, plugin, replacement))) : given;
}

function pluginForOneBuild(sessionFor: (options: InputOptions) => Session): RollupPlugin {
  const virtual = new Map<string, VirtualModule>();
  let build: PluginBuild | undefined;

  async function buildStart(this: Context, { input = [], cwd = process.cwd() }: InputOptions): Promise<void> {
    const ask = async (specifier: string, importer?: string): Promise<BundlerAnswer> => {
      const answer = await this.resolve(specifier, importer, { isEntry: !importer }).catch(() => null);
      // Rollup leaves a package that no plugin resolves to be loaded at run time.
      if (answer ? answer.external : !/^[./]/.test(specifier)) return 'external';
      return answer && isFile(answer.id) ? { file: fs.realpathSync(answer.id) } : undefined;
    };
    const answers = await Promise.all(
      Object.values(typeof input === 'string' ? [input] : input).map(name => ask(name)),
    );
    const entries = answers.flatMap(answer =>
      typeof answer === 'object' && isSourceFile(answer.file) ? [answer.file] : [],
    );
    const run = await sessionFor({ input, cwd }).run({
      working: cwd,
      entries: entries.length > 0 && entries.length === answers.length ? entries : undefined,
      resolve: ask,
      editsEveryFile: false,
    });
    for (const file of run.watchFiles.filter(isFile)) this.addWatchFile(file);
    const describe = ({ text, place }: Message): string =>
      place ? `${plain(relativePath(cwd, place.file))}:${place.line}:${place.column}: ${text}` : text;
    for (const warning of run.warnings) this.warn(describe(warning));
    if (run.errors.length > 0) this.error(run.errors.map(describe).join('\n'));
    // Rolldown builds once for each output, so another of these may be under way. It has the same inputs.
    ({ build } = run);
  }

  function resolveId(specifier: string, importer: string | undefined): string | null {
    if (virtual.has(specifier)) return specifier;
    if (!build || !importer || !path.isAbsolute(importer) || !MAY_BE_OURS.test(specifier)) return null;
    const module = virtual.has(importer) ? build.sibling(specifier) : build.moduleFor(specifier, importer, 'esm');
    if (module) virtual.set(module.id, module);
    return module?.id ?? null;
  }

  function load(id: string): { code: string; map: { mappings: '' } } | null {
    const module = virtual.get(id);
    return module && build ? { code: build.moduleText(module), map: { mappings: '' } } : null;
  }

  function transform(code: string, id: string): { code: string; map: string; meta: object } | null {
    const edited = build?.edit(path.normalize(id), code);
    if (!edited) return null;
    const map = edited.generateMap({ source: id, hires: 'boundary' }).toString();
    return { code: edited.toString(), map, meta: { [PLUGIN_NAME]: { isEdited: true } } };
  }

  /** A file's edits, and where its imports lead, depend on other files. So what was ours then or is ours now is redone. */
  function shouldTransformCachedModule({ id, meta, resolvedSources }: CachedModule): true | null {
    const mayBeRedirected = Object.keys(resolvedSources).some(specifier => MAY_BE_OURS.test(specifier));
    return PLUGIN_NAME in meta || mayBeRedirected || build?.needsEdits(path.normalize(id)) || null;
  }

  const plugin = {
    name: PLUGIN_NAME,
    // Other plugins set up their resolvers here.
    buildStart: { order: 'post', sequential: true, handler: buildStart },
    resolveId: { order: 'pre', handler: resolveId },
    load: { order: 'pre', handler: load },
    transform: { order: 'pre', handler: transform },
    // Another plugin's answer would end the round of questions.
    shouldTransformCachedModule: { order: 'pre', handler: shouldTransformCachedModule },
  };
  return plugin;
}
