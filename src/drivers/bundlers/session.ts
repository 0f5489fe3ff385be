// One plugin's runs of the pipeline, across the rebuilds of a watcher. The compiler is loaded on the first.
import fs from 'node:fs';
import path from 'node:path';
import { REPLACED } from '../../adapters/index.js';
import type { PackageAnalyzer } from '../../compiler/index.js';
import { type Place, UserError } from '../../model/errors.js';
import type { Location } from '../../model/location.js';
import type { AskBundler } from '../../project/bundler-answers.js';
import { CONFIG_FILE } from '../../project/config.js';
import { isSourceFile } from '../../project/paths.js';
import { Project } from '../../project/project.js';
import { plain } from '../../report/terminal.js';
import type { PluginBuild } from './build.js';
import type { Options } from './options.js';

export const PLUGIN_NAME = 'mcp-aot';

/** The specifiers that a plugin may have to answer. Most imports then never reach its code. */
export const MAY_BE_OURS = new RegExp(
  `modelcontextprotocol|json-schema|(^|/)(server(-v[12])?|limits|precompile|schemas|runtime|${Object.keys(REPLACED).join('|')})(\\.\\w+)?$`,
);

/** What only the bundler knows. */
export interface Bundle {
  /** The folder from which a relative `root` starts. */
  working: string;
  /** Undefined unless every entry point is a plain file. */
  entries: string[] | undefined;
  resolve: AskBundler;
  /** Whether every source is sure to reach the bundle with this plugin's edits and no other's. */
  editsEveryFile: boolean;
}

export interface Message {
  /** Free of control characters. */
  text: string;
  /** The file is absolute, and lines and columns start at 1. */
  place?: Location;
}

export interface Run {
  /** Absent after an error. */
  build?: PluginBuild;
  errors: Message[];
  warnings: Message[];
  /** Every file whose change could change the result. */
  watchFiles: string[];
}

export class Session {
  private readonly options: Options;
  private analyzer: PackageAnalyzer | undefined;

  constructor(options: Options) {
    this.options = options;
  }

  async run({ working, entries, resolve, editsEveryFile }: Bundle): Promise<Run> {
    const { strict, root: given = '.', ...config } = this.options;
    const root = path.resolve(working, given);
    const placed = (place: Place): Location => ({ column: 1, ...place, file: path.resolve(root, place.file) });
    let project: Project | undefined;
    const watchFiles = (): string[] =>
      [CONFIG_FILE, 'tsconfig.json', 'package.json']
        .map(name => path.join(root, name))
        .concat([...(project?.stored.keys() ?? [])]);
    try {
      project = new Project({ ...config, root }, entries?.map(file => fs.realpathSync(file)).filter(isSourceFile));
      await project.resolveWith(resolve);
      const [{ PluginBuild }, { PackageAnalyzer }] = await Promise.all([
        import('./build.js'),
        import('../../compiler/index.js'),
      ]);
      const lazyConstants = editsEveryFile ? 'any-file' : 'own-file';
      const build = await PluginBuild.start((this.analyzer ??= new PackageAnalyzer()), project, {
        strict,
        lazyConstants,
      });
      const { diagnostics, whyEmpty } = build.compilation;
      // A bundler has no level below a warning, so `not-compiled` is one. The config can turn it off.
      const messages = (isError: boolean): Message[] =>
        diagnostics
          .filter(({ severity }) => (severity === 'error') === isError)
          .map(({ message, rule, file, line, column }) => ({
            text: plain(`${message} (${rule})`),
            place: placed({ file, line, column }),
          }));
      const errors = messages(true);
      const warnings = [...messages(false), ...(whyEmpty ? [{ text: plain(whyEmpty) }] : [])];
      return { build: errors.length === 0 ? build : undefined, errors, warnings, watchFiles: watchFiles() };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const { located, message } = error;
      const text = (located?.text ?? message).split('\n').map(plain).join('\n');
      return { errors: [{ text, place: located && placed(located.place) }], warnings: [], watchFiles: watchFiles() };
    }
  }
}
