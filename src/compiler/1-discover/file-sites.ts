// Some frameworks take each file of a folder for a tool, and read its exports.
import path from 'node:path';
import type { Folder } from '../../adapters/adapter.js';
import { FORMS } from '../../adapters/index.js';
import { initializerOf, type Program } from '../../program/program.js';
import { keyText, literalText, propertyValue, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { readJsonFile } from '../../project/json-file.js';
import { isFile, isInside, isSourceFile, relativePath } from '../../project/paths.js';
import { type ServerSite, serverSite, usedAdapters } from './sites.js';

const CONFIG_EXTENSIONS = ['ts', 'js', 'mjs', 'json'];

export function fileSites(program: Program, files: string[]): ServerSite[] {
  return FORMS.flatMap(known => {
    const { folder } = known.form;
    const config = folder && configOf(program, folder);
    const root = folder && (config ?? usedAdapters(program).has(known.adapter)) && folderOf(program, folder);
    if (!root) return [];
    const isSite = (file: string): boolean =>
      isInside(root, file) && folder.files.test(relativePath(root, file)) && !!program.exported(file, 'default');
    const candidates = new Set(config && isSourceFile(config) ? [...files, config] : files);
    return [...candidates].filter(isSite).map(file => serverSite(known, program.source(file), []));
  });
}

/** With forward slashes. */
export function pathInFolder(program: Program, folder: Folder, file: string): string {
  return relativePath(folderOf(program, folder)!, file);
}

function configOf({ project }: Program, { configFile }: Folder): string | undefined {
  const endings = configFile ? CONFIG_EXTENSIONS : [];
  return endings.map(ending => path.join(project.root, `${configFile}.${ending}`)).find(isFile);
}

function folderOf(program: Program, folder: Folder): string | undefined {
  const file = configOf(program, folder);
  const relative = folder.path(file && readConfig(program, file));
  return relative === undefined ? undefined : path.resolve(program.project.root, relative);
}

function readConfig(program: Program, file: string): unknown {
  if (!isSourceFile(file)) return readJsonFile(file, program.project.relative(file));
  const exported = program.exported(file, 'default');
  return exported?.kind === 'declared' && literalParts(program, initializerOf(exported.node));
}

/** The strings and booleans that an expression spells out, in their objects. */
function literalParts(program: Program, expression: ts.Expression | undefined, depth = 0): unknown {
  const node = expression && depth < 8 && unwrap(expression);
  if (!node) return undefined;
  const inner = (part: ts.Expression | undefined): unknown => literalParts(program, part, depth + 1);
  const declaration = program.declarationOf(node);
  if (declaration) return inner(initializerOf(declaration));
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword)
    return node.kind === ts.SyntaxKind.TrueKeyword;
  if (!ts.isObjectLiteralExpression(node)) return literalText(node);
  return Object.fromEntries(node.properties.map(part => [keyText(part.name) ?? '', inner(propertyValue(part))]));
}
