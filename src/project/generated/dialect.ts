// The dialect of the generated modules, which must suit the files that import them.
import path from 'node:path';
import type { FileWiring, Wiring } from '../../model/wiring.js';
import type { ModuleFormat } from '../packages.js';
import { findUp, isTypeScript, relativePath } from '../paths.js';
import type { Project } from '../project.js';
import { readTextFile } from '../text-file.js';

export interface Dialect {
  /** Of the files on disk, such as `.ts`. */
  extension: string;
  isTypeScript: boolean;
  syntax: ModuleFormat;
  /** Of import specifiers: `.js`, `.ts`, or nothing. */
  suffix: string;
}

function kindOf(project: Project, file: string): Omit<Dialect, 'suffix'> & { format: ModuleFormat } {
  const typed = isTypeScript(file);
  const format = project.format(file);
  return {
    extension: path.extname(file).replace(/x$/, ''),
    isTypeScript: typed,
    syntax: typed ? 'esm' : format,
    format,
  };
}

/** The dialect of most of the importing files. */
export function dialectFor(project: Project, wiring: Wiring): Dialect {
  // Files that import the folder already must go on working.
  const wired = wiring.files.filter(({ connections }) => connections.some(({ isWired }) => isWired));
  const importers = (wired.length > 0 ? wired : wiring.files).map(({ file }) => file);
  const candidates = importers.length > 0 ? importers : project.editable.slice(0, 50);
  const kinds = candidates.map(file => ({ ...kindOf(project, file), file }));
  const votes = (kind: (typeof kinds)[number]): number =>
    kinds.filter(other => other.extension === kind.extension).length;
  const [winner] = kinds.toSorted((a, b) => votes(b) - votes(a));
  if (!winner) return { extension: '.js', isTypeScript: false, syntax: 'esm', suffix: '.js' };
  const { extension, syntax, file } = winner;
  return { extension, isTypeScript: winner.isTypeScript, syntax, suffix: chooseSuffix(project, file, extension) };
}

/** Whether a file can import the generated modules and get the same build of the SDK as before. */
export function canImport(project: Project, dialect: Dialect, importer: FileWiring): boolean {
  const own = kindOf(project, importer.file);
  const generated = path.join(project.outDir, `server${dialect.extension}`);
  const format = dialect.isTypeScript ? project.format(generated) : dialect.syntax;
  const mixesLanguages = own.isTypeScript !== dialect.isTypeScript && !project.tsconfig?.options.allowJs;
  return own.format === format && !mixesLanguages && !(importer.usesRequire && own.format === 'esm');
}

function chooseSuffix(project: Project, importer: string, extension: string): string {
  const compiled = extension.replace('ts', 'js');
  for (const file of [importer, ...project.editable]) {
    for (const specifier of project.specifiers(file).filter(text => text.startsWith('.'))) {
      const target = project.resolve(specifier, file);
      const isCode = target.kind === 'generated' || (target.kind === 'source' && /\.[cm]?[jt]sx?$/.test(target.file));
      if (!isCode) continue;
      if (/\.[cm]?tsx?$/.test(specifier)) return extension;
      if (!/\.[cm]?jsx?$/.test(specifier)) return extension.length === 3 ? '' : compiled;
      // A `.js` that really is one says nothing about how TypeScript files are imported.
      if (target.kind === 'generated' || isTypeScript(target.file) === isTypeScript(importer)) return compiled;
    }
  }
  const options = project.tsconfig?.options ?? {};
  const manifest = findUp(project.root, ['package.json']);
  const runsTypeScript = /\bnode\s[^"&|]*\.[cm]?ts\b/.test((manifest && readTextFile(manifest)?.text) ?? '');
  if (options.allowImportingTsExtensions || options.rewriteRelativeImportExtensions) return extension;
  if (runsTypeScript && !project.tsconfig) return extension;
  const isBundled = options.moduleResolution?.toLowerCase() === 'bundler' && options.noEmit;
  return isBundled && extension.length === 3 ? '' : compiled;
}

export function specifierFor(project: Project, suffix: string, importer: string, name: string): string {
  const relative = relativePath(path.dirname(importer), path.join(project.outDir, name + suffix));
  return relative.startsWith('../') ? relative : `./${relative}`;
}
