import { Project } from '../../project/project.js';
import { undo } from '../apply/undo.js';
import { type EntryFlags, openProjects } from '../cli/open-project.js';

/** For commands that write nothing. Where build output is all that a package has, it is read as it was before `apply`. */
export function openUnapplied(dir: string, flags: EntryFlags): Project[] {
  return openProjects(dir, flags).map(project => {
    const texts = project.graph.flatMap(file => {
      const undone = undo(project.read(file), project.relative(file));
      return undone ? [[file, undone.text] as const] : [];
    });
    return texts.length > 0 ? project.withTexts(new Map(texts)) : project;
  });
}

/** For a project whose code cannot be read, and whose entries can still be run. */
export function withoutSources({ root, config, workspace }: Project): Project {
  return new Project({ root, entries: config.entries }, []).draft({ workspace });
}
