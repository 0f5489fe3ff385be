// Reads the comments that turn rules off, and keeps track of what each has silenced.
import path from 'node:path';
import type { Location, Range } from '../../model/location.js';
import { cached } from '../../program/cached.js';
import { parseSource } from '../../program/parse.js';
import { ts } from '../../program/typescript.js';
import { isSourceFile } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { nodeAround, rangeIn } from './source/ranges.js';

const MARKER = 'mcp-aot-disable-next-line';
const DIRECTIVE = new RegExp(String.raw`^/[/*]\s*${MARKER}\b(.*?)(?:\s--|\*/|$)`, 'm');

export interface Directive {
  range: Range;
  /** The rules that it names. With none, it turns off all of them. */
  names: string[];
  /** The rules of which it has silenced a finding. */
  silenced: Set<string>;
}

/** Tells whether the line above a place turns a rule off. */
export function suppression(project: Project): (rule: string, location: Location) => boolean {
  const directives = new Directives(project);
  return (rule, location) => directives.silences(rule, location);
}

export class Directives {
  private readonly project: Project;
  private readonly byFile = new Map<string, Map<number, Directive>>();

  constructor(project: Project) {
    this.project = project;
  }

  /** `file` is absolute. */
  in(file: string): Directive[] {
    return [...this.byLine(this.project.relative(file)).values()];
  }

  silences(rule: string, { file, line }: Location): boolean {
    const directives = this.byLine(file);
    if (directives.size === 0) return false;
    const above = [directives.get(line - 1), this.continuesChain(file, line) ? directives.get(line - 2) : undefined];
    const directive = above.find(one => one && (one.names.length === 0 || one.names.includes(rule)));
    directive?.silenced.add(rule);
    return directive !== undefined;
  }

  /** A registration is located at its method, which a formatter may have put on the line after its receiver. */
  private continuesChain(file: string, line: number): boolean {
    const source = this.source(file);
    return source.text
      .slice(source.getLineStarts()[line - 1] ?? source.end)
      .trimStart()
      .startsWith('.');
  }

  private source(file: string): ts.SourceFile {
    const absolute = path.resolve(this.project.root, file);
    return parseSource(absolute, this.project.read(absolute), file);
  }

  private byLine(file: string): Map<number, Directive> {
    return cached(this.byFile, file, () => {
      const { project } = this;
      const absolute = path.resolve(project.root, file);
      const text = isSourceFile(absolute) && project.has(absolute) ? project.read(absolute) : '';
      const mentions = [...text.matchAll(new RegExp(MARKER, 'g'))];
      const directives = mentions.flatMap(({ index }) => this.around(file, index) ?? []);
      return new Map(directives.map(directive => [directive.range.endLine, directive]));
    });
  }

  /** Undefined where the words stand in a string, or in the middle of a comment. */
  private around(file: string, position: number): Directive | undefined {
    const source = this.source(file);
    const token = tokenAround(nodeAround(source, position), position);
    const comments = [ts.getTrailingCommentRanges, ts.getLeadingCommentRanges].flatMap(
      read => read(source.text, token.pos) ?? [],
    );
    const comment = comments.find(({ pos, end }) => pos <= position && position < end);
    const match = comment && DIRECTIVE.exec(source.text.slice(comment.pos, comment.end));
    if (!comment || match?.index !== 0) return undefined;
    const range = rangeIn(file, source, { start: comment.pos, end: comment.end });
    return { range, names: match[1]!.split(/[\s,]+/).filter(Boolean), silenced: new Set() };
  }
}

/** Punctuation is no node of the tree, but comments stand before it too. */
function tokenAround(node: ts.Node, position: number): ts.Node {
  const child = node.getChildren().find(({ end }) => position < end);
  return child ? tokenAround(child, position) : node;
}
