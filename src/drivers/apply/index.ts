// Works out everything that `apply` would write into a build's output, and writes nothing.
import fs from 'node:fs';
import path from 'node:path';
import MagicString from 'magic-string';
import { type Compilation, PackageAnalyzer } from '../../compiler/index.js';
import { UserError } from '../../model/errors.js';
import { type CompileResult, hasFailed, type RunOptions } from '../../model/result.js';
import { moduleText } from '../../project/generated/module-text.js';
import { FOLDER_NAME, isGeneratedText, MODULES } from '../../project/generated/names.js';
import type { ModuleFormat } from '../../project/packages.js';
import { relativePath } from '../../project/paths.js';
import type { ProjectOptions } from '../../project/config.js';
import { Project } from '../../project/project.js';
import { readTextFile, type TextFile } from '../../project/text-file.js';
import type { FileChange } from '../../project/write-files.js';
import { rewriteFile } from '../../rewrite/index.js';
import { holdsSdk } from './bundled-sdk.js';
import { atSources } from './findings.js';
import { OutputFile } from './output-file.js';
import { silencedInSources } from './silenced.js';

export interface ApplyPlan {
  project: Project;
  /** Its places are those of the sources, wherever a source map leads there. */
  result: CompileResult;
  /** The generated files come first, so that no file ever imports one that is not there. */
  changes: FileChange[];
  /** Bundles that hold the SDK itself, and were left alone. */
  bundles: string[];
}

export const USE_A_PLUGIN =
  'holds a copy of the MCP SDK, so there is no import of it to redirect. Use the plugin for your bundler instead: mcp-aot/esbuild, mcp-aot/rollup or mcp-aot/vite.';

export async function planApply(
  settings: ProjectOptions & { root: string },
  folder: string,
  options: RunOptions,
): Promise<ApplyPlan> {
  const label = (file: string): string => relativePath(settings.root, file);
  const found = javaScriptIn(folder).map(file => new OutputFile(file, label(file)));
  // After `init`, the build has copied a generated folder here, which the other files import.
  const copied = found.find(({ file, code }) => isGeneratedText(code) && path.parse(file).name === MODULES.schemas);
  const outDir = copied ? path.dirname(copied.file) : path.join(folder, FOLDER_NAME);
  const generated = found.filter(({ file, code }) => path.dirname(file) === outDir && isGeneratedText(code));
  const bundles = found.filter(({ file, code }) => holdsSdk(file, code, label(file)));
  const files = found.filter(file => !generated.includes(file) && !bundles.includes(file));
  if (found.length === 0)
    throw new UserError(
      `${label(folder) || '.'}: holds no JavaScript. Run "apply" after the build, on its output folder.`,
    );

  const project = new Project(settings, {
    files: files.map(({ file }) => file),
    outDir,
    texts: new Map(files.map(({ file, code, stored }) => [file, { ...stored, text: code }])),
  });
  // An entry runs the files on disk, unless they are among these.
  for (const { file, code } of files.filter(({ wasEdited }) => wasEdited)) project.edited.set(file, code);
  const compilation = await new PackageAnalyzer().compile(project, {
    ...options,
    assumeWired: true,
    defers: true,
    command: `apply ${label(folder)}`,
  });
  if (compilation.whyEmpty && bundles[0]) throw new UserError(`${label(bundles[0].file)}: ${USE_A_PLUGIN}`);

  const result = await atSources(compilation, project, files, () => silencedInSources(settings, folder, options));
  const changes = hasFailed(result) ? [] : changesOf(project, compilation, files, generated, folder);
  return { project, result, changes, bundles: bundles.map(({ file }) => label(file)) };
}

/** Links are not followed, so nothing outside the folder can be written. */
export function javaScriptIn(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap(entry => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' || entry.name === '.git' ? [] : javaScriptIn(file);
    return entry.isFile() && /\.[cm]?js$/.test(entry.name) ? [file] : [];
  });
}

function changesOf(
  project: Project,
  { plan, facts, modules }: Compilation,
  files: OutputFile[],
  generated: OutputFile[],
  folder: string,
): FileChange[] {
  // Node reads `.js` by the nearest package.json, so only one of the two formats can have that ending.
  const native = project.format(path.join(project.outDir, 'any.js'));
  const suffixOf = (format: ModuleFormat): string => (format === native ? '.js' : format === 'esm' ? '.mjs' : '.cjs');
  const plans = new Map(plan.files.map(own => [own.file, own]));
  const edits = files.flatMap(file => {
    const own = plans.get(file.file);
    const code = own
      ? rewriteFile(project, facts.names, own, suffixOf(project.format(file.file)))
      : new MagicString(file.code);
    return file.changes(code, folder);
  });
  const texts = new Map<string, string>();
  for (const syntax of new Set(plan.files.map(({ file }) => project.format(file)))) {
    const suffix = suffixOf(syntax);
    for (const [name, spec] of Object.entries(modules))
      texts.set(
        path.join(project.outDir, name + suffix),
        moduleText(spec, { extension: suffix, suffix, syntax, isTypeScript: false }),
      );
  }
  const written = [...texts].map(([file, after]) => ({ file, before: ownText(project, file), after }));
  const stale = generated
    .filter(({ file }) => !texts.has(file))
    .map(({ file }) => ({ file, before: readTextFile(file) }));
  return [...written.filter(({ before, after }) => before?.text !== after), ...edits, ...stale];
}

function ownText(project: Project, file: string): TextFile | undefined {
  const stored = readTextFile(file);
  if (stored && !isGeneratedText(stored.text))
    throw new UserError(`${project.relative(file)}: was not written by mcp-aot, and is in the way.`);
  return stored;
}
