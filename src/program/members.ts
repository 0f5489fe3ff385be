// Finds properties by their name alone, in the whole project. It stands in where an object cannot be traced.
import { UserError } from '../model/errors.js';
import { cached } from './cached.js';
import type { Program } from './program.js';
import {
  accessedName,
  isAccess,
  isAssignment,
  isFunction,
  isWritten,
  keyText,
  propertyValue,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';

export interface Mentions {
  /** Methods, and the values that are given to the property. */
  definitions: ts.Node[];
  /** Accesses, and elements of destructuring patterns. */
  reads: ts.Node[];
  /** The name as a string of its own, as a computed key would need it. */
  strings: ts.Node[];
  /** Each `new` of a class with this name. */
  constructions: ts.NewExpression[];
}

const noMentions = (): Mentions => ({ definitions: [], reads: [], strings: [], constructions: [] });

export class Members {
  private readonly program: Program;
  private readonly byName = new Map<string, Mentions>();
  private readonly foundByName = new Map<string, Mentions>();
  private readonly assigned = new Map<string, boolean>();

  constructor(program: Program) {
    this.program = program;
  }

  named(name: string): Mentions {
    const { project } = this.program;
    // A file that lacks the word cannot mention it, and need not be parsed.
    const files = (): string[] => project.graph.filter(file => project.read(file).includes(name));
    return cached(this.byName, name, () => this.among(files(), name));
  }

  /** The same, for a question on which no proof rests: a file that cannot be parsed is left out. */
  found(name: string): Mentions {
    return cached(this.foundByName, name, () => this.among(filesMentioning(this.program, [name]), name));
  }

  isAssigned(name: string): boolean {
    return cached(this.assigned, name, () => this.named(name).definitions.some(({ parent }) => isAssignment(parent)));
  }

  private among(files: string[], name: string): Mentions {
    const all = files.flatMap(file => this.program.ofFile(file, mentionsIn).get(name) ?? []);
    return {
      definitions: all.flatMap(({ definitions }) => definitions),
      reads: all.flatMap(({ reads }) => reads),
      strings: all.flatMap(({ strings }) => strings),
      constructions: all.flatMap(({ constructions }) => constructions),
    };
  }
}

/** A file that only happens to hold one of the words must not stop the build, so one that cannot be parsed is left out. */
export function filesMentioning(program: Program, words: string[], files = program.project.graph): string[] {
  const { project } = program;
  return files.filter(file => {
    try {
      return words.some(word => project.read(file).includes(word)) && !!program.source(file);
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  });
}

function mentionsIn(program: Program, file: string): Map<string, Mentions> {
  const found = new Map<string, Mentions>();
  const under = (name: string | undefined): Mentions =>
    name === undefined ? noMentions() : cached(found, name, noMentions);
  walkValues(program.source(file), node => note(node, under));
  return found;
}

function note(node: ts.Node, under: (name: string | undefined) => Mentions): void {
  if (isAccess(node)) {
    if (!isWritten(node)) under(accessedName(node)).reads.push(node);
  } else if (isAssignment(node)) under(accessedName(unwrap(node.left))).definitions.push(node.right);
  else if (ts.isMethodDeclaration(node) && isFunction(node)) under(memberName(node.name)).definitions.push(node);
  else if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node))
    under(keyText(node.name)).definitions.push(propertyValue(node)!);
  else if (ts.isPropertyDeclaration(node) && node.initializer)
    under(memberName(node.name)).definitions.push(node.initializer);
  else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
    under(keyText(node.propertyName ?? node.name)).reads.push(node);
  else if (ts.isStringLiteralLike(node) && !isAccess(node.parent)) under(node.text).strings.push(node);
  else if (ts.isNewExpression(node)) under(keyText(unwrap(node.expression))).constructions.push(node);
}

function memberName(name: ts.PropertyName): string | undefined {
  return ts.isPrivateIdentifier(name) ? name.text : keyText(name);
}
