// Runs one of the codemod's edits on a single file, for jscodeshift.
import fs from 'node:fs';
import path from 'node:path';
import { findUp, isFile } from '../../project/paths.js';
import { Project } from '../../project/project.js';
import { hoistSources, wireSources } from './source-edits.js';

export interface FileInfo {
  path?: string;
  source: string;
}

export interface TransformOptions {
  outDir?: string;
}

function transform(
  { path: given, source }: FileInfo,
  { outDir }: TransformOptions,
  edit: (project: Project, files: string[]) => unknown,
): string {
  const named = path.resolve(given ?? 'input.ts');
  const file = isFile(named) ? fs.realpathSync(named) : named;
  const root = path.dirname(findUp(path.dirname(file), ['package.json']) ?? path.resolve('package.json'));
  // What an exported constant or function meets elsewhere can be proven only with the files that import it.
  const project = new Project({ root, outDir }, isFile(file) ? undefined : []).withSource(file, source);
  edit(project, [file]);
  return project.read(file);
}

export function hoistSchemas(file: FileInfo, _api?: unknown, options: TransformOptions = {}): string {
  return /register(Tool|Prompt)|\.\s*(tool|prompt)\b|\bzod\b/.test(file.source)
    ? transform(file, options, hoistSources)
    : file.source;
}

export function rewriteImports(file: FileInfo, _api?: unknown, options: TransformOptions = {}): string {
  return /@modelcontextprotocol|to-?json-?schema|mcp-(handler|adapter)/i.test(file.source)
    ? transform(file, options, wireSources)
    : file.source;
}
