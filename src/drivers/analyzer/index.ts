// A project that stays open, with unsaved texts laid over its files. The compiler is loaded on the first question.
import fs from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../../model/diagnostics.js';
import { UserError } from '../../model/errors.js';
import { relativePath } from '../../project/paths.js';
import { realFolder } from '../../project/project.js';
import type { AnalyzerOptions } from './options.js';
import type { OpenWorkspace } from './workspace.js';

export class OpenAnalyzer {
  private readonly root: string;
  private readonly options: AnalyzerOptions;
  private readonly unsaved = new Map<string, string>();
  private workspace: OpenWorkspace | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(options: AnalyzerOptions) {
    this.root = realFolder(options.root ?? '.');
    this.options = options;
  }

  /** Takes this text for the file's until further notice. With none, the file is read from disk again. */
  update(file: string, text?: string): void {
    if (text === undefined) this.unsaved.delete(this.pathOf(file));
    else this.unsaved.set(this.pathOf(file), text);
  }

  async diagnostics(file?: string): Promise<Diagnostic[]> {
    const focus = file === undefined ? undefined : this.pathOf(file);
    const name = focus && relativePath(this.root, focus);
    const all = await this.inTurn(workspace => workspace.diagnostics, focus);
    return structuredClone(all.filter(found => name === undefined || found.file === name));
  }

  /** The error of each file that does not parse, and whose last good text is used in its place. */
  syntaxErrors(): Promise<UserError[]> {
    return this.inTurn(workspace => workspace.syntaxErrors);
  }

  /** Ends its child processes, once the questions that were asked are answered. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.turn;
    this.workspace?.close();
  }

  /** An answer is about the texts as they were when it was asked for. */
  private inTurn<Answer>(read: (workspace: OpenWorkspace) => Answer, focus?: string): Promise<Answer> {
    if (this.isClosed) return Promise.reject(new UserError('This analyzer is closed.'));
    const texts = new Map(this.unsaved);
    const answer = this.turn.then(async () => {
      this.workspace ??= new (await import('./workspace.js')).OpenWorkspace(this.root, this.options);
      await this.workspace.refresh(texts, focus);
      return read(this.workspace);
    });
    this.turn = answer.catch(() => {});
    return answer;
  }

  private pathOf(file: string): string {
    return realPath(path.resolve(this.root, file));
  }
}

/** For a file that need not exist. */
export function realPath(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  const folder = path.dirname(file);
  return folder === file ? file : path.join(realPath(folder), path.basename(file));
}
