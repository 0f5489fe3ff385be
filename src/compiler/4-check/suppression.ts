import path from 'node:path';
import type { Location } from '../../model/location.js';
import { isFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';

const DIRECTIVE = /\/[/*]\s*mcp-aot-disable-next-line\b(.*?)(?:\s--|\*\/|$)/;

/** Tells whether the line above a place turns a rule off. A directive that names no rule turns off all of them. */
export function suppression(project: Project): (rule: string, location: Location) => boolean {
  const files = new Map<string, string[]>();
  return (rule, { file, line }) => {
    if (!files.has(file)) {
      const absolute = path.resolve(project.root, file);
      files.set(file, isFile(absolute) ? project.read(absolute).split(/\r\n|[\n\r\u2028\u2029]/) : []);
    }
    const lines = files.get(file)!;
    // A registration is located at its method, which a formatter may have put on the line after its receiver.
    const above = /^\s*\./.test(lines[line - 1] ?? '') ? [line - 2, line - 3] : [line - 2];
    return above.some(index => {
      const named = DIRECTIVE.exec(lines[index] ?? '')?.[1]
        ?.split(/[\s,]+/)
        .filter(Boolean);
      return named !== undefined && (named.length === 0 || named.includes(rule));
    });
  };
}
