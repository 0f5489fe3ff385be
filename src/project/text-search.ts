import type { Location } from '../model/location.js';
import type { Project } from './project.js';

const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * Looks for a tool's name in the sources, then for each of its fields after it, and gives the last place found.
 * This locates hand-written JSON Schema, which no registration call leads to.
 */
export function findInText(project: Project, [name = '', ...fields]: string[]): Location | undefined {
  const quoted = `(['"\`])${escape(name)}\\1`;
  for (const pattern of [`\\bname['"]?\\s*:\\s*${quoted}`, quoted, `(?<![\\w$])${escape(name)}\\s*:`]) {
    const expression = new RegExp(pattern);
    const file = project.sources.find(
      source => project.read(source).includes(name) && expression.test(project.read(source)),
    );
    if (!file) continue;
    const text = project.read(file);
    let position = text.search(expression);
    for (const field of fields) {
      const rest = text.slice(position + 1);
      const next = rest.search(new RegExp(`(?<![\\w$])${escape(field)}['"]?\\s*:`));
      const nextTool = rest.search(/\bname['"]?\s*:\s*['"`]/);
      if (next === -1 || (nextTool !== -1 && nextTool < next)) break;
      position += 1 + next;
    }
    const lines = text.slice(0, position).split('\n');
    return { file: project.relative(file), line: lines.length, column: lines.at(-1)!.length + 1 };
  }
  return undefined;
}
