// Skips a `generate` when nothing that the last one read has changed. Entries may read anything, so they always run.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { SDK_PACKAGES } from '../../adapters/index.js';
import type { PackageAnalyzer } from '../../compiler/index.js';
import type { Catalog } from '../../model/catalog.js';
import { type CompileResult, publicPart, type RunOptions } from '../../model/result.js';
import { cacheFolder } from '../../project/cache-folder.js';
import { CONFIG_FILE } from '../../project/config.js';
import { toolConfigs } from '../../project/generated/tool-configs.js';
import { hasDependents } from '../../project/workspace.js';
import { isGeneratedText } from '../../project/generated/names.js';
import { installedPackage, isKnownLibrary, packageFolders } from '../../project/packages.js';
import { ownFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';

interface Stored {
  digest: string;
  /** Files that were read although they are not sources, such as imported JSON. */
  files: string[];
  /** Folders from which a library was resolved. */
  folders: string[];
  result: CompileResult;
}

const LIBRARIES = [...Object.values(SDK_PACKAGES), '@modelcontextprotocol/core', 'zod', 'zod-to-json-schema'];

export async function compileCached(
  project: Project,
  options: RunOptions,
  analyzer?: PackageAnalyzer,
): Promise<CompileResult> {
  const file = cacheFile(project.root);
  const stored = file && readStored(file);
  if (stored && stored.digest === digestOf(project, options, stored)) return stored.result;

  const { compilePackage } = await import('../../compiler/workspace.js');
  const result = await compilePackage(project, options, analyzer);
  if (file && readsOnlySources(result.catalog)) {
    const importers = result.facts.sites.map(site => path.dirname(site.file));
    const loaded = Object.values(result.catalog.packages ?? {})
      .filter(name => path.isAbsolute(name))
      .map(name => path.dirname(name));
    const inputs = {
      files: [
        ...[...project.stored].filter(([, { text }]) => !isGeneratedText(text)).map(([name]) => name),
        ...linkedSettings(project),
      ],
      folders: [...new Set([project.root, ...importers, ...loaded])],
    };
    writeStored(file, { ...inputs, digest: digestOf(project, options, inputs), result: publicPart(result) });
  }
  return result;
}

/** An entry, or a package such as `node:fs`, may read anything. */
function readsOnlySources({ packages }: Catalog): boolean {
  return !!packages && Object.keys(packages).every(name => isKnownLibrary(name) || /^(node:)?path$/.test(name));
}

/** A guest takes settings from the package that builds its server. */
function linkedSettings({ sources, root }: Project): string[] {
  const folders = new Set(sources.map(packageFolders()));
  return [...folders].flatMap(folder => (folder && folder !== root ? [path.join(folder, CONFIG_FILE)] : []));
}

function digestOf(
  project: Project,
  { strict }: RunOptions,
  { files, folders }: Pick<Stored, 'files' | 'folders'>,
): string {
  const hash = createHash('sha256');
  const add = (value: unknown): unknown => hash.update(`${JSON.stringify(value)}\n`);
  add([process.version, strict, project.config, project.tsconfig?.options, project.outDir, project.sources]);
  add([project.editable, toolConfigs(project), hasDependents(project.root)]);
  add([readTextFile(path.join(project.root, 'package.json'))]);
  for (const source of project.graph) {
    const targets = project.specifiers(source).map(specifier => project.resolve(specifier, source));
    add([source, project.format(source), targets]);
  }
  for (const name of files) add((project.stored.get(name) ?? readTextFile(name))?.text);

  const installed = folders.flatMap(folder => LIBRARIES.map(name => installedPackage(name, folder)?.folder));
  add(installed);
  // Sizes and times of every file, so that a patched library is noticed as well as an upgraded one.
  for (const folder of new Set([...installed, ownFile('dist')])) if (folder) add(stamps(folder));
  return hash.digest('hex');
}

function stamps(folder: string): number[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap(entry => {
    const file = `${folder}${path.sep}${entry.name}`;
    if (entry.isDirectory()) return /^(node_modules|src|examples|locales)$/.test(entry.name) ? [] : stamps(file);
    if (!/\.([cm]?js|json|txt)$/.test(entry.name)) return [];
    const { size, mtimeMs, ctimeMs } = fs.statSync(file);
    return [size, mtimeMs, ctimeMs];
  });
}

function cacheFile(root: string): string | undefined {
  const folder = cacheFolder();
  return folder && path.join(folder, `${createHash('sha256').update(root).digest('hex')}.json`);
}

function readStored(file: string): Stored | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) as Stored;
  } catch {
    return undefined;
  }
}

function writeStored(file: string, stored: Stored): void {
  try {
    fs.writeFileSync(file, JSON.stringify(stored));
  } catch {
    // Without it, the next run is only slower.
  }
}
