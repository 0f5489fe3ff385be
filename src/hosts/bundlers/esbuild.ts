import fs from 'node:fs';
import path from 'node:path';
import type {
  BuildOptions,
  Loader,
  OnLoadArgs,
  OnLoadResult,
  OnResolveArgs,
  OnResolveResult,
  OnStartResult,
  Plugin,
  PluginBuild as Esbuild,
} from 'esbuild';
import { packageName, REPLACED } from '../../adapters/index.js';
import { UserError } from '../../model/errors.js';
import { CONFIG_FILE } from '../../project/config.js';
import { libraryBehind } from '../../project/generated/names.js';
import { installedPackage } from '../../project/packages.js';
import { isFile, isSourceFile } from '../../project/paths.js';
import { Project, type ProjectOptions } from '../../project/project.js';
import { READERS_MODULE, SITES_MODULE } from '../../rewrite/defer.js';
import type { PluginBuild } from './build.js';
import { failureMessage, messagesOf } from './esbuild-messages.js';
import { LoadedFiles } from './loaded-files.js';

export interface Options extends ProjectOptions {
  /** Makes it an error to leave anything to run time. */
  strict?: boolean;
}

const NAME = 'mcp-aot';
const MAY_BE_OURS =
  /modelcontextprotocol|json-schema|mcp-aot-deferred|(^|\/)(server(-v[12])?|limits|precompile|schemas|runtime)(\.\w+)?$/;

export default function mcpAot(options: Options = {}): Plugin {
  const plugin: Plugin = {
    name: NAME,
    setup(esbuild) {
      if (!esbuild.initialOptions.bundle) {
        esbuild.onStart(() => ({
          errors: [{ text: 'The plugin needs `bundle: true`. Without bundling, run "mcp-aot init" instead.' }],
        }));
        return;
      }
      const hooks = new Hooks(esbuild, options, laterLoaders(esbuild.initialOptions, plugin));
      esbuild.onStart(() => hooks.start());
      esbuild.onResolve({ filter: MAY_BE_OURS }, args => hooks.resolve(args));
      esbuild.onLoad({ filter: /./, namespace: 'file' }, args => hooks.loadFile(args));
      esbuild.onLoad({ filter: /./, namespace: NAME }, args => hooks.loadVirtual(args));
    },
  };
  return plugin;
}

/** Only one plugin can load a file, so editing sources would silence any that come later. */
function laterLoaders({ plugins = [] }: BuildOptions, own: Plugin): string[] {
  // One that only names hooks other than `onLoad`, and hands the build to no helper, is known to load nothing.
  const mayLoad = ({ setup }: Plugin): boolean =>
    /onLoad|\[native code\]/.test(String(setup)) ||
    !/\bon(Start|End|Resolve|Dispose)\b|initialOptions/.test(String(setup));
  return plugins.includes(own)
    ? plugins
        .slice(plugins.indexOf(own) + 1)
        .filter(mayLoad)
        .map(({ name }) => name)
    : [];
}

/** Undefined unless every entry point is a plain file. */
function entryFiles({ entryPoints, stdin }: BuildOptions, working: string): string[] | undefined {
  const names = Object.values(entryPoints ?? {}).map((entry: string | { in: string }) =>
    typeof entry === 'string' ? entry : entry.in,
  );
  const files = names.map(name => path.resolve(working, name));
  return !stdin && files.length > 0 && files.every(isFile)
    ? files.map(file => fs.realpathSync(file)).filter(isSourceFile)
    : undefined;
}

/** The state of one esbuild context, across its rebuilds. */
class Hooks {
  private readonly settings: BuildOptions;
  private readonly options: Options;
  private readonly laterLoaders: string[];
  private readonly virtual = new Map<string, () => OnLoadResult | Promise<OnLoadResult>>();
  private build: PluginBuild | undefined;
  private loaded = new LoadedFiles();
  private unwatched: string[] = [];

  constructor({ initialOptions }: Esbuild, options: Options, later: string[]) {
    this.settings = initialOptions;
    this.options = options;
    this.laterLoaders = later;
  }

  async start(): Promise<OnStartResult> {
    const { strict, root = '.', ...config } = this.options;
    const working = this.settings.absWorkingDir ?? process.cwd();
    const folders = { root: path.resolve(working, root), working };
    let project: Project | undefined;
    this.build = undefined;
    this.loaded = new LoadedFiles();
    this.virtual.clear();
    try {
      const entries = entryFiles(this.settings, working);
      project = new Project({ ...config, root: folders.root }, entries);
      const build = await (await import('./build.js')).PluginBuild.start(project, entries ?? [], strict);
      const messages = messagesOf(build.compilation, folders);
      if (messages.errors.length === 0) this.build = build;
      if (this.laterLoaders.length > 0) {
        messages.warnings.push({
          text: `No schema is deferred, since that would keep files from ${this.laterLoaders.join(', ')}. Put mcpAot() last in "plugins".`,
        });
      }
      return messages;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { errors: [failureMessage(error, folders)] };
    } finally {
      const settings = [CONFIG_FILE, 'tsconfig.json', 'package.json'].map(name => path.join(folders.root, name));
      this.unwatched = [...settings, ...(project?.stored.keys() ?? [])];
    }
  }

  resolve({ path: specifier, importer, namespace, kind, resolveDir }: OnResolveArgs): OnResolveResult | undefined {
    const { build } = this;
    if (!build || kind === 'entry-point') return undefined;
    if (specifier === SITES_MODULE || specifier === READERS_MODULE)
      return this.deferralModule(build, specifier, this.realPath(importer));
    // Among themselves, the generated modules share one runtime. Their other imports are the real libraries.
    const sibling = /^\.\/(schemas|runtime|limits)\.js$/.exec(specifier)?.[1];
    const isOwn = namespace === NAME && !importer.endsWith('readers');
    const name = isOwn
      ? sibling
      : build.moduleFor(specifier, namespace === 'file' ? importer : path.join(resolveDir, 'virtual'));
    if (name === undefined) return undefined;

    // A stand-in must wrap the very copy and build of the library that its importer would have loaded.
    const replaced = libraryBehind(build.compilation.facts.names, name);
    const syntax = replaced && kind === 'require-call' ? 'cjs' : 'esm';
    const copy = replaced && installedPackage(packageName(REPLACED[replaced]), resolveDir)?.folder;
    const id = copy ? `${build.project.relative(copy)}/${name}.${syntax}` : name;
    return this.serve(id, () => ({ contents: build.moduleText(name, syntax), resolveDir }));
  }

  loadFile({ path: given }: OnLoadArgs): OnLoadResult | undefined {
    // Any result keeps the file from later plugins, so only a failed build answers just to name what to watch.
    if (!this.build) return { watchFiles: this.unwatched.splice(0) };
    const file = this.realPath(given);
    const loader = this.settings.loader?.[path.extname(file)] ?? (path.extname(file).replace(/^\.[cm]?/, '') as Loader);
    if (this.laterLoaders.length > 0 || !/^([jt]sx?|json)$/.test(loader)) return undefined;
    const contents = this.build.transform(file);
    this.loaded.add(file);
    return contents === undefined ? undefined : { contents, loader, watchFiles: [given] };
  }

  async loadVirtual({ path: id }: OnLoadArgs): Promise<OnLoadResult> {
    return { ...(await this.virtual.get(id)!()), loader: 'js', watchFiles: this.unwatched.splice(0) };
  }

  private deferralModule({ deferral, project }: PluginBuild, specifier: string, file: string): OnResolveResult {
    const isSites = specifier === SITES_MODULE;
    return this.serve(`${project.relative(file)}.${isSites ? 'sites' : 'readers'}`, async () => {
      const { loaded } = this;
      await loaded.waitFor(deferral.reads(file));
      const contents = isSites ? deferral.sitesModule(file, loaded.has) : deferral.readersModule(file, loaded.has);
      return { contents, resolveDir: path.dirname(file) };
    });
  }

  private serve(id: string, load: () => OnLoadResult | Promise<OnLoadResult>): OnResolveResult {
    if (!this.virtual.has(id)) this.virtual.set(id, load);
    return { path: id, namespace: NAME };
  }

  private realPath(file: string): string {
    return this.settings.preserveSymlinks ? fs.realpathSync(file) : file;
  }
}
