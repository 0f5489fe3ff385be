// The findings for the text that ESLint is linting. Every other file is read as it is saved.
import path from 'node:path';
import type { Diagnostic } from '../../model/diagnostics.js';
import { UserError } from '../../model/errors.js';
import { cached } from '../../program/cached.js';
import { readBaseline } from '../../project/baseline.js';
import { CONFIG_FILE } from '../../project/config.js';
import { sortFindings } from '../../project/known-findings.js';
import { packageFolders } from '../../project/packages.js';
import { findUp, isInside, relativePath } from '../../project/paths.js';
import { readTextFile } from '../../project/text-file.js';
import { workspaceAround } from '../../project/workspace.js';
import { OpenAnalyzer, realPath } from '../analyzer/index.js';

export interface Question {
  cwd: string;
  file: string;
  /** Without a byte order mark. */
  text: string;
  root?: string;
  runEntries: boolean;
}

export interface Answer {
  /** Each fix edits this file alone. */
  diagnostics: Diagnostic[];
  failure?: { message: string; line: number };
}

/** One analysis, which answers for each of many files as ESLint goes through them. */
interface Pass {
  diagnostics: Diagnostic[];
  failure?: UserError;
  linted: Set<string>;
  expires: number;
}

/** The disk is read again for a file that is linted twice, and else at most so often as costs this share of the time. */
const READING_SHARE = 1 / 5;

const roots = new Map<string, string>();
const projects = new Map<string, LintedProject>();

export function answer({ cwd, file: given, text, root: named, runEntries }: Question): Promise<Answer> {
  const file = realPath(given);
  const root =
    named === undefined
      ? cached(roots, `${cwd}\n${path.dirname(file)}`, () => rootFor(file, realPath(cwd)))
      : realPath(path.resolve(cwd, named));
  return cached(projects, `${root}\n${runEntries}`, () => new LintedProject(root, runEntries)).answer(file, text);
}

/** The file's package, or its workspace where ESLint runs at the root of that, as `check` then would. */
function rootFor(file: string, cwd: string): string {
  const owner = packageFolders()(file) ?? cwd;
  const config = findUp(path.dirname(file), [CONFIG_FILE]);
  if (config && path.dirname(config) !== owner && isInside(owner, config)) return path.dirname(config);
  return workspaceAround(owner)?.root === cwd ? cwd : owner;
}

class LintedProject {
  private readonly root: string;
  private readonly runEntries: boolean;
  private analyzer: OpenAnalyzer | undefined;
  private saved: Pass | undefined;

  constructor(root: string, runEntries: boolean) {
    this.root = root;
    this.runEntries = runEntries;
  }

  async answer(file: string, text: string): Promise<Answer> {
    const pass = readTextFile(file)?.text === text ? await this.passOfSaved(file) : await this.analyze({ file, text });
    const name = relativePath(this.root, file);
    const failure = failureIn(name, pass);
    pass.linted.add(file);
    const withOwnFix = (found: Diagnostic): Diagnostic =>
      found.fix?.edits.every(edit => edit.file === name) ? found : { ...found, fix: undefined };
    return { diagnostics: pass.diagnostics.filter(found => found.file === name).map(withOwnFix), failure };
  }

  private async passOfSaved(file: string): Promise<Pass> {
    const { saved } = this;
    return saved && !saved.linted.has(file) && performance.now() < saved.expires
      ? saved
      : (this.saved = await this.analyze());
  }

  private async analyze(unsaved?: { file: string; text: string }): Promise<Pass> {
    const start = performance.now();
    const pass: Pass = { diagnostics: [], linted: new Set(), expires: 0 };
    try {
      this.analyzer ??= new OpenAnalyzer({ root: this.root, runEntries: this.runEntries, provesFixes: true });
      if (unsaved) this.analyzer.update(unsaved.file, unsaved.text);
      const { fresh } = sortFindings(await this.analyzer.diagnostics(unsaved?.file), readBaseline(this.root).findings);
      // ESLint has no level below a warning.
      pass.diagnostics = fresh.filter(({ severity }) => severity !== 'info');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      pass.failure = error;
    } finally {
      if (unsaved) this.analyzer?.update(unsaved.file);
    }
    // A failure is often quick, and should not be told again for each file.
    const lifetime = Math.max((performance.now() - start) / READING_SHARE, pass.failure ? 5000 : 0);
    return { ...pass, expires: start + lifetime };
  }
}

/** A failure is shown at its place, and in the first file of a pass, which may be the only one. */
function failureIn(name: string, { failure, linted }: Pass): Answer['failure'] {
  const { place, text } = failure?.located ?? {};
  if (text && place?.file === name) return { message: text, line: place.line };
  return failure && linted.size === 0 ? { message: failure.message, line: 1 } : undefined;
}
