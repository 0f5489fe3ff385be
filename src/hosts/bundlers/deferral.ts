// Decides which closed schemas stay unbuilt, and writes the two small modules that each edited file imports.
import path from 'node:path';
import type MagicString from 'magic-string';
import { schemaTable } from '../../compiler/5-emit/table.js';
import type { Compilation } from '../../compiler/index.js';
import type { Deferrable, LazyConstant } from '../../model/plan.js';
import { installedPackage } from '../../project/packages.js';
import type { Project } from '../../project/project.js';
import {
  builderName,
  buildOnFirstUse,
  deferSchemas,
  foreignConstants,
  readerName,
  siteName,
} from '../../rewrite/defer.js';

interface Deferred extends Deferrable {
  position: number;
  zodVersion: string;
}

/** Says whether the bundler takes a file as it is on disk, with this plugin's edits and no other's. */
export type IsAsRead = (file: string) => boolean;

export class Deferral {
  private readonly compilation: Compilation;
  private readonly byFile = new Map<string, Deferred[]>();
  /** For each file, its constants that are built on first use, and whether another file needs the builder. */
  private readonly constants = new Map<string, Map<LazyConstant, boolean>>();

  constructor(project: Project, compilation: Compilation, entryPoints: string[]) {
    this.compilation = compilation;
    const positions = new Map(
      schemaTable(compilation.catalog).map(([converter, print], index) => [`${converter}\n${print}`, index]),
    );
    const zodFolders = new Map<string, string | undefined>();
    const zodOf = (file: string): string | undefined => {
      if (!zodFolders.has(file)) zodFolders.set(file, installedPackage('zod', path.dirname(file))?.folder);
      return zodFolders.get(file);
    };
    for (const found of compilation.plan.deferrables) {
      const records = compilation.catalog.registrations
        .filter(({ site }) => site === found.site)
        .flatMap(({ schemas }) => schemas.filter(({ role }) => role === found.role));
      const candidates = new Set(
        records.map(({ converter, fingerprint, uncompiled }) =>
          uncompiled ? undefined : positions.get(`${converter}\n${fingerprint}`),
        ),
      );
      const [position] = candidates;
      const zodVersion = records[0]?.facts?.zodVersion;
      const canImport = project.format(found.file) === 'esm' || /\.tsx?$/.test(found.file);
      if (
        candidates.size !== 1 ||
        position === undefined ||
        !zodVersion ||
        !canImport ||
        zodOf(found.file) !== zodOf(found.zod.importer)
      )
        continue;
      // An entry point would show the builder among its exports.
      const mentions = found.mentions.filter(
        ({ constant }) => constant.file === found.file || !entryPoints.includes(constant.file),
      );
      this.add({ ...found, mentions, position, zodVersion });
    }
  }

  edit(code: MagicString, file: string): void {
    const deferred = this.byFile.get(file);
    if (deferred)
      deferSchemas(code, deferred, this.compilation.plan.files.find(plan => plan.file === file)!.startOfCode);
    for (const [constant, isExported] of this.constants.get(file) ?? []) buildOnFirstUse(code, constant, isExported);
  }

  /** The files that the deferred schemas of `file` read. */
  reads(file: string): string[] {
    return [...new Set(this.byFile.get(file)!.flatMap(({ reads }) => reads))];
  }

  /** The JSON is right only if every file that the schema reads reaches the bundle as it was evaluated. */
  sitesModule(file: string, isAsRead: IsAsRead): string {
    const deferred = this.byFile.get(file)!;
    const specifiers = [...new Set(deferred.map(({ zod }) => zod.specifier))];
    const samples = specifiers.map(
      (specifier, index) =>
        `import { string as string${index} } from '${specifier}';\nconst sample${index} = string${index}();`,
    );
    const sites = deferred.map(({ position, zod, zodVersion, reads }, index) => {
      const site = `aot.deferSite(${position}, sample${specifiers.indexOf(zod.specifier)}, '${zodVersion}')`;
      return `export const ${siteName(index)} = ${reads.every(isAsRead) ? site : '(receiver, method, build) => build()'};`;
    });
    return ["import { aot } from './schemas.js';", ...samples, ...sites].join('\n');
  }

  /** A constant in a file that this plugin did not edit has no builder, and is read as it was imported. */
  readersModule(file: string, isAsRead: IsAsRead): string {
    const deferred = this.byFile.get(file)!;
    const mentions = deferred.flatMap(site => site.mentions);
    const lines = foreignConstants(deferred).map((constant, index) => {
      if (isAsRead(constant.file))
        return `export { ${builderName(constant)} as ${readerName(index)} } from ${JSON.stringify(constant.file)};`;
      const { name, specifier } = mentions.find(mention => mention.constant === constant)!.imported!;
      return `import { ${name} as value${index} } from ${JSON.stringify(specifier)};\nexport function ${readerName(index)}() { return value${index}; }`;
    });
    return lines.join('\n');
  }

  private add(deferred: Deferred): void {
    if (!this.byFile.has(deferred.file)) this.byFile.set(deferred.file, []);
    this.byFile.get(deferred.file)!.push(deferred);
    for (const { constant } of deferred.mentions) {
      const own = this.constants.get(constant.file) ?? new Map<LazyConstant, boolean>();
      this.constants.set(constant.file, own.set(constant, own.get(constant) || constant.file !== deferred.file));
    }
  }
}
