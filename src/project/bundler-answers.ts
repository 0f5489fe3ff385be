// What a bundler said about a project's imports. Its aliases, conditions and plugins are known to it alone.
import path from 'node:path';
import { isDependency } from './paths.js';
import { isLibraryFile, type Target } from './resolve.js';

/** `external` is a module that the bundle loads at run time. Undefined is an import that no plain file answers. */
export type BundlerAnswer = { file: string } | 'external' | undefined;

export type AskBundler = (
  specifier: string,
  importer: string,
  kind: 'static' | 'require' | 'dynamic',
) => Promise<BundlerAnswer>;

export class BundlerAnswers {
  private readonly byImporter = new Map<string, BundlerAnswer>();
  private readonly files = new Map<string, string>();

  add(specifier: string, importer: string, answer: BundlerAnswer): void {
    this.byImporter.set(`${importer}\n${specifier}`, answer);
    if (typeof answer === 'object' && !this.files.has(specifier)) this.files.set(specifier, answer.file);
  }

  /** Undefined if the bundler was not asked, as for an import of types. */
  target(specifier: string, importer: string): Target | undefined {
    const key = `${importer}\n${specifier}`;
    if (!this.byImporter.has(key)) return undefined;
    const answer = this.byImporter.get(key);
    const isPath = specifier.startsWith('.') || path.isAbsolute(specifier);
    if (typeof answer !== 'object') return answer === 'external' && !isPath ? { kind: 'package' } : { kind: 'missing' };
    const isPackage = !isPath && (isDependency(answer.file) || isLibraryFile(specifier, answer.file));
    return isPackage ? { kind: 'package' } : { kind: 'source', file: answer.file };
  }

  /** The file behind a package specifier. An importer that does not name the package gets what the others got. */
  packageFile(specifier: string, importer: string): string | undefined {
    const key = `${importer}\n${specifier}`;
    const answer = this.byImporter.get(key);
    if (typeof answer === 'object') return answer.file;
    return this.byImporter.has(key) ? undefined : this.files.get(specifier);
  }
}
