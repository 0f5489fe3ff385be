import { cached } from './cached.js';
import { CallResolver } from './callees.js';
import { Callers } from './callers.js';
import { Destinations } from './destinations/index.js';
import type { ConsumerOf, Libraries } from './libraries.js';
import { Grammar } from './grammar/index.js';
import { Members } from './members.js';
import { Sources } from './sources.js';
import type { Program } from './program.js';
import { References } from './references.js';
import { callOf, type FunctionNode, hasNode } from './syntax.js';
import { ts } from './typescript.js';

/** The questions that can be asked of a project's code, with their answers kept. */
export class Analysis {
  readonly program: Program;
  readonly references: References;
  readonly consumerOf: ConsumerOf;
  readonly libraries: Libraries;
  readonly members: Members;
  readonly sources = new Sources(this);
  readonly callees = new CallResolver(this);
  readonly callers = new Callers(this);
  readonly grammar = new Grammar(this);
  readonly destinations = new Destinations(this);
  private readonly evals = new Map<ts.Node, boolean>();

  constructor(program: Program, consumerOf: ConsumerOf, libraries: Libraries) {
    this.libraries = libraries;
    this.members = new Members(program);
    this.consumerOf = consumerOf;
    this.program = program;
    this.references = new References(program);
  }

  /** A direct `eval` can reach every variable of its file. */
  callsEval(source: ts.SourceFile): boolean {
    return cached(this.evals, source, () =>
      hasNode(source, node => ts.isIdentifier(node) && node.text === 'eval' && !!callOf(node)),
    );
  }

  /** The project's own functions that a call of a library's method may run: overrides, patches and wrappers. */
  overridesOf(method: string): FunctionNode[] {
    return this.callees.ofLibraryMethod(method).functions;
  }
}
