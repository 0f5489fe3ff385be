import { cached } from './cached.js';
import { Destinations } from './destinations/index.js';
import { CallGraph } from './flow/calls.js';
import { type Instruction, lower } from './flow/lower.js';
import { Overrides } from './flow/overrides.js';
import { Schemas } from './flow/schemas.js';
import { Sources } from './flow/sources.js';
import type { ConsumerOf, Libraries } from './libraries.js';
import { Grammar } from './grammar/index.js';
import { Members } from './members.js';
import type { Program } from './program.js';
import { References } from './references.js';
import { callOf, hasNode } from './syntax.js';
import { ts } from './typescript.js';

/** The questions that can be asked of a project's code, with their answers kept. */
export class Analysis {
  readonly program: Program;
  readonly references: References;
  readonly consumerOf: ConsumerOf;
  readonly libraries: Libraries;
  readonly members: Members;
  readonly sources = new Sources(this);
  readonly schemas = new Schemas(this);
  readonly calls = new CallGraph(this);
  readonly overrides = new Overrides(this);
  readonly grammar = new Grammar(this);
  readonly destinations = new Destinations(this);
  private readonly instructions = new Map<ts.Node, Instruction | undefined>();
  private readonly evals = new Map<ts.Node, boolean>();

  constructor(program: Program, consumerOf: ConsumerOf, libraries: Libraries) {
    this.libraries = libraries;
    this.members = new Members(program);
    this.consumerOf = consumerOf;
    this.program = program;
    this.references = new References(program);
  }

  instructionOf(node: ts.Node): Instruction | undefined {
    return cached(this.instructions, node, () => lower(this.program, node));
  }

  /** A direct `eval` can reach every variable of its file. */
  callsEval(source: ts.SourceFile): boolean {
    return cached(this.evals, source, () =>
      hasNode(source, node => ts.isIdentifier(node) && node.text === 'eval' && !!callOf(node)),
    );
  }
}
