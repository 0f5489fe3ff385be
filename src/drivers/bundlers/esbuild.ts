import fs from 'node:fs';
import path from 'node:path';
import remapping from '@jridgewell/remapping';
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
import type MagicString from 'magic-string';
import type { AskBundler, BundlerAnswer } from '../../project/bundler-answers.js';
import { isFile, isSourceFile } from '../../project/paths.js';
import { findMapComment, inlineMapComment } from '../../project/source-map.js';
import type { VirtualModule } from './build.js';
import { esbuildMessage } from './esbuild-messages.js';
import type { Options } from './options.js';
import { MAY_BE_OURS, type Message, PLUGIN_NAME, type Run, Session } from './session.js';

export type { Options };

const IMPORT_KINDS = { static: 'import-statement', require: 'require-call', dynamic: 'dynamic-import' } as const;

export default function mcpAot(options: Options = {}): Plugin {
  const plugin: Plugin = {
    name: PLUGIN_NAME,
    setup(esbuild) {
      if (!esbuild.initialOptions.bundle) {
        const text = 'The plugin needs `bundle: true`. Without bundling, run "mcp-aot apply" on the output folder.';
        return esbuild.onStart(() => ({ errors: [{ text }] }));
      }
      const plugins = esbuild.initialOptions.plugins ?? [];
      const hooks = new Hooks(esbuild, new Session(options), plugins.length === 1);
      esbuild.onStart(() => hooks.start());
      esbuild.onResolve({ filter: MAY_BE_OURS }, args => hooks.resolve(args));
      esbuild.onLoad({ filter: /./, namespace: PLUGIN_NAME }, args => hooks.loadVirtual(args));
      const addLoader = ({ onLoad }: Esbuild): void =>
        onLoad({ filter: /./, namespace: 'file' }, args => hooks.loadFile(args));
      if (plugins.length === 1 || plugins.at(-1) === plugin) addLoader(esbuild);
      else afterSetupOf(plugins.at(-1)!, addLoader);
    },
  };
  return plugin;
}

/**
 * esbuild lets only the first plugin that answers load a file. So that ours silences none, it is registered after the
 * last plugin's own. esbuild reads each plugin's `setup` only when its turn comes.
 */
function afterSetupOf(last: Plugin, then: (esbuild: Esbuild) => void): void {
  const { setup } = last;
  Reflect.set(last, 'setup', async (esbuild: Esbuild) => {
    last.setup = setup;
    await setup(esbuild);
    then(esbuild);
  });
}

/** The state of one esbuild context, across its rebuilds. */
class Hooks {
  private readonly esbuild: Esbuild;
  private readonly settings: BuildOptions;
  private readonly working: string;
  private readonly session: Session;
  private readonly isOnlyPlugin: boolean;
  private readonly virtual = new Map<string, { module: VirtualModule; resolveDir: string }>();
  private run: Run | undefined;

  constructor(esbuild: Esbuild, session: Session, isOnlyPlugin: boolean) {
    this.esbuild = esbuild;
    this.settings = esbuild.initialOptions;
    this.working = this.settings.absWorkingDir ?? process.cwd();
    this.session = session;
    this.isOnlyPlugin = isOnlyPlugin;
  }

  async start(): Promise<OnStartResult> {
    const { working, settings } = this;
    this.run = undefined;
    this.virtual.clear();
    this.run = await this.session.run({
      working,
      entries: entryFiles(settings, working),
      resolve: (specifier, importer, kind) => this.ask(specifier, importer, kind),
      editsEveryFile:
        this.isOnlyPlugin &&
        !settings.preserveSymlinks &&
        Object.keys(settings.loader ?? {}).every(end => !isSourceFile(end)),
    });
    const { errors, warnings } = this.run;
    const toEsbuild = (messages: Message[]): OnStartResult['errors'] =>
      messages.map(message => esbuildMessage(message, working));
    return { errors: toEsbuild(errors), warnings: toEsbuild(warnings) };
  }

  resolve({ path: specifier, importer, namespace, kind, resolveDir }: OnResolveArgs): OnResolveResult | undefined {
    const build = this.run?.build;
    if (!build || kind === 'entry-point') return undefined;
    const from = namespace === 'file' ? this.realPath(importer) : path.join(resolveDir, 'virtual');
    const module =
      namespace === PLUGIN_NAME
        ? build.sibling(specifier)
        : build.moduleFor(specifier, from, kind === 'require-call' ? 'cjs' : 'esm');
    if (!module) return undefined;
    // The name shows in the bundle, so it holds no path of this machine.
    const name = build.project.relative(module.id);
    if (!this.virtual.has(name)) this.virtual.set(name, { module, resolveDir });
    return { path: name, namespace: PLUGIN_NAME };
  }

  loadVirtual({ path: name }: OnLoadArgs): OnLoadResult {
    const { module, resolveDir } = this.virtual.get(name)!;
    return {
      contents: this.run!.build!.moduleText(module),
      resolveDir,
      loader: 'js',
      watchFiles: this.run!.watchFiles.splice(0),
    };
  }

  loadFile({ path: given }: OnLoadArgs): OnLoadResult | undefined {
    const build = this.run?.build;
    if (!build) return { watchFiles: this.run?.watchFiles.splice(0) };
    const file = this.realPath(given);
    const loader = this.settings.loader?.[path.extname(file)] ?? (path.extname(file).replace(/^\.[cm]?/, '') as Loader);
    const stored = build.needsEdits(file) && /^[jt]sx?$/.test(loader) ? build.project.onDisk(file) : undefined;
    const code = stored?.encoding === 'utf8' ? build.edit(file, stored.text) : undefined;
    return code && { contents: withSourceMap(code, file), loader, watchFiles: [given] };
  }

  private async ask(...[specifier, importer, kind]: Parameters<AskBundler>): Promise<BundlerAnswer> {
    const options = { importer, namespace: 'file', resolveDir: path.dirname(importer), kind: IMPORT_KINDS[kind] };
    const { path: file, external, namespace, suffix } = await this.esbuild.resolve(specifier, options);
    if (external) return 'external';
    return namespace === 'file' && !suffix && isFile(file) ? { file: this.realPath(file) } : undefined;
  }

  private realPath(file: string): string {
    return this.settings.preserveSymlinks ? fs.realpathSync(file) : file;
  }
}

function entryFiles({ entryPoints, stdin }: BuildOptions, working: string): string[] | undefined {
  const names = Object.values(entryPoints ?? {}).map((entry: string | { in: string }) =>
    typeof entry === 'string' ? entry : entry.in,
  );
  const files = names.map(name => path.resolve(working, name));
  return !stdin && files.length > 0 && files.every(isFile) ? files : undefined;
}

/** esbuild takes a plugin's map from a comment. A file that is itself compiled has one already, to be chained. */
function withSourceMap(code: MagicString, file: string): string {
  const own = code.generateMap({ source: path.basename(file), includeContent: true, hires: 'boundary' }).toString();
  const earlier = findMapComment(code.original, file);
  const isBeside = earlier?.json && path.dirname(earlier.file ?? file) === path.dirname(file);
  return `${code.toString()}\n${inlineMapComment(isBeside ? remapping([own, earlier.json!], () => null).toString() : own)}`;
}
