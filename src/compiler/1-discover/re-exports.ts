// Two `export *` that give one name must lead to the same declaration, so a library's re-exports move together.
import { isKnownExport, replacedBy } from '../../adapters/index.js';
import { exportsOf } from '../../program/exports.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { ts } from '../../program/typescript.js';

/** The file's imports through which it passes on an export that the generated folder replaces. */
export function reExportsIn(program: Program, source: ts.SourceFile): PackageMeaning[] {
  const direct = source.statements.filter(ts.isExportDeclaration).flatMap(({ moduleSpecifier, exportClause }) => {
    const module = moduleSpecifier && program.module(moduleSpecifier);
    if (module?.kind !== 'package' || (exportClause && !ts.isNamedExports(exportClause))) return [];
    const names = exportClause?.elements.map(({ name, propertyName = name }) => propertyName.text);
    return isReplaced(module.specifier, names) ? [module] : [];
  });
  const imported = [...exportsOf(source).named.values()].flatMap(entry => {
    const meaning = entry.kind === 'alias' ? program.packageOf(entry.node) : undefined;
    return meaning && isReplaced(meaning.specifier, meaning.path) ? [meaning] : [];
  });
  return [...direct, ...imported];
}

/** Without names, all of the module's exports are meant. */
function isReplaced(specifier: string, names: string[] | undefined): boolean {
  return !!replacedBy(specifier) && (!names || names.some(name => isKnownExport(specifier, name)));
}
