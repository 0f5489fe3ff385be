// Runs one of the codemod's edits on a single file, for jscodeshift.
import fs from 'node:fs';
import path from 'node:path';
import { WORTH_PARSING } from '../../compiler/1-discover/sites.js';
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

/** A project that has been read for one file of a run, and serves for its other files. */
interface Session {
  project: Project;
  known: Set<string>;
  /** A run asks for each file once. A file that comes again belongs to a later run, and anything may have changed. */
  asked: Set<string>;
  /** The texts of all files, edited. They are worked out when a second file is asked for. */
  results?: Project;
}

type Edit = (project: Project, files: string[]) => unknown;

/** The last session of each edit. Reading the project anew for each of its files would take quadratic time. */
const sessions = new Map<Edit, Session & { key: string }>();

function transform({ path: given, source }: FileInfo, { outDir }: TransformOptions, edit: Edit): string {
  const named = path.resolve(given ?? 'input.ts');
  const file = isFile(named) ? fs.realpathSync(named) : named;
  const root = path.dirname(findUp(path.dirname(file), ['package.json']) ?? path.resolve('package.json'));
  const key = JSON.stringify([root, outDir]);
  const session = sessions.get(edit);
  if (session?.key === key && continues(session, file, source)) {
    session.asked.add(file);
    session.results ??= edited(session.project, session.project.editable, edit);
    return session.results.read(file);
  }
  // What an exported constant or function meets elsewhere can be proven only with the files that import it.
  const project = new Project({ root, outDir }, isFile(file) ? undefined : []).withSource(file, source);
  sessions.set(edit, { key, project, known: new Set(project.editable), asked: new Set([file]) });
  return edited(project, [file], edit).read(file);
}

function continues({ project, known, asked }: Session, file: string, source: string): boolean {
  return known.has(file) && !asked.has(file) && project.read(file) === source;
}

function edited(project: Project, files: string[], edit: Edit): Project {
  const draft = project.draft();
  edit(draft, files);
  return draft;
}

export function hoistSchemas(file: FileInfo, _api?: unknown, options: TransformOptions = {}): string {
  return WORTH_PARSING.test(file.source) || file.source.includes('zod')
    ? transform(file, options, hoistSources)
    : file.source;
}

export function rewriteImports(file: FileInfo, _api?: unknown, options: TransformOptions = {}): string {
  // `init` passes over the same files.
  return WORTH_PARSING.test(file.source) ? transform(file, options, wireSources) : file.source;
}
