// What is known about each file from that file and those that it imports. It outlives an edit that reaches none of them.
import type { Project } from '../project/project.js';
import { cached } from './cached.js';
import type { ts } from './typescript.js';

export interface FileMemo {
  source?: ts.SourceFile;
  /** By the node or the function that they are about. */
  answers: Map<unknown, unknown>;
}

export class FileMemos {
  private readonly byFile = new Map<string, FileMemo>();
  private settings: string | undefined;
  /** For each file, its text and where its imports lead. */
  private versions = new Map<string, { text: string; targets: string }>();

  of(file: string): FileMemo {
    return cached(this.byFile, file, () => ({ answers: new Map() }));
  }

  /** The memos that still hold for the project as it is now. None does once `settings` differ. */
  carriedTo(project: Project, settings: string): FileMemos {
    const next = new FileMemos();
    next.settings = settings;
    for (const file of project.graph) {
      const targets = project.specifiers(file).map(specifier => project.resolve(specifier, file));
      next.versions.set(file, { text: project.read(file), targets: JSON.stringify(targets) });
    }
    if (settings !== this.settings) return next;

    const isSame = (file: string, key: 'text' | 'targets'): boolean =>
      this.versions.get(file)?.[key] === next.versions.get(file)![key];
    const stale = project.importing(project.graph.filter(file => !isSame(file, 'text') || !isSame(file, 'targets')));
    for (const [file, memo] of this.byFile) {
      if (!next.versions.has(file) || !isSame(file, 'text')) continue;
      next.byFile.set(file, stale.has(file) ? { source: memo.source, answers: new Map() } : memo);
    }
    return next;
  }
}
